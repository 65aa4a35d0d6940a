package dev.kiln.frontend.java.bytecode;

import org.jspecify.annotations.Nullable;

/** Java's primitive types, and their forms in IR. */
public enum Primitive {
    BOOLEAN('Z', "Boolean", "i8", 1),
    BYTE('B', "Byte", "i8", 1),
    SHORT('S', "Short", "i16", 2),
    CHAR('C', "Character", "i16", 2),
    INT('I', "Integer", "i32", 4),
    LONG('J', "Long", "i64", 8),
    FLOAT('F', "Float", "float", 4),
    DOUBLE('D', "Double", "double", 8);

    private static final Primitive[] ALL = values();

    public final String descriptor;
    public final String box;
    /** The IR type of an array's element. */
    public final String stored;

    public final int size;

    Primitive(char descriptor, String box, String stored, int size) {
        this.descriptor = String.valueOf(descriptor);
        this.box = "java/lang/" + box;
        this.stored = stored;
        this.size = size;
    }

    public static @Nullable Primitive of(String descriptor) {
        for (Primitive primitive : ALL) {
            if (primitive.descriptor.equals(descriptor)) {
                return primitive;
            }
        }
        return null;
    }

    public static @Nullable Primitive boxedBy(String className) {
        for (Primitive primitive : ALL) {
            if (primitive.box.equals(className)) {
                return primitive;
            }
        }
        return null;
    }

    /** Returns the type that a letter of an opcode's name stands for, as in {@code L2F} or {@code SALOAD}. */
    public static Primitive ofOpcodeLetter(char letter) {
        Primitive primitive = of(letter == 'L' ? "J" : String.valueOf(letter));
        if (primitive == null) {
            throw new IllegalArgumentException("no primitive type is written " + letter);
        }
        return primitive;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Returns the IR type of a kernel's parameter. */
    public String passed() {
        return this == BOOLEAN ? "i1" : stored;
    }

    /** Returns the name of the stored type in signatures and in the names of intrinsics. */
    public String suffix() {
        return isFloating() ? "f" + 8 * size : stored;
    }
}
