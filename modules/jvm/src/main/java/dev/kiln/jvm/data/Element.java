package dev.kiln.jvm.data;

import dev.kiln.runtime.memory.Bytes;
import dev.kiln.runtime.memory.RecordLayout;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.LiveClass;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A number, an enum or a record of such, with its form in memory. Immutable. */
public final class Element {
    private static final ClassValue<Element> KNOWN = new ClassValue<>() {
        @Override
        protected Element computeValue(Class<?> type) {
            return new Element(type, null);
        }
    };

    private final Class<?> type;
    private final Class<?> unboxed;
    private final List<Element> fields = new ArrayList<>();
    private final Object @Nullable [] constants;
    private final DataLayout layout;
    private final int scalars;

    private Element(Class<?> declared, @Nullable Object example) {
        if (example == null || declared.isPrimitive()) {
            type = declared;
        } else {
            type = example instanceof Enum<?> constant ? constant.getDeclaringClass() : example.getClass();
        }
        unboxed = MethodType.methodType(type).unwrap().returnType();
        constants = type.getEnumConstants();
        if (type.isRecord()) {
            LiveClass live = LiveClass.of(type);
            for (int i = 0; i < live.fields.size(); i++) {
                Class<?> field = live.fields.get(i).getType();
                fields.add(example == null ? of(field) : new Element(field, live.read(example, i)));
            }
            layout =
                    DataLayout.struct(fields.stream().map(field -> field.layout).toList());
        } else if (constants != null || unboxed.isPrimitive()) {
            layout = DataLayout.scalar(constants != null ? ElementType.I32 : Scalars.typeHolding(unboxed));
        } else {
            throw new IllegalArgumentException(
                    "device memory holds only primitives, enums and records of them, and not "
                            + Dissection.describe(type));
        }
        scalars = layout.scalars().size();
    }

    public static Element of(Class<?> type) {
        return KNOWN.get(type);
    }

    /** Returns that of a generic record, whose fields hold what those of an example do. */
    public static Element like(Record example) {
        return new Element(example.getClass(), example);
    }

    /** Returns whether a class's fields are declared as nothing but numbers, enums and such records. */
    public static boolean isPlain(Class<?> type) {
        return isPlain(type, 0);
    }

    private static boolean isPlain(Class<?> type, int depth) {
        return type.isRecord()
                ? depth < Dissection.MAX_DEPTH
                        && LiveClass.of(type).fields.stream().allMatch(field -> isPlain(field.getType(), depth + 1))
                : type.isPrimitive() || type.isEnum();
    }

    public Class<?> type() {
        return type;
    }

    public int size() {
        return layout.size();
    }

    /** Returns the layout of a kernel's parameter, which nests no struct. */
    DataLayout argumentLayout() {
        return type.isRecord() ? layout.flattened() : layout;
    }

    /** Returns the type of a buffer of these. */
    ElementType bufferType() {
        if (type.isRecord()) {
            return RecordLayout.of(type).type;
        }
        return type == boolean.class ? ElementType.I8 : layout.scalars().getFirst();
    }

    /** Returns, for each scalar, how many constants its enum has, or -1. */
    List<Integer> enumSizes() {
        return type.isRecord()
                ? fields.stream().flatMap(field -> field.enumSizes().stream()).toList()
                : List.of(constants == null ? -1 : constants.length);
    }

    public Object read(MemorySegment memory, long at) {
        return read(memory, at, layout, 0);
    }

    Object readArgument(MemorySegment memory, long at) {
        return read(memory, at, argumentLayout(), 0);
    }

    private Object read(MemorySegment memory, long at, DataLayout whole, int first) {
        if (scalars == 1 && fields.isEmpty()) {
            return ofBits(Bytes.get(memory, at + whole.offset(first), size()));
        }
        Object[] values = new Object[fields.size()];
        for (int i = 0, next = first; i < values.length; next += fields.get(i++).scalars) {
            values[i] = fields.get(i).read(memory, at, whole, next);
        }
        return Instances.of(type, values);
    }

    /** Returns a number or an enum constant. Memory that nothing wrote may hold any ordinal. */
    Object ofBits(long bits) {
        return constants == null ? Scalars.box(unboxed, bits) : constants[Math.floorMod(bits, constants.length)];
    }

    /** Throws if a value is null, or has a field that is. */
    public void requireStorable(@Nullable Object value) {
        write(value, Bytes.onHeap(size()), 0);
    }

    void write(@Nullable Object value, MemorySegment memory, long at) {
        write(value, memory, at, layout, 0);
    }

    private void write(@Nullable Object value, MemorySegment memory, long at, DataLayout whole, int first) {
        if (value == null) {
            throw new NullPointerException(
                    "device memory cannot hold null, which was stored as " + Dissection.describe(type));
        }
        if (scalars == 1 && fields.isEmpty()) {
            Bytes.put(memory, at + whole.offset(first), size(), Boxes.bitsOf(value));
            return;
        }
        LiveClass live = LiveClass.of(type);
        for (int i = 0, next = first; i < fields.size(); next += fields.get(i++).scalars) {
            fields.get(i).write(live.read(value, i), memory, at, whole, next);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Element that && type == that.type && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }
}
