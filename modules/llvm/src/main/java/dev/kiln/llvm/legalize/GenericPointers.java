package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.MachineSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Prepares for plain pointers to be renumbered as generic. Whatever has a memory of its own first gets that address space,
 * as on AMD, and a cast to a plain pointer.
 */
public final class GenericPointers {
    private static final int GLOBAL = 1;
    private static final int CONSTANT = 4;
    private static final int STACK = 5;

    private GenericPointers() {}

    /** Returns the back end's number for each address space that is not the same there. */
    public static Map<Integer, Integer> spaces(MachineSpec machine) {
        return Map.of(0, machine.genericSpace(), CONSTANT, GLOBAL, STACK, 0);
    }

    public static void separate(Editor ir, MachineSpec machine) {
        for (LLVMValueRef variable : Ir.globals(ir.module)) {
            if (LLVMGetLinkage(variable) == LLVMAppendingLinkage) {
                LLVMDeleteGlobal(variable);
            } else if (isPlain(variable)) {
                moveVariable(ir, variable);
            }
        }
        ir.run("globaldce");
        // The builder takes the stack's address space from the layout.
        String layout = LLVMGetDataLayoutStr(ir.module).getString();
        LLVMSetDataLayout(ir.module, layout + "-A" + STACK);
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            refuseFunctionPointers(ir, function);
            castThroughPlain(ir, function);
            if (Symbols.isKernel(function)) {
                moveParameters(ir, function);
            }
        }
        StackMemory.adapt(ir.module, machine, STACK);
        LLVMSetDataLayout(ir.module, layout);
    }

    private static boolean isPlain(LLVMValueRef value) {
        LLVMTypeRef type = LLVMTypeOf(value);
        return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == 0;
    }

    private static void refuseFunctionPointers(Editor ir, LLVMValueRef function) {
        if (Ir.calls(function).size() != Ir.users(function).size()) {
            throw ir.error("the address of " + Ir.name(function)
                    + " is taken, and this target has no pointers to functions. Call it directly, or from a switch");
        }
        for (LLVMValueRef call : Ir.instructions(function, LLVMCall)) {
            LLVMValueRef callee = LLVMGetCalledValue(call);
            if (LLVMIsAFunction(callee) == null && LLVMIsAInlineAsm(callee) == null) {
                throw ir.error(
                        Ir.name(function) + " calls through a pointer to a function, which this target cannot do."
                                + " Call each function directly, from a switch");
            }
        }
    }

    /** Constant and global memory become one space, within which no cast is allowed. */
    private static void castThroughPlain(Editor ir, LLVMValueRef function) {
        for (LLVMValueRef cast : Ir.instructions(function, LLVMAddrSpaceCast)) {
            if (!isPlain(cast)
                    && !isPlain(LLVMGetOperand(cast, 0))
                    && LLVMGetTypeKind(LLVMTypeOf(cast)) == LLVMPointerTypeKind) {
                ir.before(cast);
                LLVMValueRef plain = ir.cast(LLVMGetOperand(cast, 0), ir.pointer);
                LLVMSetOperand(cast, 0, plain);
            }
        }
    }

    private static void moveVariable(Editor ir, LLVMValueRef old) {
        LLVMValueRef moved = LLVMAddGlobalInAddressSpace(ir.module, LLVMGlobalGetValueType(old), "", GLOBAL);
        LLVMSetInitializer(moved, LLVMGetInitializer(old));
        LLVMSetGlobalConstant(moved, LLVMIsGlobalConstant(old));
        LLVMSetLinkage(moved, LLVMGetLinkage(old));
        LLVMSetAlignment(moved, LLVMGetAlignment(old));
        String name = Ir.name(old);
        LLVMReplaceAllUsesWith(old, LLVMConstAddrSpaceCast(moved, ir.pointer));
        LLVMDeleteGlobal(old);
        Ir.setName(moved, name);
    }

    private static void moveParameters(Editor ir, LLVMValueRef kernel) {
        var rewrite = new FunctionRewrite(kernel);
        List<Integer> plain = new ArrayList<>();
        for (int i = 0, count = LLVMCountParams(kernel); i < count; i++) {
            if (isPlain(LLVMGetParam(kernel, i))) {
                plain.add(i);
                boolean copied = Attributes.get(kernel, i + 1, "byval") != null;
                rewrite.add(i, LLVMPointerTypeInContext(ir.context, copied ? STACK : GLOBAL));
            } else {
                rewrite.keep(i);
            }
        }
        LLVMValueRef fresh = rewrite.moveBody();
        ir.before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(fresh)));
        for (int i : plain) {
            LLVMReplaceAllUsesWith(LLVMGetParam(kernel, i), ir.cast(LLVMGetParam(fresh, i), ir.pointer));
        }
        rewrite.finish(fresh);
    }
}
