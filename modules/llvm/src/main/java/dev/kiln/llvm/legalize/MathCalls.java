package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.abi.KernelParameters;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Turns the math that a GPU back end cannot select, or selects inexactly, into calls of a library. */
public final class MathCalls {
    /** The intrinsics that need a library on a GPU. */
    public static final Set<String> TRANSCENDENTAL = Set.of(
            "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log",
            "log2", "log10", "pow", "powi", "ldexp");

    private static final Set<String> COMBINED = Set.of("sincos", "lround", "llround", "lrint", "llrint");

    private final LLVMModuleRef module;
    private final BiFunction<String, ElementType, String> names;
    private final LLVMBuilderRef builder;
    private final LLVMTypeRef int32;

    private MathCalls(LLVMModuleRef module, BiFunction<String, ElementType, String> names) {
        this.module = module;
        this.names = names;
        builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
        int32 = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
    }

    public static void map(LLVMModuleRef module, BiFunction<String, ElementType, String> names) {
        var calls = new MathCalls(module, names);
        try {
            for (LLVMValueRef function : Ir.functions(module)) {
                calls.split(function);
            }
            for (LLVMValueRef function : Ir.functions(module)) {
                calls.mapIn(function);
            }
        } finally {
            LLVMDisposeBuilder(calls.builder);
        }
    }

    /** Returns "sin" for {@code llvm.sin.f32}, and "" for what is no intrinsic. */
    public static String operation(String function) {
        int end = function.indexOf('.', "llvm.".length());
        return function.startsWith("llvm.") && end > 0 ? function.substring("llvm.".length(), end) : "";
    }

    private void mapIn(LLVMValueRef function) {
        if (Ir.isDefined(function)) {
            for (LLVMValueRef remainder : Ir.instructions(function, LLVMFRem)) {
                replace(remainder, "fmod", 2);
            }
            return;
        }
        String operation = operation(Ir.name(function));
        if (TRANSCENDENTAL.contains(operation)) {
            for (LLVMValueRef call : Ir.calls(function)) {
                replace(call, operation, LLVMGetNumArgOperands(call));
            }
        }
    }

    /** Rewrites {@code sincos}, {@code lround} and {@code lrint} in terms of the intrinsics that they combine. */
    private void split(LLVMValueRef function) {
        String name = Ir.name(function);
        String operation = operation(name);
        if (!COMBINED.contains(operation)) {
            return;
        }
        String overload = name.substring(name.lastIndexOf('.'));
        for (LLVMValueRef call : Ir.calls(function)) {
            LLVMPositionBuilderBefore(builder, call);
            LLVMValueRef operand = LLVMGetOperand(call, 0);
            LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(call));
            if (operation.equals("sincos")) {
                result = LLVMBuildInsertValue(builder, result, unary("llvm.sin" + overload, operand), 0, "");
                result = LLVMBuildInsertValue(builder, result, unary("llvm.cos" + overload, operand), 1, "");
            } else {
                String rounding = operation.endsWith("round") ? "llvm.round" : "llvm.rint";
                result = LLVMBuildFPToSI(builder, unary(rounding + overload, operand), LLVMTypeOf(call), "");
            }
            Ir.replace(call, result);
        }
    }

    private LLVMValueRef unary(String intrinsic, LLVMValueRef operand) {
        LLVMTypeRef type = Ir.functionType(LLVMTypeOf(operand), List.of(LLVMTypeOf(operand)));
        return Ir.call(builder, type, Ir.declare(module, intrinsic, type), List.of(operand));
    }

    private void replace(LLVMValueRef instruction, String operation, int operandCount) {
        LLVMTypeRef type = LLVMTypeOf(instruction);
        boolean vector = isVector(type);
        LLVMTypeRef lane = vector ? LLVMGetElementType(type) : type;
        ElementType element = KernelParameters.scalar(lane);
        String callee =
                element == null ? "" : names.apply(operation, element == ElementType.F64 ? element : ElementType.F32);
        if (callee.isEmpty()) {
            return;
        }
        LLVMPositionBuilderBefore(builder, instruction);
        LLVMValueRef result = LLVMGetPoison(type);
        for (int i = 0, lanes = vector ? LLVMGetVectorSize(type) : 1; i < lanes; i++) {
            LLVMValueRef index = LLVMConstInt(int32, i, 0);
            List<LLVMValueRef> arguments = new ArrayList<>();
            for (int k = 0; k < operandCount; k++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, k);
                arguments.add(
                        isVector(LLVMTypeOf(operand)) ? LLVMBuildExtractElement(builder, operand, index, "") : operand);
            }
            LLVMValueRef value = call(callee, arguments, lane);
            result = vector ? LLVMBuildInsertElement(builder, result, value, index, "") : value;
        }
        Ir.replace(instruction, result);
    }

    /** The 16-bit types are computed as float. */
    private LLVMValueRef call(String callee, List<LLVMValueRef> arguments, LLVMTypeRef lane) {
        LLVMTypeRef wide =
                LLVMGetTypeKind(lane) == LLVMDoubleTypeKind ? lane : LLVMFloatTypeInContext(LLVMGetTypeContext(lane));
        List<LLVMValueRef> converted = new ArrayList<>();
        List<LLVMTypeRef> types = new ArrayList<>();
        for (LLVMValueRef argument : arguments) {
            boolean integer = LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMIntegerTypeKind;
            converted.add(
                    integer
                            ? LLVMBuildIntCast2(builder, argument, int32, 1, "")
                            : LLVMBuildFPCast(builder, argument, wide, ""));
            types.add(integer ? int32 : wide);
        }
        LLVMTypeRef type = Ir.functionType(wide, types);
        return LLVMBuildFPCast(builder, Ir.call(builder, type, Ir.declare(module, callee, type), converted), lane, "");
    }

    private static boolean isVector(LLVMTypeRef type) {
        return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    }
}
