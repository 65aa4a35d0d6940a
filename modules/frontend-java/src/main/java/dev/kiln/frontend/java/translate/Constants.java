package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Global;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.statics.Datum;
import dev.kiln.frontend.java.statics.Initializers;
import dev.kiln.frontend.java.statics.LiveFields;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives {@code static final} fields their values in IR: numbers, records, enum constants and tables of them. */
final class Constants {
    private final Program program;
    private final Map<FieldInfo, @Nullable Value> statics = new HashMap<>();
    private final Map<FieldInfo, @Nullable ArrayValue> enumFields = new HashMap<>();
    private final Map<ClassInfo, @Nullable ArrayValue> enumValues = new HashMap<>();
    private final Map<Datum, @Nullable ArrayValue> tables = new HashMap<>();
    private final LiveFields liveFields = new LiveFields();
    private @Nullable Initializers initializers;

    Constants(Program program) {
        this.program = program;
    }

    /** Returns a static field's value, or null if it is unknown or of a type that a kernel cannot use. */
    @Nullable
    Value of(FieldInfo field) {
        if (!statics.containsKey(field)) {
            Type type = program.types.of(field.type);
            Object value =
                    field.is(ClassFile.ACC_ENUM) ? field.owner.enumConstants().indexOf(field.name) : read(field);
            // A field of an interface type may still hold a record or an enum constant.
            statics.put(
                    field,
                    toValue(
                            type.is(Type.Kind.NONE) && value instanceof Datum datum
                                    ? program.types.of(datum.type)
                                    : type,
                            value));
        }
        return statics.get(field);
    }

    /** Returns an enum's {@code values()}, or null if the class is no enum. */
    @Nullable
    ArrayValue valuesOf(ClassDesc type) {
        ClassInfo info = program.classes.find(type);
        if (info == null || !info.isEnum()) {
            return null;
        }
        if (!enumValues.containsKey(info)) {
            Object[] ordinals = new Object[info.enumConstants().size()];
            for (int i = 0; i < ordinals.length; i++) {
                ordinals[i] = i;
            }
            enumValues.put(info, table(program.types.of(type), ordinals));
        }
        return enumValues.get(info);
    }

    /** Returns a table of what an enum's instance field holds for each ordinal. */
    @Nullable
    ArrayValue ofEachConstant(FieldInfo field) {
        if (!enumFields.containsKey(field)) {
            List<Object> values = new ArrayList<>();
            for (FieldInfo constant : field.owner.fields.values()) {
                if (constant.is(ClassFile.ACC_ENUM)) {
                    values.add(
                            read(constant) instanceof Datum datum
                                    ? datum.fields.getOrDefault(field.name, Datum.UNKNOWN)
                                    : Datum.UNKNOWN);
                }
            }
            enumFields.put(field, table(program.types.of(field.type), values.toArray()));
        }
        return enumFields.get(field);
    }

    /** The running class knows best. Where there is none, or it is closed or unfinished, its initialiser is followed. */
    private Object read(FieldInfo field) {
        ClassLoader loader = program.classes.liveLoader();
        Object live =
                loader == null || Library.contains(field.owner.type) ? Datum.UNKNOWN : liveFields.read(loader, field);
        if (!live.equals(Datum.UNKNOWN) && !live.equals(Datum.initial(field.type))) {
            return live;
        }
        if (initializers == null) {
            initializers = new Initializers(program.classes);
        }
        return live.equals(Datum.UNKNOWN) || LiveFields.isInitializing(field.owner) ? initializers.get(field) : live;
    }

    private @Nullable Value toValue(Type type, Object value) {
        if (value instanceof Number number) {
            return type.isNumber()
                    ? Scalar.of(Folding.convert(number, type.primitive)).as(type.computed())
                    : null;
        }
        if (!(value instanceof Datum datum) || datum.isSpoiled()) {
            return null;
        }
        return switch (type.kind) {
            case ARRAY -> {
                if (!tables.containsKey(datum)) {
                    tables.put(datum, table(type.element(), datum.elements));
                }
                yield tables.get(datum);
            }
            case ENUM -> toValue(type, datum.fields.getOrDefault(Datum.ORDINAL, Datum.UNKNOWN));
            case RECORD -> record(type, datum);
            default -> null;
        };
    }

    private @Nullable Value record(Type type, Datum datum) {
        List<Value> fields = new ArrayList<>();
        for (String name : program.types.fieldNames(type)) {
            Value field = toValue(type.members.get(fields.size()), datum.fields.getOrDefault(name, Datum.UNKNOWN));
            if (field == null) {
                return null;
            }
            fields.add(field);
        }
        return new Aggregate(type, fields);
    }

    private @Nullable ArrayValue table(Type element, Object[] values) {
        if (element.is(Type.Kind.NONE)) {
            return null;
        }
        program.spend(values.length * Math.max(1, element.parts.size()));
        Storage storage = program.storage(element);
        List<Operand> elements = new ArrayList<>();
        for (Object value : values) {
            Value converted = toValue(element, value);
            if (converted == null) {
                return null;
            }
            elements.add(storage.constant(converted));
        }
        Global table = program.module.table(storage.form(), elements);
        program.checkSize();
        return new ArrayValue(Type.array(element), table, Constant.i32(values.length), Set.of(Origin.TABLE));
    }
}
