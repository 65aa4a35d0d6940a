package dev.kiln.host.device;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Objects behind the numbers, counted from 1, that the runtime holds. A lookup allocates nothing. */
final class Handles<T> {
    private final String kind;
    private final List<@Nullable T> objects = new ArrayList<>();
    private final Deque<Integer> vacant = new ArrayDeque<>();

    Handles(String kind) {
        this.kind = kind;
    }

    synchronized long add(T object) {
        if (vacant.isEmpty()) {
            objects.add(object);
            return objects.size();
        }
        int index = vacant.pop();
        objects.set(index, object);
        return index + 1L;
    }

    synchronized T get(long handle) {
        T object = handle < 1 || handle > objects.size() ? null : objects.get((int) handle - 1);
        if (object == null) {
            throw new IllegalArgumentException("the host has no " + kind + " with the handle " + handle);
        }
        return object;
    }

    synchronized T remove(long handle) {
        T object = get(handle);
        objects.set((int) handle - 1, null);
        vacant.push((int) handle - 1);
        return object;
    }
}
