package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.statics.Datum;
import dev.kiln.frontend.java.statics.Initializers;
import dev.kiln.frontend.java.statics.LiveFields;
import java.lang.classfile.ClassFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Gives {@code static final} fields their values in IR: numbers, records, enum constants and tables of them. */
final class Constants {
    private final Program program;
    private final Map<String, @Nullable Value> known = new HashMap<>();
    private final Map<Datum, @Nullable Value> tables = new HashMap<>();
    private final LiveFields liveFields = new LiveFields();
    private @Nullable Initializers initializers;

    Constants(Program program) {
        this.program = program;
    }

    /** Returns a static field's value, or null if it is unknown or of a type that a kernel cannot use. */
    @Nullable
    Value of(ClassInfo.Field field) {
        String key = field.owner().name + "." + field.name();
        if (!known.containsKey(key)) {
            Type type = program.types.of(field.descriptor());
            Object value =
                    field.is(ClassFile.ACC_ENUM) ? field.owner().enumConstants().indexOf(field.name()) : read(field);
            // A field of an interface type may still hold a record or an enum constant.
            boolean byValue = type.kind == Type.Kind.REFUSED && value instanceof Datum;
            known.put(key, toValue(byValue ? program.types.of(((Datum) value).descriptor) : type, value));
        }
        return known.get(key);
    }

    /** Returns an enum's {@code values()}, or null if the class is no enum. */
    @Nullable
    Value valuesOf(String className) {
        ClassInfo type = program.classes.find(className);
        if (type == null || !type.isEnum()) {
            return null;
        }
        String key = className + ".values()";
        if (!known.containsKey(key)) {
            Object[] ordinals = new Object[type.enumConstants().size()];
            for (int i = 0; i < ordinals.length; i++) {
                ordinals[i] = i;
            }
            known.put(key, table(program.types.ofClass(className), ordinals));
        }
        return known.get(key);
    }

    /** Returns a table of what an enum's instance field holds for each ordinal. */
    @Nullable
    Value ofEachConstant(ClassInfo.Field field) {
        String key = field.owner().name + "." + field.name();
        if (!known.containsKey(key)) {
            List<Object> values = new ArrayList<>();
            for (ClassInfo.Field constant : field.owner().fields.values()) {
                if (constant.is(ClassFile.ACC_ENUM)) {
                    values.add(
                            read(constant) instanceof Datum datum
                                    ? datum.fields.getOrDefault(field.name(), Datum.UNKNOWN)
                                    : Datum.UNKNOWN);
                }
            }
            known.put(key, table(program.types.of(field.descriptor()), values.toArray()));
        }
        return known.get(key);
    }

    /** The running class knows best. Where there is none, or it is closed or unfinished, its initialiser is followed. */
    private Object read(ClassInfo.Field field) {
        ClassLoader loader = program.classes.liveLoader();
        Object live = loader == null || Classes.isLibrary(field.owner().name)
                ? Datum.UNKNOWN
                : liveFields.read(loader, field);
        if (!live.equals(Datum.UNKNOWN) && !live.equals(Datum.initial(field.descriptor()))) {
            return live;
        }
        if (initializers == null) {
            initializers = new Initializers(program.classes);
        }
        return live.equals(Datum.UNKNOWN) || LiveFields.isInitializing(field.owner()) ? initializers.get(field) : live;
    }

    private @Nullable Value toValue(Type type, Object value) {
        if (value instanceof Number number) {
            boolean scalar = type.isPrimitive() || type.kind == Type.Kind.BOX || type.kind == Type.Kind.ENUM;
            return scalar
                    ? Value.of(
                            type,
                            Value.constant(Folding.convert(number, type.scalar()))
                                    .operand())
                    : null;
        }
        if (!(value instanceof Datum datum) || datum.isSpoiled()) {
            return null;
        }
        if (type.kind == Type.Kind.ARRAY) {
            if (!tables.containsKey(datum)) {
                tables.put(datum, table(type.element(), datum.elements));
            }
            return tables.get(datum);
        }
        if (type.kind != Type.Kind.RECORD) {
            return type.kind == Type.Kind.ENUM
                    ? toValue(type, datum.fields.getOrDefault(Datum.ORDINAL, Datum.UNKNOWN))
                    : null;
        }
        List<String> parts = new ArrayList<>();
        List<String> names = program.types.fieldNames(type);
        for (int i = 0; i < names.size(); i++) {
            Value field = toValue(type.members.get(i), datum.fields.getOrDefault(names.get(i), Datum.UNKNOWN));
            if (field == null) {
                return null;
            }
            parts.addAll(field.parts);
        }
        return Value.of(type, parts);
    }

    private @Nullable Value table(Type element, Object[] values) {
        String stored = element.stored();
        var text = new StringJoiner(", ", "[" + values.length + " x " + stored + "] [", "]");
        program.spend(values.length * Math.max(1, element.parts.size()));
        for (Object value : values) {
            Value converted = toValue(element, value);
            if (converted == null) {
                return null;
            }
            text.add(
                    stored + " " + (element.isPrimitive() ? converted.operand() : Type.struct(converted.typedParts())));
        }
        List<String> parts = List.of(program.table(text.toString()), String.valueOf(values.length));
        return new Value(Type.array(element), parts, Set.of(Value.TABLE));
    }
}
