package dev.kiln.llvm.abi;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.edit.VariableUses;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Gives each kernel a last parameter that stands for the variables of dynamic shared memory. */
public final class SharedMemoryArgument {
    private static final int ALIGNMENT = 16;

    private SharedMemoryArgument() {}

    public static void add(Editor ir) {
        Set<LLVMValueRef> inlined = new HashSet<>();
        for (LLVMValueRef function : new VariableUses(ir, variables(ir)).functions()) {
            inlineIntoKernels(function, inlined);
        }
        if (!inlined.isEmpty()) {
            ir.run("always-inline,globaldce");
        }
        List<LLVMValueRef> variables = variables(ir);
        for (LLVMValueRef variable : variables) {
            if (LLVMGetAlignment(variable) > ALIGNMENT) {
                throw ir.error(Ir.name(variable) + " is aligned to " + LLVMGetAlignment(variable)
                        + " bytes, and this target aligns dynamic shared memory to " + ALIGNMENT
                        + ". Ask for no more, or give it a fixed size");
            }
        }
        var uses = new VariableUses(ir, variables);
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            if (Symbols.isKernel(function)) {
                LLVMValueRef kernel = extend(ir, function);
                uses.replace(Code.instructions(kernel), _ -> LLVMGetLastParam(kernel));
            }
        }
        for (LLVMValueRef function : uses.functions()) {
            throw ir.error(Ir.name(function) + " uses dynamic shared memory and cannot be inlined, which this target"
                    + " needs. Pass it the address from the kernel");
        }
        uses.deleteVariables();
    }

    private static List<LLVMValueRef> variables(Editor ir) {
        List<LLVMValueRef> variables = new ArrayList<>(Ir.globals(ir.module));
        variables.removeIf(variable -> !Symbols.isDynamicShared(variable));
        return variables;
    }

    private static void inlineIntoKernels(LLVMValueRef function, Set<LLVMValueRef> marked) {
        if (!Symbols.isKernel(function) && marked.add(function)) {
            Attributes.remove(function, Attributes.FUNCTION, "optnone");
            Attributes.remove(function, Attributes.FUNCTION, "noinline");
            Attributes.add(function, Attributes.FUNCTION, "alwaysinline");
            for (LLVMValueRef call : Ir.calls(function)) {
                inlineIntoKernels(Ir.parent(call), marked);
            }
        }
    }

    private static LLVMValueRef extend(Editor ir, LLVMValueRef kernel) {
        var rewrite = new FunctionRewrite(kernel);
        for (int i = 0, count = LLVMCountParams(kernel); i < count; i++) {
            rewrite.keep(i);
        }
        rewrite.addNew(LLVMPointerTypeInContext(ir.context, Symbols.SHARED_SPACE));
        LLVMValueRef fresh = rewrite.moveBody();
        rewrite.finish(fresh);
        return fresh;
    }
}
