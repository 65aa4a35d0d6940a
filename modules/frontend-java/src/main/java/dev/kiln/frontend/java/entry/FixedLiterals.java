package dev.kiln.frontend.java.entry;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.target.CompileException;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.ValueShape;
import dev.kiln.target.internal.ValueShape.Kind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Applies the constants that a command line gives to one argument. Each is {@code NAME=LITERAL}, where the name is a
 * parameter's, or its index, or {@code this}, and may go on to fields: {@code model.width=64}.
 */
public final class FixedLiterals {
    private final Classes classes;
    private final Types types;
    private final List<String> own = new ArrayList<>();

    FixedLiterals(Classes classes, Types types, MethodInfo method, int index) {
        this.classes = classes;
        this.types = types;
        for (String constant : classes.option(ModuleKeys.CONSTANT)) {
            if (argumentOf(constant, method) == index) {
                own.add(constant);
            }
        }
    }

    /** Refuses a constant that none of the kernels has a parameter for. */
    public static void requireUsed(List<String> constants, List<MethodInfo> kernels) {
        for (String constant : constants) {
            boolean used = false;
            for (MethodInfo kernel : kernels) {
                used |= argumentOf(constant, kernel) >= 0;
            }
            if (!used) {
                MethodInfo first = kernels.getFirst();
                throw new CompileException("the constant '" + constant
                        + "' fixes no parameter. Write NAME=VALUE or NAME.FIELD=VALUE, or give"
                        + " the index from 0 as the name. Those of " + first + " are: "
                        + String.join(", ", first.argumentNames()));
            }
        }
    }

    private static int argumentOf(String constant, MethodInfo method) {
        List<String> names = method.argumentNames();
        for (int i = 0; i < names.size() && constant.contains("="); i++) {
            String name = pathOf(constant).getFirst();
            if (name.equals(names.get(i)) || name.equals(Integer.toString(i))) {
                return i;
            }
        }
        return -1;
    }

    private static List<String> pathOf(String constant) {
        return List.of(constant.substring(0, constant.indexOf('=')).strip().split("\\.", -1));
    }

    boolean apply() {
        return !own.isEmpty();
    }

    ValueShape fix(ValueShape shape) throws UnfitArgument {
        ValueShape fixed = shape;
        for (String constant : own) {
            fixed = fix(fixed, constant, 1);
        }
        return apply() && fixed.leaves() == 0 ? new ValueShape(Kind.FIXED, List.of(), List.of(fixed)) : fixed;
    }

    private ValueShape fix(ValueShape shape, String constant, int step) throws UnfitArgument {
        List<String> path = pathOf(constant);
        if (shape.kind() == Kind.OBJECT) {
            List<String> names =
                    types.fieldNames(ClassDesc.ofDescriptor(shape.words().getFirst()));
            int field = step < path.size() ? names.indexOf(path.get(step)) : -1;
            if (field < 0) {
                throw unfit(constant, "Name a field of " + String.join(".", path.subList(0, step)) + ": " + names);
            }
            List<ValueShape> parts = new ArrayList<>(shape.parts());
            parts.set(field, fix(parts.get(field), constant, step + 1));
            return new ValueShape(Kind.OBJECT, shape.words(), parts);
        }
        if (shape.kind() != Kind.LEAF) {
            throw unfit(constant, "It is fixed already");
        }
        Type type = types.of(ClassDesc.ofDescriptor(shape.words().getFirst()));
        if (!type.isNumber() || step < path.size()) {
            throw unfit(constant, "Only a number, a boolean or an enum can be, and only a record has fields");
        }
        // A whole argument is named by its box, as it is when it comes from a running program.
        ClassDesc symbol = step == 1 && type.isPrimitive() ? Primitives.box(type.primitive) : type.symbol;
        String bits = Long.toString(parse(type, constant));
        return new ValueShape(Kind.CONSTANT, List.of(symbol.descriptorString(), bits), List.of());
    }

    private long parse(Type type, String constant) throws UnfitArgument {
        String literal = constant.substring(constant.indexOf('=') + 1).strip();
        try {
            return switch (type.primitive) {
                case BOOLEAN -> choose(List.of("false", "true"), literal, constant);
                case BYTE -> Byte.parseByte(literal);
                case SHORT -> Short.parseShort(literal);
                case CHAR -> parseChar(literal);
                case LONG -> Long.parseLong(literal);
                case FLOAT -> Float.floatToRawIntBits(Float.parseFloat(literal));
                case DOUBLE -> Double.doubleToRawLongBits(Double.parseDouble(literal));
                default ->
                    type.is(Type.Kind.ENUM)
                            ? choose(classes.enumConstants(type.symbol), literal, constant)
                            : Integer.parseInt(literal);
            };
        } catch (NumberFormatException | IndexOutOfBoundsException _) {
            throw unfit(constant, "Give a number that fits the type " + type.symbol.displayName());
        }
    }

    private static int parseChar(String literal) {
        return Objects.checkIndex(Integer.parseInt(literal), Character.MAX_VALUE + 1);
    }

    private static int choose(List<String> names, String literal, String constant) throws UnfitArgument {
        if (!names.contains(literal)) {
            throw unfit(constant, "Give one of " + names);
        }
        return names.indexOf(literal);
    }

    private static UnfitArgument unfit(String constant, String remedy) {
        return new UnfitArgument("cannot fix '" + constant + "'. " + remedy);
    }
}
