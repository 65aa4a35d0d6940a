package dev.kiln.runtime.launch;

import dev.kiln.runtime.memory.Bytes;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.Parameter;
import dev.kiln.target.internal.LiveClass;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Packs a record's scalars, in order, where a parameter's layout has them. */
final class Records {
    private static final ClassValue<List<Method>> ACCESSORS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            List<Method> accessors = new ArrayList<>();
            for (RecordComponent component : type.getRecordComponents()) {
                Method accessor = component.getAccessor();
                if (!accessor.trySetAccessible()) {
                    throw new IllegalArgumentException("cannot read the record " + type.getName()
                            + ". Make it public in an exported package, or add 'opens " + type.getPackageName()
                            + " to dev.kiln.runtime;' to " + type.getModule() + ", or pass the struct as a byte[]");
                }
                accessors.add(accessor);
            }
            return List.copyOf(accessors);
        }
    };

    private Records() {}

    /**
     * Returns the bytes of a parameter's size, or null if the record's fields are not the parameter's.
     *
     * @param fromFields whether to pass over the accessors, which a Java kernel runs itself
     */
    static byte @Nullable [] pack(Record record, Parameter parameter, boolean fromFields) {
        List<Long> values = new ArrayList<>();
        DataLayout own = read(record, fromFields, values);
        DataLayout layout = parameter.layout().orElse(null);
        if (layout == null || !fills(own.scalars(), layout.scalars())) {
            layout = parameter.fields().isEmpty() ? bySize(record, own, parameter) : null;
        }
        if (layout == null) {
            return null;
        }
        byte[] bytes = new byte[parameter.size()];
        for (int i = 0; i < values.size(); i++) {
            Bytes.put(bytes, layout.offset(i), own.scalars().get(i).size(), values.get(i));
        }
        return bytes;
    }

    private static boolean fills(List<ElementType> given, List<ElementType> wanted) {
        boolean same = given.size() == wanted.size();
        for (int i = 0; same && i < given.size(); i++) {
            same = Scalars.fills(given.get(i), wanted.get(i));
        }
        return same;
    }

    /** A Java kernel flattens a nested record and C pads it, and a bare size may not tell which the code expects. */
    private static @Nullable DataLayout bySize(Record record, DataLayout nested, Parameter parameter) {
        DataLayout flat = nested.flattened();
        if (!fits(flat, parameter)) {
            return fits(nested, parameter) ? nested : null;
        }
        if (fits(nested, parameter)
                && IntStream.range(0, flat.scalars().size()).anyMatch(i -> flat.offset(i) != nested.offset(i))) {
            throw new IllegalArgumentException(describe(record) + ", fits " + parameter
                    + " both flattened and as nested C structs, with its fields in different places."
                    + " Pass a byte[], or a flat record with fields for the padding");
        }
        return flat;
    }

    /** Returns whether the scalars lie within a parameter, and leave no more of it than could be padding. */
    private static boolean fits(DataLayout layout, Parameter parameter) {
        int last = layout.scalars().size() - 1;
        int end =
                last < 0 ? 0 : layout.offset(last) + layout.scalars().get(last).size();
        return end <= parameter.size() && parameter.size() - end < Math.max(parameter.alignment(), layout.alignment());
    }

    static String describe(Record record) {
        return "a " + record.getClass().getSimpleName() + ", which is "
                + read(record, true, new ArrayList<>()).flattened();
    }

    /** Adds the bits of the record's scalars, and returns its layout as a C struct. */
    private static DataLayout read(Record record, boolean fromFields, List<Long> values) {
        List<DataLayout> members = new ArrayList<>();
        LiveClass live = LiveClass.of(record.getClass());
        for (int i = 0; i < live.fields.size(); i++) {
            Object value = fromFields ? live.read(record, i) : access(record, i);
            ElementType type = value == null ? null : Scalars.typeOf(value);
            if (value instanceof Record nested) {
                members.add(read(nested, fromFields, values));
            } else if (value != null && type != null) {
                members.add(DataLayout.scalar(type));
                values.add(Scalars.bitsOf(value));
            } else {
                throw new IllegalArgumentException(name(record, i) + " is " + (value == null ? "null" : "not a value")
                        + ". A record that fills a struct holds only primitives, enums and such records");
            }
        }
        return DataLayout.struct(members);
    }

    private static @Nullable Object access(Record record, int component) {
        try {
            return ACCESSORS.get(record.getClass()).get(component).invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot read " + name(record, component) + ": " + e.getCause(), e);
        }
    }

    private static String name(Record record, int component) {
        return record.getClass().getSimpleName() + "."
                + record.getClass().getRecordComponents()[component].getName();
    }
}
