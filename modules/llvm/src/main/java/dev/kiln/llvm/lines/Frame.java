package dev.kiln.llvm.lines;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.internal.SourcePath;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A line of a function in the source. The folder may be empty, and the column 0. */
public record Frame(String function, String folder, String file, int line, int column) {
    // The operands of a scope, for which the C API has no getters.
    private static final int PARENT = 1;
    private static final int NAME = 2;

    /** Returns an instruction's line and then those of the calls that it is inlined at, less any that is unknown. */
    public static List<Frame> of(LLVMValueRef instruction) {
        LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
        List<Frame> frames = new ArrayList<>();
        for (var at = LLVMInstructionGetDebugLoc(instruction); at != null; at = LLVMDILocationGetInlinedAt(at)) {
            if (LLVMDILocationGetLine(at) > 0) {
                frames.add(in(
                        context, LLVMDILocationGetScope(at), LLVMDILocationGetLine(at), LLVMDILocationGetColumn(at)));
            }
        }
        return frames;
    }

    static Frame in(LLVMContextRef context, LLVMMetadataRef scope, int line, int column) {
        LLVMValueRef function = LLVMMetadataAsValue(context, scope);
        while (LLVMGetMetadataKind(LLVMValueAsMetadata(function)) != LLVMDISubprogramMetadataKind) {
            function = Metadata.operands(function).get(PARENT);
        }
        String name = Metadata.string(Metadata.operands(function).get(NAME));
        LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
        if (file == null) {
            return new Frame(name, "", "", line, column);
        }
        int[] length = new int[1];
        String folder = Ir.string(LLVMDIFileGetDirectory(file, length), length[0]);
        return new Frame(name, folder, Ir.string(LLVMDIFileGetFilename(file, length), length[0]), line, column);
    }

    /** Returns the file with its folder. */
    public String path() {
        return new SourcePath(folder, file).toString();
    }
}
