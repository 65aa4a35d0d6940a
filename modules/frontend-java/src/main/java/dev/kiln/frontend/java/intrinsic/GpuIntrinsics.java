package dev.kiln.frontend.java.intrinsic;

import static dev.kiln.frontend.java.bytecode.Library.GPU;
import static dev.kiln.frontend.java.bytecode.Library.GPU_MATH;
import static dev.kiln.frontend.java.intrinsic.Intrinsic.Effect.MEETS_THREADS;
import static dev.kiln.frontend.java.intrinsic.Intrinsic.Effect.ORDERS_MEMORY;
import static java.lang.constant.ConstantDescs.*;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;

/** The methods of {@code Gpu} that Java cannot spell. Its other methods are compiled like the user's. */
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
        shuffles("shuffle", Operation.SHUFFLE_IDX);
        shuffles("shuffleUp", Operation.SHUFFLE_UP);
        shuffles("shuffleDown", Operation.SHUFFLE_DOWN);
        shuffles("shuffleXor", Operation.SHUFFLE_XOR);
        overloads("ballot", Operation.BALLOT);
        overloads("match", Operation.MATCH);
        overloads("subgroupBarrier", Operation.SUBGROUP_BARRIER);
        TABLE.add(MethodRef.of(GPU, "barrier", CD_void), GpuIntrinsics::barrier, MEETS_THREADS);
        TABLE.add(MethodRef.of(GPU, "fence", CD_void), GpuIntrinsics::fence, ORDERS_MEMORY);
        TABLE.add(Printf.METHOD, Printf::write);
        TABLE.add(MethodRef.of(GPU_MATH, "sqrt", CD_float, CD_float), Table.llvm(LlvmIntrinsic.SQRT));
        SharedArrays.addTo(TABLE);
        Views.addTo(TABLE);
        Atomics.addTo(TABLE);
        Tuning.addTo(TABLE);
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

    private static void shuffles(String name, Operation operation) {
        overloads(name, operation);
        TABLE.add(
                MethodRef.of(GPU, name, Library.RECORD, Library.RECORD, CD_int),
                new RecordShuffle(operation),
                MEETS_THREADS);
    }

    /** Adds a method that takes and gives just what a portable operation does, and has its effects. */
    private static void portable(String name, Overload overload) {
        List<ClassDesc> parameters = new ArrayList<>();
        for (IrType parameter : overload.parameters()) {
            parameters.add(javaType(parameter).upperBound());
        }
        var method = new MethodRef(
                GPU, name, MethodTypeDesc.of(javaType(overload.result()).upperBound(), parameters));
        Handler handler = call -> write(overload, call);
        if (overload.operation().isConvergent()) {
            TABLE.add(method, handler, MEETS_THREADS);
        } else {
            TABLE.add(method, handler);
        }
    }

    /** An {@code i16} is taken for a {@code short}. An operation on any other type needs a row with its own handler. */
    private static TypeKind javaType(IrType type) {
        for (TypeKind kind : Primitives.ALL) {
            if (Storage.scalarType(kind) == type) {
                return kind;
            }
        }
        return type == IrType.Scalar.VOID ? TypeKind.VOID : TypeKind.REFERENCE;
    }

    private static Value write(Overload overload, CallSite call) {
        if (overload.operation() == Operation.BLOCK_DIM && !call.blockSize().isEmpty()) {
            return Scalar.of(
                    call.blockSize().get(Operation.BLOCK_DIM.overloads().indexOf(overload)));
        }
        List<Operand> operands = new ArrayList<>();
        for (IrType parameter : overload.parameters()) {
            Scalar argument = call.scalar(operands.size());
            if (parameter == IrType.Scalar.I1) {
                operands.add(call.arithmetic().compare(Relation.NE, argument, 0));
            } else {
                boolean narrow = Primitives.isNarrow(javaType(parameter));
                operands.add(
                        narrow
                                ? call.ir().cast(Cast.TRUNC, argument.operand(), (IrType.Scalar) parameter)
                                : argument.operand());
            }
        }
        Operand result = call.ir().call(Callee.of(overload), operands);
        TypeKind kind = javaType(overload.result());
        return result == null
                ? Placeholder.UNSET
                : new Scalar(Type.computed(kind), Storage.widen(call.ir(), kind, result));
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
