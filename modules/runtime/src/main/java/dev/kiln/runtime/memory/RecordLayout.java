package dev.kiln.runtime.memory;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Half;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.internal.LiveClass;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A record class as the elements of a buffer: a C struct of its fields. No accessor runs. Safe for many threads. */
public final class RecordLayout {
    private static final ClassValue<RecordLayout> KNOWN = new ClassValue<>() {
        @Override
        protected RecordLayout computeValue(Class<?> type) {
            return new RecordLayout(type);
        }
    };

    /** Names and not classes, which several loaders may define, and which must stay free to unload. */
    private static final Map<ElementType, String> NAMES = new ConcurrentHashMap<>();

    public final ElementType type;
    private final Struct struct;

    private RecordLayout(Class<?> record) {
        if (!record.isRecord()) {
            throw new IllegalArgumentException("a buffer holds records of one class, and " + record.getName()
                    + " is not one. Use an array of the record's own class");
        }
        struct = new Struct(record, new HashSet<>());
        type = struct.layout.members().isEmpty() && struct.layout.size() > 0
                ? struct.layout.scalars().getFirst()
                : ElementType.record(record.getName(), struct.layout);
        NAMES.put(type, record.getName());
    }

    /** Returns the record that a buffer of a type holds, as a loader sees it, or null if it holds none. */
    public static @Nullable Class<?> classOf(ElementType type, @Nullable ClassLoader loader) {
        if (type == ElementType.F16 || type == ElementType.BF16) {
            return type == ElementType.F16 ? Half.class : BFloat16.class;
        }
        String name = NAMES.get(type);
        try {
            return name == null ? null : Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException(
                    "the kernel's class loader does not give the buffer's record " + name
                            + ". Pass a view of the buffer, such as records(...)",
                    e);
        }
    }

    public static RecordLayout of(Class<?> record) {
        return KNOWN.get(record);
    }

    public MemorySegment roomFor(int count) {
        return Bytes.onHeap((long) count * type.size());
    }

    public MemorySegment pack(Object[] records) {
        MemorySegment packed = roomFor(records.length);
        for (int i = 0; i < records.length; i++) {
            if (records[i] == null) {
                throw new IllegalArgumentException("element " + i + " is null, which a buffer cannot hold");
            }
            write(records[i], packed, i);
        }
        return packed;
    }

    public void unpack(MemorySegment packed, Object[] records) {
        for (int i = 0; i < records.length; i++) {
            records[i] = read(packed, i);
        }
    }

    public void write(Object record, MemorySegment packed, long index) {
        struct.write(record, packed, index * type.size());
    }

    public Object read(MemorySegment packed, long index) {
        return struct.read(packed, index * type.size());
    }

    /** A field: a record, or else a scalar, which for an enum is the ordinal. */
    private record Member(
            Field field,
            DataLayout layout,
            @Nullable Struct nested,
            @Nullable List<?> constants) {
        @Override
        public String toString() {
            return field.getDeclaringClass().getSimpleName() + "." + field.getName();
        }
    }

    private static final class Struct {
        final DataLayout layout;
        private final Class<?> record;
        private final LiveClass live;
        private final Member[] members;
        private final int[] offsets;
        private volatile @Nullable Constructor<?> constructor;

        Struct(Class<?> record, Set<Class<?>> around) {
            if (!around.add(record)) {
                throw new IllegalArgumentException(record.getName() + " holds itself, so a buffer cannot hold it");
            }
            this.record = record;
            live = LiveClass.of(record);
            members = new Member[live.fields.size()];
            List<DataLayout> layouts = new ArrayList<>();
            for (int i = 0; i < members.length; i++) {
                members[i] = member(live.fields.get(i), around);
                layouts.add(members[i].layout);
            }
            around.remove(record);
            layout = record == Half.class
                    ? DataLayout.scalar(ElementType.F16)
                    : record == BFloat16.class ? DataLayout.scalar(ElementType.BF16) : DataLayout.struct(layouts);
            offsets = new int[members.length];
            for (int i = 0, scalar = 0; i < members.length; i++) {
                offsets[i] = members[i].layout.size() == 0 ? 0 : layout.offset(scalar);
                scalar += members[i].layout.scalars().size();
            }
        }

