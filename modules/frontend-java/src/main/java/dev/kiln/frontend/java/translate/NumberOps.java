package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.Opcode;
import java.util.List;
import java.util.Locale;

/** Java's operators, comparisons and conversions, with its answers where LLVM leaves them undefined. */
public final class NumberOps {
    /** What {@code fast} allows. NaN and the infinities stay, since LLVM would turn them into undefined behaviour. */
    private static final String RELAXED = "reassoc nsz arcp contract afn ";

    private final BlockTranslator code;
    private final Emitter out;

    NumberOps(BlockTranslator code) {
        this.code = code;
        out = code.out;
    }

    /** IR is written before the target is known, with the flags of {@code fast}. This takes them out. */
    public static String strict(String ir) {
        return ir.replace('\t' + RELAXED, " ");
    }

    /** Returns what follows a floating-point instruction's name. The tab occurs nowhere else, not even in strings. */
    private String flags() {
        return Classes.isLibrary(code.method.method.owner.name) ? " " : '\t' + RELAXED;
    }

    void operator(Opcode opcode) {
        Type type = Type.computed(Primitive.ofOpcodeLetter(opcode.name().charAt(0)));
        String operator = opcode.name().substring(1);
        if (operator.equals("NEG")) {
            Value value = code.pop(type);
            code.push(
                    type.scalar().isFloating()
                            ? out.assign(type, "fneg " + value.typed())
                            : binary(type.isWide() ? Opcode.LSUB : Opcode.ISUB, Value.zero(type), value));
            return;
        }
        Value right = code.pop(operator.contains("SH") ? Type.INT : type);
        Value left = code.pop(type);
        if (operator.startsWith("CMP")) {
            threeWay(left, right, operator.equals("CMPL") ? -1 : 1);
        } else {
            code.push(binary(opcode, left, right));
        }
    }

    Value binary(Opcode opcode, Value left, Value right) {
        String operator = opcode.name().substring(1).toLowerCase(Locale.ROOT);
        Type type = left.type;
        if (type.scalar().isFloating()) {
            if (operator.equals("rem")) {
                String descriptor = "(" + type.descriptor + type.descriptor + ")" + type.descriptor;
                return code.calls.named(Classes.REMAINDER, "of", descriptor, List.of(left, right));
            }
            return out.assign(type, "f" + operator + flags() + left.typed() + ", " + right.operand());
        }
        boolean divides = operator.equals("div") || operator.equals("rem");
        Number a = left.integer();
        Number b = right.integer();
        if (a != null && b != null && !(divides && b.longValue() == 0)) {
            return Value.constant(Folding.apply(opcode, a, b));
        }
        return switch (operator) {
            case "div", "rem" -> divide("s" + operator, left, right);
            case "shl" -> shift("shl", left, right);
            case "shr" -> shift("ashr", left, right);
            case "ushr" -> shift("lshr", left, right);
            default -> out.assign(type, operator + " " + left.typed() + ", " + right.operand());
        };
    }

    private Value shift(String instruction, Value value, Value distance) {
        Value masked = binary(Opcode.IAND, distance, Value.constant(value.type.isWide() ? 63 : 31));
        String amount = value.type.isWide() ? out.toLong(masked) : masked.operand();
        return out.assign(value.type, instruction + " " + value.typed() + ", " + amount);
    }

    /** Divides. The machine never sees 0 or, when signed, -1 as a divisor: on a CPU either can kill the process. */
    Value divide(String instruction, Value dividend, Value divisor) {
        Type type = dividend.type;
        Number known = divisor.integer();
        if (known != null && known.longValue() != 0 && known.longValue() != -1) {
            return out.assign(type, instruction + " " + dividend.typed() + ", " + divisor.operand());
        }
        code.checks.divisor(divisor);
        boolean signed = instruction.startsWith("s");
        Value shifted = signed ? out.assign(type, "add " + divisor.typed() + ", 1") : divisor;
        String awkward = out.assign("icmp ule " + shifted.typed() + ", 1");
        Value safe = out.select(awkward, Value.of(type, "1"), divisor);
        Value result = out.assign(type, instruction + " " + dividend.typed() + ", " + safe.operand());
        if (!instruction.equals("sdiv")) {
            return result;
        }
        return out.select(
                awkward, out.assign(type, "sub " + Value.zero(type).typed() + ", " + dividend.operand()), result);
    }

