package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Global;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.statics.DataValues;
import dev.kiln.frontend.java.statics.StaticData;
import dev.kiln.frontend.java.statics.TableWrites;
import dev.kiln.frontend.java.statics.Unfit;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code static final} fields and of enum constants' fields in one module, and the warnings that go with
 * them. A method that returns such a value throws {@link Unfit} if a kernel cannot have it.
 */
final class Constants implements DataValues.Memory {
    private final Program program;
    private final StaticData data;
    private final DataValues values;

    /** Each a {@link Value} or an {@link Unfit}, by a static field and any field of the object in it. */
    private final Map<List<FieldInfo>, Object> outcomes = new HashMap<>();

    private final Map<FieldInfo, @Nullable ArrayValue> enumFields = new HashMap<>();
    private final Map<ClassInfo, @Nullable ArrayValue> enumValues = new HashMap<>();

    /** The fields whose value is known only if some initialisers are left out. */
    private final Set<FieldInfo> doubtful = new HashSet<>();

    private @Nullable TableWrites tableWrites;

    /** Whether the host may change a table that a running class gave. */
    boolean mayChange;

    Constants(Program program) {
        this.program = program;
        data = new StaticData(program.classes);
        values = new DataValues(program.classes, program.types, this);
    }

    Value of(FieldInfo field, Place use) {
        if (field.is(ClassFile.ACC_ENUM)) {
            return Scalar.of(field.owner.enumConstants().indexOf(field.name)).as(program.types.of(field.type));
        }
        return checked(valueOf(List.of(field), use), field, use);
    }

    /** Returns what an instance field holds in one constant of an enum. */
    Value ofConstant(ClassInfo enumeration, int ordinal, FieldInfo field, Place use) {
        return checked(valueOf(List.of(constant(enumeration, ordinal), field), use), field, use);
    }

    private static FieldInfo constant(ClassInfo enumeration, int ordinal) {
        return Objects.requireNonNull(
                enumeration.fields.get(enumeration.enumConstants().get(ordinal)));
    }

    private Value valueOf(List<FieldInfo> path, Place use) {
        Object outcome = outcomes.get(path);
        if (outcome == null) {
            outcome = attempt(path, use, false);
            if (outcome instanceof Unfit unfit
                    && unfit.holds == null
                    && attempt(path, use, true) instanceof Value alone) {
                doubtful.add(path.getLast());
                outcome = alone;
            }
            outcomes.put(path, outcome);
        }
        if (outcome instanceof Unfit unfit) {
            throw unfit;
        }
        return (Value) outcome;
    }

    private Object attempt(List<FieldInfo> path, Place use, boolean alone) {
        FieldInfo last = path.getLast();
        try {
            return values.of(last.type, data.read(path.getFirst(), path.size() > 1 ? last : null, use, alone));
        } catch (Unfit unfit) {
            return unfit;
        }
    }

    /** Returns an enum's {@code values()}, or null if the class is no enum. */
    @Nullable
    ArrayValue valuesOf(ClassDesc type) {
        ClassInfo info = program.classes.find(type);
        if (info == null || !info.isEnum()) {
            return null;
        }
        if (!enumValues.containsKey(info)) {
            List<Object> ordinals = new ArrayList<>();
            for (int left = info.enumConstants().size(); left > 0; left--) {
                ordinals.add(ordinals.size());
            }
            enumValues.put(info, values.table(type, ordinals));
        }
        return enumValues.get(info);
    }

    /** Returns a table of what an enum's instance field holds for each ordinal, or null if no table can hold that. */
    @Nullable
    ArrayValue ofEachConstant(FieldInfo field, Place use) {
        if (!enumFields.containsKey(field)) {
            List<Object> column = new ArrayList<>();
            for (FieldInfo constant : field.owner.fields.values()) {
                if (constant.is(ClassFile.ACC_ENUM)) {
                    column.add(valueOf(List.of(constant, field), use));
                }
            }
            enumFields.put(field, values.table(field.type, column));
        }
        ArrayValue table = enumFields.get(field);
        if (table != null) {
            check(table.type().element(), field, use);
        }
        return table;
    }

    private Value checked(Value value, FieldInfo field, Place use) {
        check(value.type(), field, use);
        return value;
    }

    /** Reports what may make a field's value on the host differ from the kernel's copy. */
    private void check(Type type, FieldInfo field, Place use) {
        if (Library.contains(field.owner.type)) {
            return;
        }
        var named = new FieldRef(field.owner.type, field.name, field.type);
        if (doubtful.contains(field)) {
            program.warn(use, Refusals.doubtfulConstant(named));
        }
        if (!holdsArray(type)) {
            return;
        }
        if (tableWrites == null) {
            tableWrites = new TableWrites(program.classes);
        }
        TableWrites.Write write = tableWrites.find(field, use);
        // A store in the kernel's own code is refused where it is.
        if (write == null || write.place().method().equals(use.method())) {
            return;
        }
        if (write.plain()) {
            program.report(use, Refusals.writtenTable(named, write.place()));
        } else {
            mayChange |= program.classes.liveLoader() != null;
            program.warn(use, Refusals.maybeWrittenTable(named, write.place()));
        }
    }

    private static boolean holdsArray(Type type) {
        boolean holds = type.symbol.isArray();
        for (Type member : type.members) {
            holds = holds || holdsArray(member);
        }
        return holds;
    }

    @Override
    public Global table(IrType element, List<Operand> elements) {
        Global table = program.module.table(element, elements);
        program.checkSize();
        return table;
    }

    @Override
    public void spend(long work) {
        program.spend(work);
    }
}
