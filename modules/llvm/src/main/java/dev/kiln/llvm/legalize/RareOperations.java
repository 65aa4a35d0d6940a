package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.abi.KernelParameters;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.Messages;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Rewrites or refuses the less usual IR that a back end with no run-time library would give up or crash on. */
public final class RareOperations {
    private final LLVMModuleRef module;
    private final LlvmContext context;
    private final LLVMBuilderRef builder;

    private RareOperations(LLVMModuleRef module, LlvmContext context) {
        this.module = module;
        this.context = context;
        builder = LLVMCreateBuilderInContext(context.ref());
    }

    public static void expand(LLVMModuleRef module, LlvmContext context) {
        var operations = new RareOperations(module, context);
        try {
            for (LLVMValueRef function : Ir.functions(module)) {
                operations.function(function);
            }
            for (LLVMValueRef instruction : Ir.instructions(module)) {
                operations.instruction(instruction);
            }
        } finally {
            LLVMDisposeBuilder(operations.builder);
        }
    }

    private void function(LLVMValueRef function) {
        if (Ir.isDefined(function)) {
            checkPassed(LLVMGetReturnType(LLVMGlobalGetValueType(function)), function);
            for (var next = LLVMGetFirstParam(function); next != null; next = LLVMGetNextParam(next)) {
                checkPassed(LLVMTypeOf(next), function);
            }
            return;
        }
        String name = Ir.name(function);
        switch (MathCalls.operation(name)) {
            case "canonicalize" -> {
                for (LLVMValueRef call : Ir.calls(function)) {
                    canonicalize(call);
                }
            }
            case "minimumnum", "maximumnum" ->
                LLVMReplaceAllUsesWith(
                        function, Ir.declare(module, name.replace("imumnum", "num"), LLVMGlobalGetValueType(function)));
            default -> {}
        }
    }

    /** Multiplying by zero quiets a NaN, and flushes a subnormal in the mode where it compares equal to zero. */
    private void canonicalize(LLVMValueRef call) {
        LLVMPositionBuilderBefore(builder, call);
        LLVMValueRef value = LLVMGetOperand(call, 0);
        LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(value));
        LLVMValueRef special = LLVMBuildFCmp(builder, LLVMRealUEQ, value, zero, "");
        Ir.replace(call, LLVMBuildSelect(builder, special, LLVMBuildFMul(builder, value, zero, ""), value, ""));
    }

    private void instruction(LLVMValueRef instruction) {
        int opcode = LLVMGetInstructionOpcode(instruction);
        switch (opcode) {
            case LLVMSIToFP, LLVMUIToFP ->
                new WideConversions(module, builder).toFloat(instruction, opcode == LLVMSIToFP);
            case LLVMFPToSI, LLVMFPToUI -> new WideConversions(module, builder).toInteger(instruction);
            case LLVMCall -> {
                LLVMValueRef callee = LLVMGetCalledValue(instruction);
                if (LLVMIsAFunction(callee) == null && LLVMIsAInlineAsm(callee) == null) {
                    checkPassed(LLVMTypeOf(instruction), Ir.parent(instruction));
                    for (int i = 0; i < LLVMGetNumArgOperands(instruction); i++) {
                        checkPassed(LLVMTypeOf(LLVMGetOperand(instruction, i)), Ir.parent(instruction));
                    }
                }
            }
            default -> {}
        }
    }

    private void checkPassed(LLVMTypeRef type, LLVMValueRef function) {
        boolean kernel = Symbols.isKernel(function);
        for (LLVMTypeRef leaf : Ir.leaves(type)) {
            LLVMTypeRef lane = lane(leaf);
            boolean passable = switch (LLVMGetTypeKind(lane)) {
                case LLVMFP128TypeKind, LLVMPPC_FP128TypeKind, LLVMX86_FP80TypeKind -> false;
                case LLVMIntegerTypeKind -> {
                    int width = LLVMGetIntTypeWidth(lane);
                    // A kernel's parameters are laid out by the host, so the back end cannot widen them.
                    boolean exact = KernelParameters.scalar(lane) != null && (width > 1 || Ir.same(lane, leaf));
                    yield width == 2 * Long.SIZE || (kernel ? exact : width <= Long.SIZE);
                }
                default -> true;
            };
            if (!passable) {
                throw context.error(Ir.name(function) + " passes a value of type " + Messages.shorten(Ir.text(leaf))
                        + ", which this target cannot do. Pass it through a pointer");
            }
        }
    }

    private static LLVMTypeRef lane(LLVMTypeRef type) {
        return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    }
}
