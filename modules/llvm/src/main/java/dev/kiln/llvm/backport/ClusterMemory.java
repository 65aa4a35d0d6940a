package dev.kiln.llvm.backport;

import static dev.kiln.llvm.backport.Calls.spaceOf;
import static dev.kiln.llvm.edit.Symbols.SHARED_SPACE;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * NVPTX's address space 7, {@code shared::cluster}: the shared memory of any block of a cluster. LLVM 20 can carry
 * such a pointer, but cannot cast it, and would load through it as if it were generic. So casts become PTX, and each
 * access goes through a generic pointer. Reading the space as 3 would reach only the block's own memory.
 */
final class ClusterMemory {
    static final int SPACE = 7;

    private final LLVMBuilderRef builder;
    private final LlvmContext context;
    private final LLVMTypeRef generic;
    private final LLVMTypeRef address;

    ClusterMemory(LLVMBuilderRef builder, LlvmContext context) {
        this.builder = builder;
        this.context = context;
        generic = LLVMPointerTypeInContext(context.ref(), 0);
        address = LLVMInt64TypeInContext(context.ref());
    }

    void rewrite(LLVMModuleRef module) {
        for (LLVMValueRef global : Ir.globals(module)) {
            if (spaceOf(global) == SPACE) {
                throw unsupported("variable " + Ir.name(global), "Define it in address space 3");
            }
            replaceConstantCasts(global);
        }
        for (LLVMValueRef instruction : Ir.instructions(module)) {
            LLVMPositionBuilderBefore(builder, instruction);
            switch (LLVMGetInstructionOpcode(instruction)) {
                case LLVMAddrSpaceCast -> {
                    LLVMValueRef from = LLVMGetOperand(instruction, 0);
                    if (spaceOf(from) == SPACE || spaceOf(instruction) == SPACE) {
                        Ir.replace(instruction, cast(from, LLVMTypeOf(instruction)));
                    }
                }
                case LLVMLoad, LLVMAtomicRMW, LLVMAtomicCmpXchg -> access(instruction, 0);
                case LLVMStore -> access(instruction, 1);
                case LLVMCall -> refuseIntrinsic(instruction);
                default -> {}
            }
        }
    }

    /** A constant that is cast is a variable, or an address that is worked out from one. */
    private void replaceConstantCasts(LLVMValueRef constant) {
        List<LLVMValueRef> users = Ir.users(constant);
        for (LLVMValueRef user : users) {
            if (LLVMIsAConstantExpr(user) == null || spaceOf(user) < 0) {
                continue;
            }
            if (spaceOf(user) != SPACE) {
                replaceConstantCasts(user);
            } else if (LLVMGetConstOpcode(user) == LLVMAddrSpaceCast && spaceOf(constant) == SHARED_SPACE) {
                LLVMReplaceAllUsesWith(user, LLVMConstIntToPtr(LLVMConstPtrToInt(constant, address), LLVMTypeOf(user)));
            } else {
                throw unsupported(
                        "a constant cast from address space " + spaceOf(constant), "Cast it in an instruction");
            }
        }
    }

    /** An address in the block's own shared memory is valid, as it is, in the cluster's. */
    private LLVMValueRef cast(LLVMValueRef pointer, LLVMTypeRef type) {
        int from = spaceOf(pointer);
        int to = LLVMGetPointerAddressSpace(type);
        if (from == SHARED_SPACE || to == SHARED_SPACE) {
            return LLVMBuildIntToPtr(builder, LLVMBuildPtrToInt(builder, pointer, address, ""), type, "");
        } else if (from != 0 && to != 0) {
            throw unsupported(
                    "a cast between address spaces " + from + " and " + to, "Cast a shared or generic pointer");
        }
        return InlineAssembly.convert(
                to == 0 ? "cvta.shared::cluster.u64" : "cvta.to.shared::cluster.u64", pointer, type, builder);
    }

    private void access(LLVMValueRef instruction, int operand) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, operand);
        if (spaceOf(pointer) == SPACE) {
            LLVMSetOperand(instruction, operand, cast(pointer, generic));
        }
    }

    /** LLVM would expand an intrinsic such as memcpy into accesses that nothing rewrites. */
    private void refuseIntrinsic(LLVMValueRef call) {
        LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
        if (callee != null && LLVMGetIntrinsicID(callee) != 0 && Ir.name(callee).matches("llvm\\.(mem|masked).*p7.*")) {
            throw unsupported(Ir.name(callee), "Cast the pointer to a generic one");
        }
    }

    private RuntimeException unsupported(String what, String remedy) {
        return context.error(what + " needs more of address space 7 (shared::cluster) than LLVM 20 has. " + remedy);
    }
}
