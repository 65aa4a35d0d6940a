package dev.kiln.opencl.spirv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instruction. Its operands are ids, values, enumerants, strings, and numbers of 32 or 64 bits. */
public record Instruction(
        Op op, @Nullable Id type, @Nullable Id result, List<Object> operands) {
    /** The count of an instruction's words has 16 bits. */
    public static final int MAX_OPERANDS = 65_000;

    public Instruction(Op op, @Nullable Id type, @Nullable Id result, Object... operands) {
        this(op, type, result, new ArrayList<>(List.of(operands)));
    }

    void write(ByteArrayOutputStream out) {
        var words = new ByteArrayOutputStream();
        for (Id id : new Id[] {type, result}) {
            if (id != null) {
                write(words, id.number());
            }
        }
        for (Object operand : operands) {
            switch (operand) {
                case Id id -> write(words, id.number());
                case Value value -> write(words, value.id().number());
                case Enumerant word -> write(words, word.number());
                case Integer number -> write(words, number);
                case Float number -> write(words, Float.floatToRawIntBits(number));
                case Long number -> write(words, number.intValue(), (int) (number >>> 32));
                case Double number -> {
                    long bits = Double.doubleToRawLongBits(number);
                    write(words, (int) bits, (int) (bits >>> 32));
                }
                default -> {
                    byte[] text = ((String) operand).getBytes(UTF_8);
                    words.writeBytes(Arrays.copyOf(text, text.length / 4 * 4 + 4));
                }
            }
        }
        write(out, (words.size() / 4 + 1) << 16 | op.code);
        out.writeBytes(words.toByteArray());
    }

    static void write(ByteArrayOutputStream out, int... words) {
        for (int word : words) {
            for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
                out.write(word >>> shift);
            }
        }
    }

    /** Returns a line for {@code spirv-as}. A number that decimal text would not keep is written as its words. */
    @Override
    public String toString() {
        var line = new StringBuilder(result == null ? "" : result + " = ");
        line.append("Op").append(op).append(type == null ? "" : " " + type);
        for (Object operand : operands) {
            line.append(' ')
                    .append(
                            switch (operand) {
                                case Value value -> value.id();
                                case Integer number -> Integer.toUnsignedString(number);
                                case Long number -> Long.toUnsignedString(number);
                                case Float number
                                when !Float.isFinite(number) || Math.abs(number) < Float.MIN_NORMAL ->
                                    "!0x%x".formatted(Float.floatToRawIntBits(number));
                                case Double number
                                when !Double.isFinite(number) || Math.abs(number) < Double.MIN_NORMAL -> {
                                    long bits = Double.doubleToRawLongBits(number);
                                    yield "!0x%x !0x%x".formatted((int) bits, bits >>> 32);
                                }
                                case String text -> '"' + text + '"';
                                default -> operand;
                            });
        }
        return line.toString();
    }
}