        private static Member member(Field field, Set<Class<?>> around) {
            Class<?> type = field.getType();
            if (type.isRecord()) {
                var nested = new Struct(type, around);
                return new Member(field, nested.layout, nested, null);
            }
            if (!type.isPrimitive() && !type.isEnum()) {
                throw new IllegalArgumentException(
                        "a buffer cannot hold " + field.getDeclaringClass().getName()
                                + ", whose field " + field.getName() + " is a " + type.getSimpleName()
                                + ". Its records hold only primitives, enums and such records");
            }
            ElementType scalar = type.isEnum() ? ElementType.I32 : Scalars.typeHolding(type);
            return new Member(
                    field, DataLayout.scalar(scalar), null, type.isEnum() ? List.of(type.getEnumConstants()) : null);
        }

        void write(Object object, MemorySegment out, long at) {
            for (int i = 0; i < members.length; i++) {
                Member member = members[i];
                Object value = live.read(object, i);
                if (value == null) {
                    throw new IllegalArgumentException(member + " is null, which a buffer cannot hold");
                } else if (member.nested != null) {
                    member.nested.write(value, out, at + offsets[i]);
                } else {
                    Bytes.put(out, at + offsets[i], member.layout.size(), Scalars.bitsOf(value));
                }
            }
        }

        Object read(MemorySegment in, long at) {
            Object[] values = new Object[members.length];
            for (int i = 0; i < members.length; i++) {
                Member member = members[i];
                values[i] = member.nested != null
                        ? member.nested.read(in, at + offsets[i])
                        : scalar(member, Bytes.get(in, at + offsets[i], member.layout.size()));
            }
            Object object = construct(values);
            // Only its constructor can make a record, and that has worked on these values once already.
            for (int i = 0; i < members.length; i++) {
                Object kept = live.read(object, i);
                if (!same(members[i], values[i], kept)) {
                    throw new IllegalStateException("the constructor of " + record.getName() + " changes the "
                            + values[i] + " that the buffer holds for " + members[i] + " to " + kept
                            + ". Move that conversion to a static factory method");
                }
            }
            return object;
        }

        private static Object scalar(Member member, long bits) {
            if (member.constants == null) {
                return Scalars.box(member.field.getType(), bits);
            }
            if (bits < 0 || bits >= member.constants.size()) {
                throw new IllegalStateException("the buffer holds " + bits + " for " + member
                        + ", which is no ordinal of that enum. Write every element before reading it");
            }
            return member.constants.get((int) bits);
        }

        /** A record's own {@code equals} may be declared, and say anything. */
        private static boolean same(Member member, @Nullable Object given, @Nullable Object kept) {
            Struct nested = member.nested;
            if (given == null || kept == null || nested == null) {
                return given != null && given.equals(kept);
            }
            for (int i = 0; i < nested.members.length; i++) {
                if (!same(nested.members[i], nested.live.read(given, i), nested.live.read(kept, i))) {
                    return false;
                }
            }
            return true;
        }

        private Object construct(Object[] values) {
            try {
                Constructor<?> known = constructor;
                if (known == null) {
                    known = record.getDeclaredConstructor(
                            live.fields.stream().map(Field::getType).toArray(Class<?>[]::new));
                    known.trySetAccessible();
                    constructor = known;
                }
                return known.newInstance(values);
            } catch (InvocationTargetException e) {
                throw new IllegalStateException(
                        "the constructor of " + record.getName() + " refuses the values " + List.of(values)
                                + " that the buffer holds: " + e.getCause(),
                        e.getCause());
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(
                        "cannot create the record " + record.getName()
                                + ". Make it public in an exported package, or add 'opens " + record.getPackageName()
                                + " to dev.kiln.runtime;' to " + record.getModule(),
                        e);
            }
        }
    }
}
