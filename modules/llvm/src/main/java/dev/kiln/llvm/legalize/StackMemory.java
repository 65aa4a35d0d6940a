package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.MachineSpec;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Adapts plain {@code alloca} and {@code byval} to the address space that the back end has its stack in. */
public final class StackMemory {
    private StackMemory() {}

    /** Returns whether any stack frame has a size that is not fixed. */
    public static boolean isDynamic(LLVMModuleRef module) {
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            for (LLVMValueRef alloca : Ir.instructions(function, LLVMAlloca)) {
                if (LLVMIsAConstantInt(LLVMGetOperand(alloca, 0)) == null
                        || !Ir.same(LLVMGetInstructionParent(alloca), LLVMGetEntryBasicBlock(function))) {
                    return true;
                }
            }
        }
        return false;
    }

    public static void adapt(LLVMModuleRef module, MachineSpec machine, int stackSpace) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
        try {
            for (LLVMValueRef function : Ir.definedFunctions(module)) {
                moveAllocas(function, builder, stackSpace);
                // A stack protector calls the C library.
                for (String protector : List.of("ssp", "sspstrong", "sspreq")) {
                    Attributes.remove(function, Attributes.FUNCTION, protector);
                }
                if (stackSpace == 0 && !machine.passesArgumentsByReference()) {
                    continue;
                }
                leaveCopiesToCallees(function, stackSpace);
                List<Integer> byValue = byValueParameters(function, stackSpace);
                if (byValue.isEmpty()) {
                    continue;
                }
                if (!Symbols.isKernel(function)) {
                    copyInCallee(function, byValue, builder);
                } else if (machine.passesArgumentsByReference()) {
                    passByReference(function, byValue, builder, machine.argumentSpace());
                }
            }
        } finally {
            LLVMDisposeBuilder(builder);
        }
    }

    private static void moveAllocas(LLVMValueRef function, LLVMBuilderRef builder, int stackSpace) {
        for (LLVMValueRef old : Ir.instructions(function, LLVMAlloca)) {
            if (LLVMGetPointerAddressSpace(LLVMTypeOf(old)) == stackSpace) {
                continue;
            }
            // Lifetime markers are only hints, and must name the alloca itself.
            for (LLVMValueRef user : Ir.users(old)) {
                if (LLVMIsAIntrinsicInst(user) != null
                        && Ir.name(LLVMGetCalledValue(user)).startsWith("llvm.lifetime.")) {
                    LLVMInstructionEraseFromParent(user);
                }
            }
            LLVMPositionBuilderBefore(builder, old);
            LLVMValueRef moved = LLVMBuildArrayAlloca(builder, LLVMGetAllocatedType(old), LLVMGetOperand(old, 0), "");
            LLVMSetAlignment(moved, LLVMGetAlignment(old));
            String name = Ir.name(old);
            Ir.replace(old, LLVMBuildAddrSpaceCast(builder, moved, LLVMTypeOf(old), ""));
            Ir.setName(moved, name);
        }
    }

    private static List<Integer> byValueParameters(LLVMValueRef function, int stackSpace) {
        List<Integer> indices = new ArrayList<>();
        for (int i = 0, count = LLVMCountParams(function); i < count; i++) {
            if (Attributes.get(function, i + 1, "byval") != null
                    && isCopiedByHand(LLVMGetParam(function, i), stackSpace)) {
                indices.add(i);
            }
        }
        return indices;
    }

    private static boolean isCopiedByHand(LLVMValueRef pointer, int stackSpace) {
        return stackSpace == 0 || LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) != stackSpace;
    }

    /** A call through a pointer must agree with whichever function it reaches, and each of those makes its own copy. */
    private static void leaveCopiesToCallees(LLVMValueRef caller, int stackSpace) {
        int byValue = Attributes.kind("byval");
        for (LLVMValueRef call : Ir.instructions(caller, LLVMCall)) {
            for (int i = 0, count = LLVMGetNumArgOperands(call); i < count; i++) {
                if (LLVMGetCallSiteEnumAttribute(call, i + 1, byValue) != null
                        && isCopiedByHand(LLVMGetOperand(call, i), stackSpace)) {
                    LLVMRemoveCallSiteEnumAttribute(call, i + 1, byValue);
                    LLVMRemoveCallSiteEnumAttribute(call, i + 1, Attributes.kind("align"));
                }
            }
        }
    }

    private static void copyInCallee(LLVMValueRef function, List<Integer> indices, LLVMBuilderRef builder) {
        for (int i : indices) {
            LLVMValueRef parameter = LLVMGetParam(function, i);
            copy(function, i, parameter, builder);
            Attributes.remove(function, i + 1, "align");
        }
    }

    private static void passByReference(LLVMValueRef kernel, List<Integer> indices, LLVMBuilderRef builder, int space) {
        var context = LLVMGetTypeContext(LLVMTypeOf(kernel));
        var rewrite = new FunctionRewrite(kernel);
        for (int i = 0, count = LLVMCountParams(kernel); i < count; i++) {
            if (indices.contains(i)) {
                rewrite.add(i, LLVMPointerTypeInContext(context, space));
            } else {
                rewrite.keep(i);
            }
        }
        LLVMValueRef fresh = rewrite.moveBody();
        for (int i : indices) {
            LLVMTypeRef type = copy(fresh, i, LLVMGetParam(kernel, i), builder);
            LLVMAddAttributeAtIndex(fresh, i + 1, LLVMCreateTypeAttribute(context, Attributes.kind("byref"), type));
        }
        rewrite.finish(fresh);
    }

    /** Points the users of {@code used} at a stack copy of a byval parameter, which then is byval no more. */
    private static LLVMTypeRef copy(LLVMValueRef function, int index, LLVMValueRef used, LLVMBuilderRef builder) {
        var layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
        LLVMTypeRef type = LLVMGetTypeAttributeValue(Attributes.get(function, index + 1, "byval"));
        LLVMAttributeRef align = Attributes.get(function, index + 1, "align");
        int natural = LLVMABIAlignmentOfType(layout, type);
        int alignment = align == null ? natural : Math.max(natural, (int) LLVMGetEnumAttributeValue(align));
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
        LLVMValueRef copy = LLVMBuildAlloca(builder, type, "");
        LLVMSetAlignment(copy, alignment);
        LLVMReplaceAllUsesWith(used, LLVMBuildPointerCast(builder, copy, LLVMTypeOf(used), ""));
        var size = LLVMConstInt(LLVMInt64TypeInContext(LLVMGetTypeContext(type)), LLVMABISizeOfType(layout, type), 0);
        LLVMBuildMemCpy(builder, copy, alignment, LLVMGetParam(function, index), 1, size);
        for (String promise : List.of("byval", "writeonly", "readnone")) {
            Attributes.remove(function, index + 1, promise);
        }
        Attributes.remove(function, Attributes.FUNCTION, "memory");
        return type;
    }
}
