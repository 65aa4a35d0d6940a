package dev.kiln.frontend.java.statics;

import static java.lang.constant.ConstantDescs.*;

import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Primitives;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JDK methods that the {@link Interpreter} knows: those that touch nothing but their arguments. */
final class PureCalls {
    private PureCalls() {}

    /** Returns the result, or null if the method is not one of these or an argument is unknown. */
    static @Nullable Object call(MethodRef method, List<Object> arguments, Initializers world) {
        if (method.is(CD_Class, "desiredAssertionStatus")) {
            return 0;
        }
        if (method.is(CD_List, "of")) {
            boolean spread = method.type().parameterList().contains(CD_Object.arrayType());
            if (!spread) {
                return Datum.list(arguments);
            }
            return arguments.getFirst() instanceof Datum array && !array.spoiled
                    ? Datum.list(List.of(array.elements))
                    : null;
        }
        if (arguments.isEmpty()) {
            return null;
        }
        Object first = arguments.getFirst();
        if (first instanceof Datum datum
                && (Library.isJdk(method.owner()) || method.name().equals("ordinal"))) {
            world.spend(datum.elements.length);
            return datum.type.isArray() ? onArray(method, datum, arguments) : onObject(method, datum, arguments);
        }
        if (first instanceof String text && method.owner().equals(CD_String)) {
            return onString(method, text, arguments);
        }
        TypeKind boxed = method.name().equals("valueOf") ? Primitives.boxedBy(method.owner()) : null;
        if (boxed != null && first instanceof Number number && arguments.size() == 1) {
            return Datum.box(boxed, number);
        }
        return method.isArithmetic() ? arithmetic(method, arguments) : null;
    }

    private static @Nullable Object onObject(MethodRef method, Datum object, List<Object> arguments) {
        if (method.is(CD_Enum, INIT_NAME)) {
            object.ordinal = (Integer) arguments.get(2);
            return Datum.UNKNOWN;
        }
        if (arguments.size() > 1) {
            return null;
        }
        if (method.isConstructor()
                ? !Invocations.isFollowed(method.owner())
                : method.name().equals("getClass")) {
            return Datum.UNKNOWN;
        }
        if (object.isBox() && method.name().endsWith("Value")) {
            return Folding.convert(
                    (Number) object.elements[0], TypeKind.from(method.type().returnType()));
        }
        return method.name().equals("ordinal") && object.ordinal >= 0 ? object.ordinal : null;
    }

    private static @Nullable Object onArray(MethodRef method, Datum array, List<Object> arguments) {
        Object[] elements = array.elements;
        if (array.spoiled) {
            return null;
        }
        if (method.name().equals("clone")) {
            var copy = new Datum(array.type, elements.length);
            System.arraycopy(elements, 0, copy.elements, 0, elements.length);
            return copy;
        }
        if (method.is(Library.ARRAYS, "fill")) {
            boolean whole = arguments.size() == 2;
            int from = whole ? 0 : (Integer) arguments.get(1);
            Arrays.fill(elements, from, whole ? elements.length : (Integer) arguments.get(2), arguments.getLast());
            return Datum.UNKNOWN;
        }
        if (method.is(Library.SYSTEM, "arraycopy")) {
            var destination = (Datum) arguments.get(2);
            if (destination.spoiled) {
                return null;
            }
            Object[] to = destination.elements;
            int count = (Integer) arguments.get(4);
            System.arraycopy(elements, (Integer) arguments.get(1), to, (Integer) arguments.get(3), count);
            return Datum.UNKNOWN;
        }
        return null;
    }

    private static @Nullable Object onString(MethodRef method, String text, List<Object> arguments) {
        return switch (method.name()) {
            case "length" -> text.length();
            case "charAt" -> (int) text.charAt((Integer) arguments.get(1));
            case "toCharArray" -> {
                var letters = new Datum(CD_char.arrayType(), text.length());
                Arrays.setAll(letters.elements, i -> (int) text.charAt(i));
                yield letters;
            }
            default -> null;
        };
    }

    private static @Nullable Object arithmetic(MethodRef method, List<Object> arguments) {
        Class<?>[] types = MethodType.fromMethodDescriptorString(method.type().descriptorString(), null)
                .parameterArray();
        Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            if (types.length != values.length || !(arguments.get(i) instanceof Number number)) {
                return null;
            }
            values[i] = switch (TypeKind.from(types[i])) {
                case BOOLEAN -> Boolean.valueOf(number.intValue() != 0);
                case BYTE -> Byte.valueOf(number.byteValue());
                case SHORT -> Short.valueOf(number.shortValue());
                case CHAR -> Character.valueOf((char) number.intValue());
                default -> number;
            };
        }
        try {
            return Datum.number(Class.forName(Names.display(method.owner()))
                    .getMethod(method.name(), types)
                    .invoke(null, values));
        } catch (ReflectiveOperationException itThrows) {
            return null;
        }
    }
}
