package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's static methods that are one LLVM operation. The rest of its arithmetic is compiled from the JDK's own
 * bytecode, so {@code Math.sin} is {@code StrictMath.sin} on every device and needs no vendor's library.
 */
final class JdkCalls {
    private final BlockTranslator code;
    private final Emitter out;
    private final Op op;
    private final List<Value> arguments;

    JdkCalls(BlockTranslator code, Op op, List<Value> arguments) {
        this.code = code;
        this.op = op;
        this.arguments = arguments;
        out = code.out;
    }

    /** Returns the result, or null if the method is not one of these. */
    @Nullable
    Value translate() {
        if (arguments.isEmpty()) {
            return null;
        }
        Value first = arguments.getFirst();
        Primitive boxed = Primitive.boxedBy(op.owner);
        if (op.owner.equals("java/util/Objects") && op.name.equals("requireNonNull")) {
            return first;
        }
        if (boxed != null && op.name.equals("valueOf") && first.type.isPrimitive()) {
            return Value.of(Type.box(boxed), first.operand());
        }
        if (!op.isArithmetic() || (boxed != null && boxed.size < 4)) {
            return null;
        }
        return first.type.scalar().isFloating() ? floating(first) : integral(first);
    }

    private @Nullable Value floating(Value x) {
        return switch (op.name) {
            case "abs" -> intrinsic("fabs");
            case "min" -> intrinsic("minimum");
            case "max" -> intrinsic("maximum");
            case "sqrt", "fma", "floor", "ceil", "rint" -> intrinsic(op.name);
            case "copySign" -> isStrict() ? null : intrinsic("copysign");
            case "isNaN" -> out.fromFlag(code.numbers.isNaN(x));
            case "floatToRawIntBits", "doubleToRawLongBits" -> code.numbers.rawBits(x);
            case "floatToIntBits", "doubleToLongBits" -> code.numbers.bits(x);
            case "floatToFloat16" -> toHalf(x);
            default -> null;
        };
    }

    private boolean isStrict() {
        return op.owner.equals("java/lang/StrictMath");
    }

    private @Nullable Value integral(Value x) {
        return switch (op.name) {
            case "abs" -> intrinsic("abs", "i1 false");
            case "min", "max" -> extreme(x, arguments.get(1));
            case "bitCount" -> count(intrinsic("ctpop"));
            case "numberOfLeadingZeros" -> count(intrinsic("ctlz", "i1 false"));
            case "numberOfTrailingZeros" -> count(intrinsic("cttz", "i1 false"));
            case "reverse" -> intrinsic("bitreverse");
            case "reverseBytes" -> intrinsic("bswap");
            case "divideUnsigned" -> code.numbers.divide("udiv", x, arguments.get(1));
            case "remainderUnsigned" -> code.numbers.divide("urem", x, arguments.get(1));
            case "intBitsToFloat" -> code.numbers.reinterpret(x, Type.FLOAT);
            case "longBitsToDouble" -> code.numbers.reinterpret(x, Type.DOUBLE);
            case "float16ToFloat" -> {
                String half = out.cast("bitcast", out.narrow(Primitive.SHORT, x), "half");
                yield Value.of(Type.FLOAT, out.cast("fpext", "half " + half, "float"));
            }
            default -> null;
        };
    }

    /** Known operands give a known result, which can then be the length of an array. */
    private Value extreme(Value a, Value b) {
        if (a.integer() == null || b.integer() == null) {
            return intrinsic("s" + op.name);
        }
        return code.numbers.compare(op.name.equals("min") ? "lt" : "gt", a, b).equals("true") ? a : b;
    }

    /** Devices differ in the NaN that they convert to, so that one is built from the bits. */
    private Value toHalf(Value x) {
        String half = out.cast("bitcast", "half " + out.cast("fptrunc", x.typed(), "half"), "i16");
        NumberOps numbers = code.numbers;
        Value bits = numbers.rawBits(x);
        Value sign =
                numbers.binary(Opcode.ISHL, numbers.binary(Opcode.ISHR, bits, Value.constant(31)), Value.constant(15));
        Value payload = numbers.binary(
                Opcode.IAND, numbers.binary(Opcode.ISHR, bits, Value.constant(13)), Value.constant(0x3ff));
        Value nan = numbers.binary(Opcode.IOR, numbers.binary(Opcode.IOR, sign, payload), Value.constant(0x7e00));
        return out.select(numbers.isNaN(x), nan, out.widen(Primitive.SHORT, "i16", half));
    }

    private Value count(Value bits) {
        return code.numbers.convert(bits, Primitive.INT);
    }

    private Value intrinsic(String name, String... more) {
        Type type = arguments.getFirst().type;
        List<String> operands = new ArrayList<>();
        for (Value argument : arguments) {
            operands.add(argument.typed());
        }
        operands.addAll(List.of(more));
        String overload = "llvm." + name + "." + type.scalar().suffix();
        return Value.of(type, out.intrinsic(type.stored(), overload, operands.toArray(new String[0])));
    }
}
