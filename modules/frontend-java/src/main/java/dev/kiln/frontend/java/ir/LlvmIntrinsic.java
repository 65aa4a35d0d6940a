package dev.kiln.frontend.java.ir;

import static dev.kiln.target.portable.IrType.Scalar.I1;
import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I8;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static dev.kiln.target.portable.IrType.Scalar.VOID;

import dev.kiln.target.portable.IrType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** LLVM's intrinsics that take numbers of one type and give another of it. Each is named as LLVM spells it. */
public enum LlvmIntrinsic {
    FABS,
    MINIMUM,
    MAXIMUM,
    SQRT,
    FMA,
    FLOOR,
    CEIL,
    RINT,
    COPYSIGN,
    SMIN,
    SMAX,
    CTPOP,
    BITREVERSE,
    BSWAP,
    ABS,
    CTLZ,
    CTTZ;

    private static final Callee MEMSET = Callee.external("llvm.memset.p0.i32", VOID, List.of(PTR, I8, I32, I1));

    public Register call(Builder ir, List<Operand> numbers) {
        var type = (IrType.Scalar) numbers.getFirst().type();
        List<Operand> operands = new ArrayList<>(numbers);
        if (this == ABS || this == CTLZ || this == CTTZ) {
            operands.add(Constant.FALSE); // The least integer, and zero, have Java's result and not poison.
        }
        String name = "llvm." + name().toLowerCase(Locale.ROOT) + "." + type.suffix();
        return ir.callForResult(Callee.external(name, type, Builder.typesOf(operands)), operands);
    }

    /** Converts to an integer as Java does: NaN gives 0, and what is out of range the nearest end. */
    public static Register saturate(Builder ir, Operand number, IrType.Scalar to) {
        var from = (IrType.Scalar) number.type();
        String name = "llvm.fptosi.sat." + to.suffix() + "." + from.suffix();
        return ir.callForResult(Callee.external(name, to, List.of(from)), List.of(number));
    }

    public static void zeroBytes(Builder ir, Operand address, int count) {
        ir.call(MEMSET, List.of(address, new Constant(I8, 0), Constant.i32(count), Constant.FALSE));
    }
}
