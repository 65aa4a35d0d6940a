package dev.kiln.runtime.launch;

import dev.kiln.runtime.memory.Bytes;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.target.ElementType;
import dev.kiln.target.Parameter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Packs a record as a C struct of its scalars, in order. */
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

    private static final class Field {
        final ElementType type;
        final long bits;
        int nestedAlignment;

        Field(ElementType type, long bits) {
            this.type = type;
            this.bits = bits;
            nestedAlignment = type.size();
        }

        int offsetAfter(int end, boolean nested) {
            int alignment = nested ? nestedAlignment : type.size();
            return Math.ceilDiv(end, alignment) * alignment;
        }
    }

    private Records() {}

    /** Returns the bytes of a parameter's size, or null if the record's fields are not the parameter's. */
    static byte @Nullable [] pack(Record record, Parameter parameter) {
        List<Field> fields = new ArrayList<>();
        flatten(record, fields);
        List<ElementType> wanted = parameter.fields();
        if (wanted.isEmpty()) {
            return packUntyped(record, fields, parameter);
        }
        boolean same = wanted.size() == fields.size();
        for (int i = 0; same && i < fields.size(); i++) {
            same = Scalars.fills(fields.get(i).type, wanted.get(i));
        }
        return same ? layOut(fields, parameter, false) : null;
    }

    /** A Java kernel flattens a nested record and C pads it, and a bare size may not tell which the code expects. */
    private static byte @Nullable [] packUntyped(Record record, List<Field> fields, Parameter parameter) {
        byte[] flat = layOut(fields, parameter, false);
        byte[] nested = layOut(fields, parameter, true);
        if (flat != null && nested != null && !haveOneLayout(fields)) {
            throw new IllegalArgumentException(describe(record) + ", fits " + parameter
                    + " both flattened and as nested C structs, with its fields in different places."
                    + " Pass a byte[], or a flat record with fields for the padding");
        }
        return flat != null ? flat : nested;
    }

    private static boolean haveOneLayout(List<Field> fields) {
        int end = 0;
        for (Field field : fields) {
            if (field.offsetAfter(end, true) != field.offsetAfter(end, false)) {
                return false;
            }
            end = field.offsetAfter(end, false) + field.type.size();
        }
        return true;
    }

    private static byte @Nullable [] layOut(List<Field> fields, Parameter parameter, boolean nested) {
        byte[] bytes = new byte[parameter.size()];
        int end = 0;
        for (Field field : fields) {
            int at = field.offsetAfter(end, nested);
            end = at + field.type.size();
            if (end > bytes.length) {
                return null;
            }
            Bytes.put(bytes, at, field.type.size(), field.bits);
        }
        return bytes.length - end < Math.max(parameter.alignment(), widest(fields)) ? bytes : null;
    }

    static String describe(Record record) {
        List<Field> fields = new ArrayList<>();
        flatten(record, fields);
        var text = new StringJoiner(", ", "a " + record.getClass().getSimpleName() + ", which is struct<", ">");
        for (Field field : fields) {
            text.add(field.type.toString());
        }
        return text.toString();
    }

    private static int widest(List<Field> fields) {
        int widest = 1;
        for (Field field : fields) {
            widest = Math.max(widest, field.type.size());
        }
        return widest;
    }

    /** Adds the record's scalars, and returns its alignment as a C struct. */
    private static int flatten(Record record, List<Field> fields) {
        int first = fields.size();
        int padding = 1;
        for (Method accessor : ACCESSORS.get(record.getClass())) {
            Object value;
            try {
                value = accessor.invoke(record);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("cannot read " + name(accessor) + ": " + e.getCause(), e);
            }
            int next = fields.size();
            int alignment = 1;
            ElementType type = value == null ? null : Scalars.typeOf(value);
            if (value instanceof Record nested) {
                alignment = flatten(nested, fields);
            } else if (value != null && type != null) {
                fields.add(new Field(type, Scalars.bitsOf(value)));
            } else {
                throw new IllegalArgumentException(name(accessor) + " is " + (value == null ? "null" : "not a value")
                        + ". A record that is passed to a kernel holds only primitives, enums and such records");
            }
            if (next < fields.size()) {
                // A nested struct both starts and ends at its own alignment.
                Field field = fields.get(next);
                field.nestedAlignment = Math.max(field.nestedAlignment, Math.max(alignment, padding));
                padding = alignment;
            }
        }
        return widest(fields.subList(first, fields.size()));
    }

    private static String name(Method accessor) {
        return accessor.getDeclaringClass().getSimpleName() + "." + accessor.getName();
    }
}
