package dev.kiln.frontend.java.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a local variable or a stack slot holds: IR operands, and for an array, where its memory may be. Immutable. */
final class Value {
    /** The origin of a constant table. An origin of 0 or more is the index of the method's parameter. */
    static final int TABLE = -1;

    /** An unset variable, or the second slot of a {@code long} or a {@code double}. */
    static final Value NONE = unusable("the bytecode reads a value that is not set. Compile the class again");

    static final Value REFUSED = marker(Type.REFUSED);

    final Type type;
    final List<String> parts;
    final Set<Integer> origins;

    Value(Type type, List<String> parts, Set<Integer> origins) {
        this.type = type.computed();
        this.parts = parts;
        this.origins = origins;
    }

    /** Returns the origin of the local array that an instruction creates. */
    static int localOrigin(int instruction) {
        return TABLE - 1 - instruction;
    }

    static Value of(Type type, String operand) {
        return of(type, List.of(operand));
    }

    static Value of(Type type, List<String> parts) {
        return new Value(type, parts, Set.of());
    }

    static Value marker(Type type) {
        return of(type, List.of());
    }

    static Value unusable(String reason) {
        return marker(Type.marker(Type.Kind.UNUSABLE, reason));
    }

    static Value constant(Number number) {
        if (number instanceof Float single) {
            // LLVM writes a float as the equal double. Widening by hand keeps the payload of a NaN.
            long bits = Float.floatToRawIntBits(single);
            long nan = (bits & Long.MIN_VALUE) | (0x7ffL << 52) | ((bits & 0x7fffff) << 29);
            return of(Type.FLOAT, hex(single.isNaN() ? nan : Double.doubleToRawLongBits(single.doubleValue())));
        }
        if (number instanceof Double wide) {
            return of(Type.DOUBLE, hex(Double.doubleToRawLongBits(wide)));
        }
        return of(number instanceof Long ? Type.LONG : Type.INT, number.toString());
    }

    private static String hex(long bits) {
        return "0x" + Long.toHexString(bits);
    }

    /** Returns a value whose parts are all zero. */
    static Value zero(Type type) {
        List<String> parts = new ArrayList<>();
        for (String part : type.parts) {
            parts.add(part.startsWith("i") ? "0" : "zeroinitializer");
        }
        return of(type, parts);
    }

    /** Returns a value whose parts are named after a prefix. */
    static Value named(Type type, String prefix, Set<Integer> origins) {
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < type.parts.size(); i++) {
            parts.add(prefix + "." + i);
        }
        return new Value(type, parts, origins);
    }

    boolean is(Type.Kind kind) {
        return type.kind == kind;
    }

    String operand() {
        return parts.getFirst();
    }

    /** Returns the first part after its IR type. */
    String typed() {
        return typed(0);
    }

    String typed(int part) {
        return type.parts.get(part) + " " + parts.get(part);
    }

    /** Returns every part after its IR type, as in a list of arguments. */
    List<String> typedParts() {
        List<String> typed = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            typed.add(typed(i));
        }
        return typed;
    }

    /** Returns the value of an {@code int}, a {@code long} or an ordinal, if it is known. */
    @Nullable
    Number integer() {
        if (parts.size() != 1 || !type.parts.getFirst().startsWith("i")) {
            return null;
        }
        char first = operand().charAt(0);
        if (first != '-' && !Character.isDigit(first)) {
            return null;
        }
        if (type.parts.getFirst().equals("i64")) {
            return Long.valueOf(operand());
        }
        return Integer.valueOf(operand());
    }

    /** Returns the length of an array or a view. */
    Value length() {
        return of(is(Type.Kind.VIEW) ? Type.LONG : Type.INT, parts.get(1));
    }

    Value field(int index) {
        Type field = type.members.get(index);
        int offset = type.offset(index);
        return of(field, List.copyOf(parts.subList(offset, offset + field.parts.size())));
    }

    Value withField(int index, Value value) {
        List<String> changed = new ArrayList<>(parts);
        int offset = type.offset(index);
        for (String part : value.parts) {
            changed.set(offset++, part);
        }
        return of(type, changed);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Value that
                && type.equals(that.type)
                && parts.equals(that.parts)
                && origins.equals(that.origins);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }
}
