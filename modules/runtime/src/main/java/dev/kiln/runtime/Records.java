package dev.kiln.runtime;

import dev.kiln.target.ElementType;
import dev.kiln.target.Parameter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Packs a record as a C struct of its scalars, with nested records flattened in order. */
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

    /** Returns the bytes of a parameter's size, or null if the record's fields are not the parameter's. */
    static byte @Nullable [] pack(Record record, Parameter parameter) {
        List<Object> values = new ArrayList<>();
        flatten(record, values);
        List<ElementType> fields = parameter.fields();
        if (!fields.isEmpty() && fields.size() != values.size()) {
            return null;
        }
        byte[] bytes = new byte[parameter.size()];
        int end = 0;
        for (int i = 0; i < values.size(); i++) {
            ElementType type = Objects.requireNonNull(Scalars.typeOf(values.get(i)));
            int at = Math.ceilDiv(end, type.size()) * type.size();
            end = at + type.size();
            if (end > bytes.length || (!fields.isEmpty() && !Scalars.fills(type, fields.get(i)))) {
                return null;
            }
            Bytes.put(bytes, at, type.size(), Scalars.bitsOf(values.get(i)));
        }
        return bytes.length - end < Math.max(parameter.alignment(), widest(values)) ? bytes : null;
    }

    static String describe(Record record) {
        List<Object> values = new ArrayList<>();
        flatten(record, values);
        var text = new StringJoiner(", ", "a " + record.getClass().getSimpleName() + ", which is struct<", ">");
        for (Object value : values) {
            text.add(String.valueOf(Scalars.typeOf(value)));
        }
        return text.toString();
    }

    private static int widest(List<Object> values) {
        int widest = 1;
        for (Object value : values) {
            widest = Math.max(
                    widest, Objects.requireNonNull(Scalars.typeOf(value)).size());
        }
        return widest;
    }

    private static void flatten(Record record, List<Object> values) {
        for (Method accessor : ACCESSORS.get(record.getClass())) {
            String name = record.getClass().getSimpleName() + "." + accessor.getName();
            Object value;
            try {
                value = accessor.invoke(record);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("cannot read " + name + ": " + e.getCause(), e);
            }
            if (value instanceof Record nested) {
                flatten(nested, values);
            } else if (value != null && Scalars.typeOf(value) != null) {
                values.add(value);
            } else {
                throw new IllegalArgumentException(name + " is " + (value == null ? "null" : "not a value")
                        + ". A record that is passed to a kernel holds only primitives, enums and such records");
            }
        }
    }
}