    /** Returns the flag for a relation between two integers, which is {@code true} or {@code false} if it is known. */
    String compare(String relation, Value left, Value right) {
        Number a = left.integer();
        Number b = right.integer();
        if (a != null && b != null) {
            return String.valueOf(Folding.holds(relation, Long.compare(a.longValue(), b.longValue())));
        }
        String predicate = relation.equals("eq") || relation.equals("ne") ? relation : "s" + relation;
        return out.assign("icmp " + predicate + " " + left.typed() + ", " + right.operand());
    }

    /** A three-way comparison is nearly always tested at once, and the two are then one instruction. */
    private void threeWay(Value left, Value right, int unordered) {
        Op next = code.next();
        if (next != null
                && next.opcode.bytecode() >= Opcode.IFEQ.bytecode()
                && next.opcode.bytecode() <= Opcode.IFLE.bytecode()) {
            code.index++;
            code.branchIf(test(Folding.relation(next.opcode), left, right, unordered), next.targets[0]);
        } else {
            Value above = out.fromFlag(test("gt", left, right, unordered));
            code.push(out.select(test("lt", left, right, unordered), Value.constant(-1), above));
        }
    }

    private String test(String relation, Value left, Value right, int unordered) {
        if (!left.type.scalar().isFloating()) {
            return compare(relation, left, right);
        }
        String predicate = (Folding.holds(relation, unordered) ? "u" : "o") + relation;
        return out.assign("fcmp " + predicate + " " + left.typed() + ", " + right.operand());
    }

    void convert(Opcode opcode) {
        Primitive from = Primitive.ofOpcodeLetter(opcode.name().charAt(0));
        Primitive to = Primitive.ofOpcodeLetter(opcode.name().charAt(2));
        code.push(convert(code.pop(Type.computed(from)), to));
    }

    Value convert(Value value, Primitive to) {
        Primitive from = value.type.scalar();
        Number known = value.integer();
        if (known != null) {
            return Value.constant(Folding.convert(known, to));
        }
        if (from == to || to.size < 4) {
            return truncate(value, to);
        }
        if (from.isFloating() && !to.isFloating()) {
            String saturating = "llvm.fptosi.sat." + to.suffix() + "." + from.suffix();
            return Value.of(Type.computed(to), out.intrinsic(to.stored, saturating, value.typed()));
        }
        String instruction;
        if (from.isFloating()) {
            instruction = to.size > from.size ? "fpext" : "fptrunc";
        } else {
            instruction = to.isFloating() ? "sitofp" : to.size > from.size ? "sext" : "trunc";
        }
        return Value.of(Type.computed(to), out.cast(instruction, value.typed(), to.stored));
    }

    /** Cuts an {@code int} down to the range of a narrower type, and leaves any other as it is. */
    Value truncate(Value value, Primitive to) {
        return to.size >= 4 ? value : out.widen(to, to.passed(), out.cast("trunc", value.typed(), to.passed()));
    }

    /** Returns the bits of a floating-point number, and an integer as it is. */
    Value rawBits(Value value) {
        Type bits = value.type.isWide() ? Type.LONG : Type.INT;
        return reinterpret(value, bits);
    }

    /** Like {@link #rawBits}, but every NaN has the same bits. */
    Value bits(Value value) {
        if (!value.type.scalar().isFloating()) {
            return value;
        }
        Value nan = value.type.isWide()
                ? Value.constant(Double.doubleToLongBits(Double.NaN))
                : Value.constant(Float.floatToIntBits(Float.NaN));
        return out.select(isNaN(value), nan, rawBits(value));
    }

    String isNaN(Value value) {
        return out.assign("fcmp uno " + value.typed() + ", 0.0");
    }

    Value reinterpret(Value value, Type to) {
        return value.type.equals(to) ? value : Value.of(to, out.cast("bitcast", value.typed(), to.stored()));
    }
}
