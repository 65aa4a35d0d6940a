package dev.kiln.target;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The type of a scalar or of a buffer's elements. Immutable. Compare with {@code ==}; more may be added. */
public final class ElementType {
    /** A truth value in one byte. */
    public static final ElementType I1 = new ElementType("i1", 1);
    /** An 8-bit integer: Java's {@code byte}, and the elements of a {@code boolean[]}. */
    public static final ElementType I8 = new ElementType("i8", 1);
    /** A 16-bit integer: Java's {@code short} and {@code char}. */
    public static final ElementType I16 = new ElementType("i16", 2);
    /** A 32-bit integer. */
    public static final ElementType I32 = new ElementType("i32", 4);
    /** A 64-bit integer, and MLIR's {@code index}. */
    public static final ElementType I64 = new ElementType("i64", 8);
    /** IEEE binary16, held in Java as the bits in a {@code short}. */
    public static final ElementType F16 = new ElementType("f16", 2);
    /** Brain float, held in Java as the bits in a {@code short}. */
    public static final ElementType BF16 = new ElementType("bf16", 2);
    /** IEEE binary32. */
    public static final ElementType F32 = new ElementType("f32", 4);
    /** IEEE binary64. */
    public static final ElementType F64 = new ElementType("f64", 8);

    private static final List<ElementType> ALL = List.of(I1, I8, I16, I32, I64, F16, BF16, F32, F64);

    private static final Map<String, ElementType> RECORDS = new ConcurrentHashMap<>();
    private static final int WIDEST_ACCESS = 16;

    private final String name;
    private final int size;
    private final @Nullable DataLayout layout;

    private ElementType(String name, int size) {
        this(name, size, null);
    }

    private ElementType(String name, int size, @Nullable DataLayout layout) {
        this.name = name;
        this.size = size;
        this.layout = layout;
    }

    /**
     * Returns the type of a buffer of records: {@code record<"org.example.Point", struct<f32, f32>>}. Two are the same if
     * both their names and their layouts are.
     *
     * @throws IllegalArgumentException if the layout is empty
     */
    public static ElementType record(String name, DataLayout layout) {
        if (layout.size() == 0) {
            throw new IllegalArgumentException("the record " + name + " holds no number, so a buffer cannot hold it");
        }
        var type = new ElementType("record<" + Cursor.quote(name) + ", " + layout + ">", layout.size(), layout);
        ElementType known = RECORDS.putIfAbsent(type.name, type);
        return known == null ? type : known;
    }

    /**
     * Reads a name such as {@code f32}. MLIR's {@code index}, {@code ui8} and {@code si8} are taken too.
     *
     * @throws IllegalArgumentException if there is no such type
     */
    public static ElementType parse(String text) {
        if (text.startsWith("record<")) {
            return SignatureSyntax.parseElement(text);
        }
        String name = text.toLowerCase(Locale.ROOT);
        if (name.equals("index")) {
            return I64;
        }
        for (ElementType type : ALL) {
            if (type.name.equals(name.startsWith("ui") || name.startsWith("si") ? name.substring(1) : name)) {
                return type;
            }
        }
        throw new IllegalArgumentException("unknown type '" + text + "'; the types are " + ALL);
    }

    /** Returns the size in bytes. */
    public int size() {
        return size;
    }

    /**
     * Returns what an element's address is a multiple of, which is the widest access that can move it: the largest power
     * of two that divides its size, up to 16.
     */
    public int alignment() {
        return Math.min(Integer.lowestOneBit(size), WIDEST_ACCESS);
    }

    /** Returns the layout of a record, and nothing for a scalar. */
    public Optional<DataLayout> layout() {
        return Optional.ofNullable(layout);
    }

    /** Returns whether this is a floating-point type. */
    public boolean isFloat() {
        return layout == null && name.charAt(0) != 'i';
    }

    /** Returns the name, such as {@code f32}. */
    @Override
    public String toString() {
        return name;
    }
}
