package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns {@code Gpu.printf} into {@code vprintf}. The format is checked here, since C would read wild memory. */
final class Printing {
    static final Value NO_ARGUMENTS =
            Value.marker(Type.aggregate(Type.Kind.ARGUMENTS, "[Ljava/lang/Object;", List.of()));

    private static final Pattern CONVERSION = Pattern.compile("%([-+ #0]*\\d{0,3}(?:\\.\\d{1,3})?)(.?)");
    private static final int MAX_VALUES = 32;

    private final BlockTranslator code;
    private final List<String> types = new ArrayList<>();
    private final List<String> operands = new ArrayList<>();

    Printing(BlockTranslator code) {
        this.code = code;
    }

    static boolean isCalledFrom(Code code) {
        for (Op op : code.ops) {
            if (op.name.equals("printf") && op.owner.startsWith(Classes.GPU_PACKAGE)) {
                return true;
            }
        }
        return false;
    }

    /** Adds the next element of the array that javac builds for variable arguments. */
    static Value append(Value arguments, Value next) {
        List<Type> members = new ArrayList<>(arguments.type.members);
        members.add(next.type);
        List<String> parts = new ArrayList<>(arguments.parts);
        parts.addAll(next.parts);
        return Value.of(
                Type.aggregate(Type.Kind.ARGUMENTS, arguments.type.descriptor + next.type.descriptor, members), parts);
    }

    Value print(Value format, Value values) {
        String literal = code.program.literal(format);
        if (literal == null || !values.is(Type.Kind.ARGUMENTS) || values.type.members.size() > MAX_VALUES) {
            code.refuseUnlessRefused(
                    format,
                    "Gpu.printf needs a literal format and at most " + MAX_VALUES + " values. Write them in the call");
            return Value.NONE;
        }
        var converted = new StringBuilder();
        Matcher matcher = CONVERSION.matcher(literal);
        int used = 0;
        while (matcher.find()) {
            String letter = matcher.group(2);
            String replacement = letter.equals("%") ? "%%" : letter.equals("n") ? "\n" : null;
            if (replacement == null && used < values.type.members.size()) {
                replacement = convert("%" + matcher.group(1), letter, values.field(used++));
            }
            if (replacement == null) {
                code.refuse("Gpu.printf has no fitting value for '" + matcher.group() + "'. Use %d, %x or %o for an"
                        + " integer, %f, %e or %g for a floating-point number, %c, %b, or %s for any of them");
                return Value.NONE;
            }
            matcher.appendReplacement(converted, Matcher.quoteReplacement(replacement));
        }
        call(matcher.appendTail(converted).toString());
        return Value.NONE;
    }

    /** Adds a value to those passed and returns C's conversion for it, or null if it does not fit the letter. */
    private @Nullable String convert(String flags, String letter, Value value) {
        if (value.is(Type.Kind.TEXT)) {
            return letter.equals("s") ? pass(value, flags + "s") : null;
        }
        if (!value.is(Type.Kind.BOX) || letter.isEmpty()) {
            return null;
        }
        Primitive type = value.type.scalar();
        Value number = Value.of(Type.computed(type), value.operand());
        String allowed =
                type == Primitive.BOOLEAN ? "b" : type == Primitive.CHAR ? "c" : type.isFloating() ? "gGfeE" : "dxXo";
        String chosen = letter.equals("s") ? allowed.substring(0, 1) : letter;
        if (!allowed.contains(chosen)) {
            return null;
        }
        if (type == Primitive.BOOLEAN) {
            String set = code.numbers.compare("ne", number, Value.constant(0));
            return pass(code.out.select(set, code.program.text("true"), code.program.text("false")), flags + "s");
        }
        if (type.isFloating()) {
            return pass(code.numbers.convert(number, Primitive.DOUBLE), flags + chosen);
        }
        if (type == Primitive.CHAR) {
            // C prints one byte, which above ASCII would be a broken character.
            number = code.out.select(
                    code.numbers.compare("lt", number, Value.constant(128)), number, Value.constant((int) '?'));
        } else if (type.size < 4 && !chosen.equals("d")) {
            number = code.numbers.binary(Opcode.IAND, number, Value.constant((1 << (8 * type.size)) - 1));
        }
        return pass(number, flags + (type == Primitive.LONG ? "ll" : "") + chosen);
    }

    private String pass(Value value, String conversion) {
        types.add(value.type.parts.getFirst());
        operands.add(value.typed());
        return conversion;
    }

    private void call(String format) {
        String buffer = "%print" + code.index;
        String struct = Type.struct(types.isEmpty() ? List.of("i64") : types);
        code.method.prologue.add(buffer + " = alloca " + struct + ", align 8");
        for (int i = 0; i < operands.size(); i++) {
            String field =
                    code.out.assign("getelementptr inbounds " + struct + ", ptr " + buffer + ", i32 0, i32 " + i);
            code.out.line("store " + operands.get(i) + ", ptr " + field);
        }
        code.out.intrinsic("i32", "vprintf", code.program.text(format).typed(), "ptr " + buffer);
    }
}
