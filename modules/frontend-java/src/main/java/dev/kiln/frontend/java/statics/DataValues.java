package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Global;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.linkage.JdkMethods;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns what {@link StaticData} found into a kernel's values. An array becomes a table in memory if its elements are
 * alike, and anything else dissolves. Its methods throw {@link Unfit}.
 */
public final class DataValues {
    /** Where tables go. */
    public interface Memory {
        Global table(IrType element, List<Operand> elements);

        /** Counts work. */
        void spend(long work);
    }

    private final Classes classes;
    private final Types types;
    private final Memory memory;
    private final Map<Datum, Value> values = new HashMap<>();
    private final Set<Datum> open = new HashSet<>();

    public DataValues(Classes classes, Types types, Memory memory) {
        this.classes = classes;
        this.types = types;
        this.memory = memory;
    }

    /** Returns the value of a field or an element that is declared with a type. */
    public Value of(ClassDesc declared, Object content) {
        if (content instanceof Number number) {
            Type type = types.of(declared);
            if (!type.isNumber()) {
                throw Unfit.unknown();
            }
            return Scalar.of(Folding.convert(number, type.primitive)).as(type.computed());
        }
        return of(content);
    }

    private Value of(Object content) {
        if (content instanceof Datum datum) {
            return of(datum);
        }
        if (content instanceof Value value) {
            return value;
        }
        if (content instanceof Number number) {
            return Scalar.of(number);
        }
        if (content instanceof String text) {
            return Value.text(text);
        }
        if (!content.equals(Datum.NULL)) {
            throw Unfit.unknown();
        }
        return Value.NULL;
    }

    private Value of(Datum datum) {
        Value value = values.get(datum);
        if (value == null) {
            if (!open.add(datum)) {
                throw new Unfit("an object that holds itself, which cannot dissolve into its fields");
            }
            try {
                if (open.size() > Type.MAX_DEPTH) {
                    throw Unfit.tooLarge();
                }
                value = convert(datum);
            } finally {
                open.remove(datum);
            }
            values.put(datum, value);
        }
        return value;
    }

    private Value convert(Datum datum) {
        if (datum.code != null || datum.isList()) {
            List<Value> parts = new ArrayList<>();
            for (Object part : datum.elements) {
                parts.add(of(part));
            }
            return datum.code != null ? Aggregate.lambda(datum.code, limited(parts)) : Aggregate.listOf(limited(parts));
        }
        if (datum.type.isArray()) {
            return array(datum);
        }
        if (datum.isBox()) {
            return of(datum.type, datum.elements[0]);
        }
        ClassInfo info = classes.find(datum.type);
        if (info == null) {
            throw new Unfit("an object of " + Names.display(datum.type) + ", whose class file cannot be found");
        }
        if (datum.ordinal >= 0) {
            // A constant with a body has a class of its own.
            return of(info.isEnum() ? info.type : info.superclass, datum.ordinal);
        }
        requireConstant(info);
        List<Value> fields = new ArrayList<>();
        for (FieldInfo field : types.fields(datum.type)) {
            boolean cache = Library.isReflectionCache(field.owner.type, field.name);
            fields.add(cache ? Value.NULL : of(field.type, datum.fields.getOrDefault(field, Datum.UNKNOWN)));
        }
        return Aggregate.of(datum.type, limited(fields)).withIdentity(values.size());
    }

    private void requireConstant(ClassInfo info) {
        String object = "an object of " + Names.display(info.type);
        ClassDesc base = info.type;
        for (ClassInfo owner : Library.isJdk(base) ? List.<ClassInfo>of() : classes.lineage(base)) {
            base = owner.isInterface ? base : owner.superclass;
        }
        if (!base.equals(Library.RECORD) && !JdkMethods.isOpen(base)) {
            throw new Unfit(object + (base.equals(info.type) ? "" : ", a subclass of " + Names.display(base))
                    + ", which is a class that a kernel cannot use");
        }
        if (classes.inherits(info.type, Library.gpu("View"))) {
            throw new Unfit("a view, whose memory is no constant");
        }
        for (FieldInfo field : types.fields(info.type)) {
            if (!field.is(ClassFile.ACC_FINAL) && !Library.isReflectionCache(field.owner.type, field.name)) {
                throw new Unfit(object + ", whose field " + field.name + " is not final, so the host may change it");
            }
        }
    }

    private Value array(Datum array) {
        if (array.spoiled) {
            throw Unfit.unknown();
        }
        ClassDesc component = array.type.componentType();
        ArrayValue table = table(component, Arrays.asList(array.elements));
        if (table != null) {
            return table;
        }
        List<Value> elements = new ArrayList<>();
        for (Object element : array.elements) {
            elements.add(of(component, element));
        }
        return Aggregate.list(array.type, limited(elements)).withIdentity(values.size());
    }

    private static List<Value> limited(List<Value> parts) {
        long size = 1;
        for (Value part : parts) {
            size += part.type().size;
            if (size > Type.MAX_SIZE || part.type().depth >= Type.MAX_DEPTH) {
                throw Unfit.tooLarge();
            }
        }
        return parts;
    }

    /** Returns a new table, or null if memory cannot hold the elements. They may be values already. */
    public @Nullable ArrayValue table(ClassDesc component, List<Object> contents) {
        Type element = types.of(component);
        if (element.is(Type.Kind.NONE)) {
            return null;
        }
        memory.spend((long) contents.size() * Math.max(1, element.parts.size()));
        Storage storage = Storage.inArray(element);
        List<Operand> elements = new ArrayList<>();
        for (Object content : contents) {
            Value value = of(component, content);
            if (!fits(value, element)) {
                return null;
            }
            elements.add(storage.constant(value));
        }
        if (elements.isEmpty()) {
            // Two variables of no size may have one address, and == compares addresses.
            elements.add(new Operand.Zero(storage.form()));
        }
        Global table = memory.table(storage.form(), elements);
        return new ArrayValue(Type.array(element), table, Constant.i32(contents.size()), Set.of(Origin.TABLE));
    }

    /** Memory has no form for null. */
    private static boolean fits(Value value, Type type) {
        boolean fits = value.is(type.kind);
        for (int i = 0; fits && i < value.children().size(); i++) {
            fits = fits(value.children().get(i), type.members.get(i));
        }
        return fits;
    }
}
