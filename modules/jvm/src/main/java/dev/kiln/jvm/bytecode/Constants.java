package dev.kiln.jvm.bytecode;

import dev.kiln.jvm.data.World;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.LiveClass;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that static fields hold. */
public final class Constants {
    private Constants() {}

    /**
     * Returns the elements of an array of objects, or the values of an object's fields. An object of the JDK has none unless
     * it is immutable, as a lambda, an {@code Optional} and a {@code List.of} are.
     */
    public static List<@Nullable Object> partsOf(Object value) {
        if (value instanceof Object[] elements) {
            return Arrays.asList(elements);
        }
        Class<?> type = value.getClass();
        if (value instanceof Class<?> || value instanceof MemorySegment || Boxes.isBox(type)) {
            return List.of();
        }
        LiveClass live = LiveClass.of(type);
        boolean immutable = live.fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
        List<@Nullable Object> parts = new ArrayList<>();
        for (int i = 0; (immutable || World.isProgram(type)) && i < live.fields.size(); i++) {
            parts.add(live.read(value, i));
        }
        return parts;
    }
}
