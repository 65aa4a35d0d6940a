package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Op;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JDK methods that the {@link Interpreter} knows: those that touch nothing but their arguments. */
final class PureCalls {
    private PureCalls() {}

    /** Returns the result, or null if the method is not one of these or an argument is unknown. */
    static @Nullable Object call(Op op, List<Object> arguments, Initializers world) {
        if (op.name.equals("desiredAssertionStatus") && op.owner.equals("java/lang/Class")) {
            return 0;
        }
        if (arguments.isEmpty()) {
            return null;
        }
        Object first = arguments.getFirst();
        if (first instanceof Datum datum && (Classes.isJdk(op.owner) || op.name.equals("ordinal"))) {
            world.spend(datum.elements.length);
            return datum.isArray() ? onArray(op, datum, arguments) : onObject(op, datum, arguments);
        }
        if (first instanceof String text && op.owner.equals("java/lang/String")) {
            return onString(op, text, arguments);
        }
        return op.isArithmetic() ? arithmetic(op, arguments) : null;
    }

    private static @Nullable Object onObject(Op op, Datum object, List<Object> arguments) {
        if (op.name.equals("<init>") && op.owner.equals("java/lang/Enum")) {
            object.fields.put(Datum.ORDINAL, arguments.get(2));
            object.immutable = true;
            return Datum.UNKNOWN;
        }
        if (op.name.equals("<init>") && arguments.size() == 1) {
            object.immutable = op.owner.equals("java/lang/Record");
            return Datum.UNKNOWN;
        }
        return op.name.equals("ordinal") && arguments.size() == 1 ? object.fields.get(Datum.ORDINAL) : null;
    }

    private static @Nullable Object onArray(Op op, Datum array, List<Object> arguments) {
        Object[] elements = array.elements;
        if (array.isSpoiled()) {
            return null;
        }
        return switch (op.owner.startsWith("[") ? op.name : op.member()) {
            case "clone" -> {
                var copy = new Datum(array.descriptor, elements.length);
                System.arraycopy(elements, 0, copy.elements, 0, elements.length);
                yield copy;
            }
            case "Arrays.fill" -> {
                boolean whole = arguments.size() == 2;
                int from = whole ? 0 : (Integer) arguments.get(1);
                Arrays.fill(elements, from, whole ? elements.length : (Integer) arguments.get(2), arguments.getLast());
                yield Datum.UNKNOWN;
            }
            case "System.arraycopy" -> {
                Object[] to = ((Datum) arguments.get(2)).elements;
                System.arraycopy(elements, (Integer) arguments.get(1), to, (Integer) arguments.get(3), (Integer)
                        arguments.get(4));
                yield Datum.UNKNOWN;
            }
            default -> null;
        };
    }

    private static @Nullable Object onString(Op op, String text, List<Object> arguments) {
        return switch (op.name) {
            case "length" -> text.length();
            case "charAt" -> (int) text.charAt((Integer) arguments.get(1));
            case "toCharArray" -> {
                var letters = new Datum("[C", text.length());
                Arrays.setAll(letters.elements, i -> (int) text.charAt(i));
                yield letters;
            }
            default -> null;
        };
    }

    private static @Nullable Object arithmetic(Op op, List<Object> arguments) {
        Class<?>[] types =
                MethodType.fromMethodDescriptorString(op.descriptor, null).parameterArray();
        Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            if (types.length != values.length || !(arguments.get(i) instanceof Number number)) {
                return null;
            }
            values[i] = switch (types[i].descriptorString()) {
                case "Z" -> Boolean.valueOf(number.intValue() != 0);
                case "B" -> Byte.valueOf(number.byteValue());
                case "S" -> Short.valueOf(number.shortValue());
                case "C" -> Character.valueOf((char) number.intValue());
                default -> number;
            };
        }
        try {
            return Datum.number(Class.forName(ClassInfo.display(op.owner))
                    .getMethod(op.name, types)
                    .invoke(null, values));
        } catch (ReflectiveOperationException itThrows) {
            return null;
        }
    }
}
