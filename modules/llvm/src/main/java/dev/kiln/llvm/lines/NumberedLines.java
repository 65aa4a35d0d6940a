package dev.kiln.llvm.lines;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMDIBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Carries inlined calls through a back end that writes only the innermost line of each instruction. The module's debug
 * info is replaced by that of one imaginary file, each of whose lines stands for a stack of frames.
 */
public final class NumberedLines {
    /** LLVM's DebugDirectivesOnly, which the C API takes but does not name. It writes no DWARF sections. */
    private static final int DIRECTIVES_ONLY = 3;

    private static final String FILE = "lines";

    private final LLVMModuleRef module;
    private final Map<List<Frame>, Integer> numbers = new LinkedHashMap<>();
    private final Map<LLVMValueRef, Integer> lines = new HashMap<>();

    private NumberedLines(LLVMModuleRef module) {
        this.module = module;
    }

    /** Returns the stack that each line stands for, from line 1 on, with the innermost frame first. */
    public static List<List<Frame>> apply(IrModule module) {
        var numbering = new NumberedLines(Ir.module(module.nativeHandle()));
        numbering.read();
        module.stripDebugInfo();
        if (!numbering.numbers.isEmpty()) {
            numbering.write();
        }
        return new ArrayList<>(numbering.numbers.keySet());
    }

    private void read() {
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
            int line = subprogram == null ? 0 : LLVMDISubprogramGetLine(subprogram);
            if (line > 0) {
                lines.put(function, number(List.of(Frame.in(LLVMGetModuleContext(module), subprogram, line, 0))));
            }
        }
        Map<LLVMMetadataRef, Integer> byLocation = new HashMap<>();
        for (LLVMValueRef instruction : Ir.instructions(module)) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            if (location != null) {
                lines.put(instruction, byLocation.computeIfAbsent(location, _ -> number(Frame.of(instruction))));
            }
        }
    }

    private int number(List<Frame> stack) {
        return stack.isEmpty() ? 0 : numbers.computeIfAbsent(stack, _ -> numbers.size() + 1);
    }

    private void write() {
        LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
        LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, FILE, FILE.length(), "", 0);
        LLVMDIBuilderCreateCompileUnit(
                builder,
                LLVMDWARFSourceLanguageC,
                file,
                "",
                0,
                1,
                "",
                0,
                0,
                "",
                0,
                DIRECTIVES_ONLY,
                0,
                0,
                0,
                "",
                0,
                "",
                0);
        LLVMMetadataRef type =
                LLVMDIBuilderCreateSubroutineType(builder, file, (PointerPointer<?>) null, 0, LLVMDIFlagZero);
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            int line = lines.getOrDefault(function, 0);
            LLVMSetSubprogram(
                    function,
                    LLVMDIBuilderCreateFunction(
                            builder, file, "", 0, "", 0, file, line, type, 0, 1, line, LLVMDIFlagZero, 1));
        }
        for (LLVMValueRef instruction : Ir.instructions(module)) {
            LLVMMetadataRef scope = LLVMGetSubprogram(Ir.parent(instruction));
            int line = lines.getOrDefault(instruction, 0);
            LLVMInstructionSetDebugLoc(
                    instruction, LLVMDIBuilderCreateDebugLocation(LLVMGetModuleContext(module), line, 0, scope, null));
        }
        LLVMDIBuilderFinalize(builder);
        LLVMDisposeDIBuilder(builder);
    }
}
