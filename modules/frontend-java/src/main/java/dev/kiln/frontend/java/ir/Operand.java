package dev.kiln.frontend.java.ir;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.target.portable.IrType;
import java.util.List;

/** What an instruction takes, or a global variable starts as. */
public sealed interface Operand
        permits Register,
                Constant,
                Global,
                Operand.Poison,
                Operand.Zero,
                Operand.Composite,
                Operand.Text,
                Operand.Line {
    IrType type();

    /** A value that must not matter. */
    record Poison(IrType type) implements Operand {}

    /** A struct or an array whose bytes are all zero. */
    record Zero(IrType type) implements Operand {}

    /** A constant struct or array. */
    record Composite(IrType type, List<Operand> elements) implements Operand {}

    /** A place in the source. */
    record Line(Place place) implements Operand {
        @Override
        public IrType type() {
            return IrType.Scalar.VOID;
        }
    }

    /** A string as C has it: UTF-8, and then a zero. */
    record Text(String text) implements Operand {
        @Override
        public IrType type() {
            return new IrType.Array(text.getBytes(UTF_8).length + 1, IrType.Scalar.I8);
        }
    }
}
