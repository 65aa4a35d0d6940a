package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Global;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.statics.Datum;
import dev.kiln.frontend.java.statics.Initializers;
import dev.kiln.frontend.java.statics.LiveFields;
import dev.kiln.frontend.java.statics.TableWrites;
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
import java.util.HashSet;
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
    private final Set<FieldInfo> doubtful = new HashSet<>();
    private @Nullable TableWrites tableWrites;
    private @Nullable Initializers asTheJvm;
    private @Nullable Initializers eachAlone;

    /** Whether the host may change a table that a running class gave. */
    boolean mayChange;

    Constants(Program program) {
        this.program = program;
    }

    /** Returns a static field's value, or null if it is unknown or of a type that a kernel cannot use. */
    @Nullable
    Value of(FieldInfo field, Place use) {
        if (!statics.containsKey(field)) {
            Value value = staticValue(field, use);
            statics.put(field, value == null && doubtful.add(field) ? staticValue(field, use) : value);
        }
        return checked(statics.get(field), field, use);
    }

    private @Nullable Value staticValue(FieldInfo field, Place use) {
        Type type = program.types.of(field.type);
        Object value = field.is(ClassFile.ACC_ENUM)
                ? field.owner.enumConstants().indexOf(field.name)
                : read(field, use, doubtful.contains(field));
        // A field of an interface type may still hold a record or an enum constant.
        return toValue(
                type.is(Type.Kind.NONE) && value instanceof Datum datum ? program.types.of(datum.type) : type, value);
    }

    /** Reports what may make a field's value on the host differ from the kernel's copy. */
    private <V extends Value> @Nullable V checked(@Nullable V value, FieldInfo field, Place use) {
        if (value == null || Library.contains(field.owner.type)) {
            return value;
        }
        var named = new FieldRef(field.owner.type, field.name, field.type);
        if (doubtful.contains(field)) {
            program.warn(
                    use,
                    "an initialiser that cannot be followed may change what " + named + " holds, and the kernel has"
                            + " the value without that. Keep the field in a class of its own, or pass it as a parameter");
        }
        if (field.is(ClassFile.ACC_STATIC) ? !value.is(Type.Kind.ARRAY) : !field.type.isArray()) {
            return value;
        }
        if (tableWrites == null) {
            tableWrites = new TableWrites(program.classes);
        }
        TableWrites.Write write = tableWrites.find(field, use);
        // A store in the kernel's own code is refused where it is.
        if (write == null || write.place().method().equals(use.method())) {
            return value;
        }
        if (write.plain()) {
            program.report(use, Refusals.writtenTable(named, write.place()));
        } else {
            mayChange |= program.classes.liveLoader() != null;
            program.warn(
                    use,
                    write.place() + " may write to the table in " + named + " after its class is initialised, and a"
                            + " kernel keeps the copy that it was compiled with. Ask the device for the kernel again"
                            + " after each write, or pass the table as a parameter");
        }
        return value;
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
    ArrayValue ofEachConstant(FieldInfo field, Place use) {
        if (!enumFields.containsKey(field)) {
            ArrayValue table = column(field, use);
            enumFields.put(field, table == null && doubtful.add(field) ? column(field, use) : table);
        }
        return checked(enumFields.get(field), field, use);
    }

    private @Nullable ArrayValue column(FieldInfo field, Place use) {
        List<Object> values = new ArrayList<>();
        for (FieldInfo constant : field.owner.fields.values()) {
            if (constant.is(ClassFile.ACC_ENUM)) {
                values.add(
                        read(constant, use, doubtful.contains(field)) instanceof Datum datum
                                ? datum.fields.getOrDefault(field.name, Datum.UNKNOWN)
                                : Datum.UNKNOWN);
            }
        }
        return table(program.types.of(field.type), values.toArray());
    }

    /** The running class knows best. Where there is none, or it is closed or unfinished, its initialiser is followed. */
    private Object read(FieldInfo field, Place use, boolean alone) {
        ClassLoader loader = program.classes.liveLoader();
        Object live =
                loader == null || Library.contains(field.owner.type) ? Datum.UNKNOWN : liveFields.read(loader, field);
        if (!live.equals(Datum.UNKNOWN) && !live.equals(Datum.initial(field.type))) {
            return live;
        }
        if (!live.equals(Datum.UNKNOWN) && !LiveFields.isInitializing(field.owner)) {
            return live;
        }
        if (asTheJvm == null || eachAlone == null) {
            asTheJvm = new Initializers(program.classes, true);
            eachAlone = new Initializers(program.classes, false);
        }
        if (alone || Library.contains(field.owner.type)) {
            return eachAlone.get(field);
        }
        asTheJvm.enter(use);
        return asTheJvm.get(field);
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
        program.spend((long) values.length * Math.max(1, element.parts.size()));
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
