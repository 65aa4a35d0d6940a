package dev.kiln.frontend.java.intrinsic;

import static dev.kiln.frontend.java.bytecode.Library.GPU;
import static dev.kiln.frontend.java.bytecode.Library.GPU_MATH;
import static dev.kiln.frontend.java.intrinsic.Intrinsic.Effect.MEETS_THREADS;
import static dev.kiln.frontend.java.intrinsic.Intrinsic.Effect.ORDERS_MEMORY;
import static java.lang.constant.ConstantDescs.*;

import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;

/** The methods of {@code Gpu} and the views that Java cannot spell. Their other methods are compiled like the user's. */
final class GpuIntrinsics {
    static final Table TABLE = new Table();

    static {
        alongAxes("threadId", Operation.THREAD_ID);
        alongAxes("blockId", Operation.BLOCK_ID);
        alongAxes("blockDim", Operation.BLOCK_DIM);
        alongAxes("gridDim", Operation.GRID_DIM);
        alongAxes("globalId", Operation.GLOBAL_ID);
        alongAxes("globalSize", Operation.GLOBAL_SIZE);
        overloads("laneId", Operation.LANE_ID);
        overloads("subgroupSize", Operation.SUBGROUP_SIZE);
        overloads("shuffle", Operation.SHUFFLE_IDX);
        overloads("shuffleUp", Operation.SHUFFLE_UP);
        overloads("shuffleDown", Operation.SHUFFLE_DOWN);
        overloads("shuffleXor", Operation.SHUFFLE_XOR);
        TABLE.add(MethodRef.of(GPU, "ballot", CD_long, CD_boolean), GpuIntrinsics::ballot, MEETS_THREADS);
        TABLE.add(MethodRef.of(GPU, "barrier", CD_void), GpuIntrinsics::barrier, MEETS_THREADS);
        TABLE.add(MethodRef.of(GPU, "fence", CD_void), GpuIntrinsics::fence, ORDERS_MEMORY);
        TABLE.add(Printf.METHOD, Printf::write);
        TABLE.add(MethodRef.of(GPU_MATH, "sqrt", CD_float, CD_float), Table.llvm(LlvmIntrinsic.SQRT));
        shared("sharedBooleans", TypeKind.BOOLEAN);
        shared("sharedBytes", TypeKind.BYTE);
        shared("sharedShorts", TypeKind.SHORT);
        shared("sharedChars", TypeKind.CHAR);
        shared("sharedInts", TypeKind.INT);
        shared("sharedLongs", TypeKind.LONG);
        shared("sharedFloats", TypeKind.FLOAT);
        shared("sharedDoubles", TypeKind.DOUBLE);
        for (var view : Types.VIEWS.entrySet()) {
            view(view.getKey(), view.getValue().upperBound());
        }
        Atomics.addTo(TABLE);
    }

    private GpuIntrinsics() {}

    private static void alongAxes(String name, Operation operation) {
        for (int axis = 0; axis < 3; axis++) {
            portable(name + "XYZ".charAt(axis), operation.overloads().get(axis));
        }
    }

    private static void overloads(String name, Operation operation) {
        for (Overload overload : operation.overloads()) {
            portable(name, overload);
        }
    }

    /** Adds a method that takes and gives just what a portable operation does, and has its effects. */
    private static void portable(String name, Overload overload) {
        List<ClassDesc> parameters = new ArrayList<>();
        for (IrType parameter : overload.parameters()) {
            parameters.add(javaType(parameter).symbol);
        }
        Type result = javaType(overload.result());
        var method = new MethodRef(GPU, name, MethodTypeDesc.of(result.symbol, parameters));
        Handler handler =
                call -> new Scalar(result, call.ir().callForResult(Callee.of(overload), Table.operands(call)));
        if (overload.operation().isConvergent()) {
            TABLE.add(method, handler, MEETS_THREADS);
        } else {
            TABLE.add(method, handler);
        }
    }

    private static Type javaType(IrType type) {
        return switch ((IrType.Scalar) type) {
            case I32 -> Type.INT;
            case I64 -> Type.LONG;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            default -> throw new IllegalArgumentException("an operation on " + type + " needs a handler of its own");
        };
    }

    private static void shared(String name, TypeKind element) {
        TABLE.add(
                MethodRef.of(GPU, name, element.upperBound().arrayType(), CD_int),
                call -> call.sharedArray(element, call.scalar(0)));
    }

    private static void view(ClassDesc view, ClassDesc element) {
        TABLE.add(MethodRef.of(view, "length", CD_long), call -> call.array(0).length());
        TABLE.add(MethodRef.of(view, "get", element, CD_long), call -> call.get(call.array(0), call.scalar(1)));
        TABLE.add(MethodRef.of(view, "set", CD_void, CD_long, element), call -> {
            call.set(call.array(0), call.scalar(1), call.scalar(2));
            return Placeholder.UNSET;
        });
    }

    private static Value ballot(CallSite call) {
        Operand vote = call.arithmetic().compare(Relation.NE, call.scalar(0), 0);
        return new Scalar(Type.LONG, call.ir().callForResult(Operation.BALLOT.basic(), vote));
    }

    private static Value barrier(CallSite call) {
        call.ir().call(Operation.HINT_AFTER_RETURNS.basic());
        call.ir().call(Operation.BARRIER.basic());
        return Placeholder.UNSET;
    }

    private static Value fence(CallSite call) {
        call.ir().fence();
        return Placeholder.UNSET;
    }
}
