package dev.kiln.frontend.java.intrinsic;

import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns {@code Gpu.printf} into {@code vprintf}. The format is checked here, since C would read wild memory. */
public final class Printf {
    static final MethodRef METHOD = MethodRef.of(Library.GPU, "printf", CD_void, CD_String, CD_Object.arrayType());

    private static final String CONVERSION = "%([-+ #0]*\\d{0,3}(?:\\.\\d{1,3})?)(.?)";
    private static final int MAX_VALUES = 32;

    private final CallSite call;
    private final List<Operand> passed = new ArrayList<>();

    private Printf(CallSite call) {
        this.call = call;
    }

    static Value write(CallSite call) {
        Value values = call.contents(call.arguments().get(1));
        if (values.is(Type.Kind.LIST) && values.children().size() <= MAX_VALUES) {
            new Printf(call)
                    .print(
                            ((Token) call.arguments().getFirst()).text(),
                            values.children().iterator());
        } else {
            call.refuse("Gpu.printf takes at most " + MAX_VALUES + " values. Write them in the call");
        }
        return Placeholder.UNSET;
    }

    private void print(String format, Iterator<Value> values) {
        var converted = new StringBuilder();
        Matcher matcher = Pattern.compile(CONVERSION).matcher(format);
        while (matcher.find()) {
            String letter = matcher.group(2);
            String replacement = letter.equals("%") ? "%%" : letter.equals("n") ? "\n" : null;
            if (replacement == null && values.hasNext()) {
                Value value = values.next();
                if (value.isRefused()) {
                    return;
                }
                replacement = convert("%" + matcher.group(1), letter, value);
            }
            if (replacement == null) {
                call.refuse("Gpu.printf has no fitting value for '" + matcher.group() + "'. Use %d, %x or %o for an"
                        + " integer, %f, %e or %g for a floating-point number, %c, %b, or %s for any of them");
                return;
            }
            matcher.appendReplacement(converted, Matcher.quoteReplacement(replacement));
        }
        callVprintf(matcher.appendTail(converted).toString());
    }

    /** Adds a value to those passed and returns C's conversion for it, or null if it does not fit the letter. */
    private @Nullable String convert(String flags, String letter, Value given) {
        if (!(given instanceof Scalar value)) {
            Operand text = textOf(Choice.from(given));
            return text != null && letter.equals("s") ? pass(text, flags + "s") : null;
        }
        if (!value.is(Type.Kind.BOX) || letter.isEmpty()) {
            return null;
        }
        TypeKind kind = value.type().primitive;
        String allowed = switch (kind) {
            case BOOLEAN -> "b";
            case CHAR -> "c";
            case FLOAT, DOUBLE -> "gGfeE";
            default -> "dxXo";
        };
        String chosen = letter.equals("s") ? allowed.substring(0, 1) : letter;
        if (!allowed.contains(chosen)) {
            return null;
        }
        Arithmetic numbers = call.arithmetic();
        Scalar number = value.unboxed();
        if (kind == TypeKind.BOOLEAN) {
            Operand set = numbers.compare(Relation.NE, number, 0);
            return pass(call.ir().select(set, call.text("true"), call.text("false")), flags + "s");
        }
        if (Primitives.isFloating(kind)) {
            return pass(numbers.convert(number, TypeKind.DOUBLE).operand(), flags + chosen);
        }
        if (kind == TypeKind.CHAR) {
            // C prints one byte, which above ASCII would be a broken character.
            number = numbers.select(numbers.compare(Relation.LT, number, 128), number, Scalar.of((int) '?'));
        } else if (Primitives.isNarrow(kind) && !chosen.equals("d")) {
            number = numbers.binary(
                    Operator.AND, number, (1 << Storage.scalarType(kind).bits()) - 1);
        }
        return pass(number.operand(), flags + (kind == TypeKind.LONG ? "ll" : "") + chosen);
    }

    /** Returns the address of whichever literal a reference is, or null if it may be anything else. */
    private @Nullable Operand textOf(Choice choice) {
        Operand text = choice.isNullable() ? call.text("null") : null;
        for (int i = 0; i < choice.options().size(); i++) {
            if (!(choice.options().get(i) instanceof Token literal) || !literal.is(Type.Kind.TEXT)) {
                return null;
            }
            Operand address = call.text(literal.text());
            text = text == null ? address : call.ir().select(choice.flags().get(i), address, text);
        }
        return text;
    }

    private String pass(Operand value, String conversion) {
        passed.add(value);
        return conversion;
    }

    private void callVprintf(String format) {
        Builder ir = call.ir();
        var struct = new IrType.Struct(passed.isEmpty() ? List.of(I64) : Builder.typesOf(passed));
        Operand buffer = call.stackSlot(struct);
        for (int i = 0; i < passed.size(); i++) {
            ir.store(passed.get(i), ir.address(struct, buffer, Constant.i32(0), Constant.i32(i)));
        }
        ir.call(Callee.external("vprintf", I32, List.of(PTR, PTR)), List.of(call.text(format), buffer));
    }
}
