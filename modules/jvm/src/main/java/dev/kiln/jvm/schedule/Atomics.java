package dev.kiln.jvm.schedule;

import dev.kiln.gpu.DoubleView;
import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.LongView;
import dev.kiln.gpu.internal.KernelThread.Update;
import dev.kiln.jvm.data.LaunchMemory;
import java.lang.reflect.Array;

/** The arithmetic of atomic operations. Only one thread runs at a time, so a load and a store make one. */
final class Atomics {
    private Atomics() {}

    static Number load(Object memory, long index) {
        // Every kernel comes here, so the JIT would soon drop the stack of the JVM's own exception.
        if (memory.getClass().isArray()) {
            LaunchMemory.checkIndex(index, Array.getLength(memory));
        }
        return switch (memory) {
            case int[] array -> Integer.valueOf(array[(int) index]);
            case long[] array -> Long.valueOf(array[(int) index]);
            case float[] array -> Float.valueOf(array[(int) index]);
            case double[] array -> Double.valueOf(array[(int) index]);
            case IntView view -> Integer.valueOf(view.get(index));
            case LongView view -> Long.valueOf(view.get(index));
            case FloatView view -> Float.valueOf(view.get(index));
            default -> Double.valueOf(((DoubleView) memory).get(index));
        };
    }

    static void store(Object memory, long index, Number value) {
        switch (memory) {
            case int[] array -> array[(int) index] = value.intValue();
            case long[] array -> array[(int) index] = value.longValue();
            case float[] array -> array[(int) index] = value.floatValue();
            case double[] array -> array[(int) index] = value.doubleValue();
            case IntView view -> view.set(index, value.intValue());
            case LongView view -> view.set(index, value.longValue());
            case FloatView view -> view.set(index, value.floatValue());
            default -> ((DoubleView) memory).set(index, value.doubleValue());
        }
    }

    /** Returns an element's new value. */
    static Number combine(Update update, Number old, Number value) {
        if (update == Update.GET || update == Update.EXCHANGE) {
            return update == Update.GET ? old : value;
        }
        return switch (old) {
            case Float real -> Float.valueOf(real + value.floatValue());
            case Double real -> Double.valueOf(real + value.doubleValue());
            case Integer whole -> Integer.valueOf((int) combine(update, whole.longValue(), value.longValue()));
            default -> Long.valueOf(combine(update, old.longValue(), value.longValue()));
        };
    }

    private static long combine(Update update, long old, long value) {
        return switch (update) {
            case MIN -> Math.min(old, value);
            case MAX -> Math.max(old, value);
            case AND -> old & value;
            case OR -> old | value;
            case XOR -> old ^ value;
            default -> old + value;
        };
    }
}
