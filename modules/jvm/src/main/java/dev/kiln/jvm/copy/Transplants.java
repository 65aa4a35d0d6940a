package dev.kiln.jvm.copy;

import dev.kiln.jvm.bytecode.Constants;
import dev.kiln.jvm.data.Instances;
import dev.kiln.jvm.data.World;
import dev.kiln.target.internal.LiveLambda;
import java.lang.reflect.Array;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the values of static final fields again, of the copies of their classes. Each object is made once. */
final class Transplants {
    private final World copies;
    private final IdentityHashMap<Object, Object> made = new IdentityHashMap<>();

    Transplants(World copies) {
        this.copies = copies;
    }

    /** Returns the value itself if it holds nothing of the program's classes. */
    @SuppressWarnings("ReferenceEquality") // Identity is what is kept.
    synchronized @Nullable Object of(@Nullable Object value) {
        if (value == null || made.containsKey(value)) {
            return made.get(value);
        }
        Class<?> type = value.getClass();
        if (value instanceof Class<?> named) {
            return copies.counterpart(named);
        }
        boolean lambda = LiveLambda.isLambda(type);
        Class<?> counterpart = type.isHidden() ? type : copies.counterpart(type);
        List<@Nullable Object> parts = Constants.partsOf(value);
        // The object exists before its parts do, since they may lead back to it.
        Object copy = counterpart == type ? value : blank(counterpart, parts.size());
        made.put(value, copy);
        @Nullable Object[] values = new Object[parts.size()];
        boolean changes = counterpart != type;
        for (int i = 0; i < values.length; i++) {
            values[i] = of(parts.get(i));
            changes |= values[i] != parts.get(i);
        }
        if (lambda) {
            copy = copies.lambda(LiveLambda.of(value), values);
        } else if (changes) {
            copy = copy == value ? blank(type, values.length) : copy;
            if (copy instanceof Object[] array) {
                System.arraycopy(values, 0, array, 0, values.length);
            } else {
                Instances.fill(copy, values);
            }
        }
        made.put(value, copy);
        return copy;
    }

    private static Object blank(Class<?> type, int length) {
        return type.isArray() ? Array.newInstance(type.componentType(), length) : Instances.allocate(type);
    }
}
