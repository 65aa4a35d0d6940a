package dev.kiln.target.portable;

import dev.kiln.target.ElementType;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** A type of portable IR. {@code toString} gives LLVM's spelling. */
public sealed interface IrType {
    /** Returns a string in quotes, as LLVM's text and MLIR's have it. */
    static String quote(String text) {
        var out = new StringBuilder("\"");
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            if (b < ' ' || b > '~' || b == '"' || b == '\\') {
                out.append('\\').append(HexFormat.of().withUpperCase().toHexDigits(b));
            } else {
                out.append((char) b);
            }
        }
        return out.append('"').toString();
    }

    /** The types that have no parts. */
    enum Scalar implements IrType {
        VOID("void", 0),
        I1("i1", 1),
        I8("i8", 8),
        I16("i16", 16),
        I32("i32", 32),
        I64("i64", 64),
        HALF("half", 16),
        FLOAT("float", 32),
        DOUBLE("double", 64),
        /** What one wide access moves. Nothing computes with it. */
        BITS128("<4 x i32>", 128),
        PTR("ptr", 64),
        SHARED_PTR("ptr addrspace(3)", 32);

        private final String spelling;
        private final int bits;

        Scalar(String spelling, int bits) {
            this.spelling = spelling;
            this.bits = bits;
        }

        /** Returns the type of one of a signature's scalars. A {@code bf16} is held as its bits. */
        public static Scalar of(ElementType type) {
            return switch (type.size()) {
                case 1 -> type == ElementType.I1 ? I1 : I8;
                case 2 -> type == ElementType.F16 ? HALF : I16;
                case 4 -> type.isFloat() ? FLOAT : I32;
                default -> type.isFloat() ? DOUBLE : I64;
            };
        }

        public int bits() {
            return bits;
        }

        public boolean isInteger() {
            return this == I1 || this == I8 || this == I16 || this == I32 || this == I64;
        }

        public boolean isFloating() {
            return this == HALF || this == FLOAT || this == DOUBLE;
        }

        /** Returns what stands for this type in the name of an overloaded function, such as {@code f32}. */
        public String suffix() {
            return isFloating() ? "f" + bits : this == PTR ? "p0" : spelling;
        }

        @Override
        public String toString() {
            return spelling;
        }
    }

    /** A struct, which LLVM pads as C does. */
    record Struct(List<? extends IrType> fields) implements IrType {
        @Override
        public String toString() {
            var text = new StringJoiner(", ", "{", "}");
            for (IrType field : fields) {
                text.add(field.toString());
            }
            return text.toString();
        }
    }

    /** A vector, which is aligned to its size. */
    record Vector(int length, Scalar element) implements IrType {
        @Override
        public String toString() {
            return "<" + length + " x " + element + ">";
        }
    }

    /** An array of a fixed length. */
    record Array(int length, IrType element) implements IrType {
        @Override
        public String toString() {
            return "[" + length + " x " + element + "]";
        }
    }
}
