package dev.kiln.jvm.copy;

import dev.kiln.jvm.data.Instances;
import dev.kiln.jvm.schedule.GpuThread;
import dev.kiln.jvm.schedule.Path;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** What rewritten code calls, beside the methods of {@link Path}. */
public final class Hooks {
    private Hooks() {}

    public static Path path() {
        return GpuThread.running().path();
    }

    /** Starts a round of a loop that only another thread can end. */
    public static void poll() {
        GpuThread.running().poll();
    }

    public static void stored(Object array, int index) {
        GpuThread.running().noteStore(array, index);
    }

    public static void storedSomewhere() {
        GpuThread.running().memory().storedSomewhere();
    }

    /** Stands for {@code System.arraycopy}. Between two arrays whose memory overlaps, a device copies forwards. */
    @SuppressWarnings("ReferenceEquality") // Arrays have only their identity.
    public static void arraycopy(Object from, int fromIndex, Object to, int toIndex, int count) {
        boolean fits = Math.min(fromIndex, toIndex) >= 0
                && count > 0
                && count <= Math.min(Array.getLength(from) - fromIndex, Array.getLength(to) - toIndex);
        if (from == to || !fits) {
            System.arraycopy(from, fromIndex, to, toIndex, count);
            storedSomewhere();
            return;
        }
        for (int i = 0; i < count; i++) {
            System.arraycopy(from, fromIndex + i, to, toIndex + i, 1);
            stored(to, toIndex + i);
        }
    }

    /** Comes before {@code getClass}. */
    public static void example(@Nullable Object object) {
        if (object instanceof Record record) {
            GpuThread.running().noteExample(record);
        }
    }

    /** Links a read or a write of a static field to the original class's. */
    public static CallSite staticField(Lookup caller, String name, MethodType type, Class<?> owner)
            throws ReflectiveOperationException {
        var loader = (CopyLoader) caller.lookupClass().getClassLoader();
        boolean writes = type.parameterCount() > 0;
        Class<?> original = loader.originals.counterpart(owner);
        Class<?> declared = loader.originals.counterpart(writes ? type.parameterType(0) : type.returnType());
        MethodHandle access = writes
                ? Instances.LOOKUP.findStaticSetter(original, name, declared)
                : Instances.LOOKUP.findStaticGetter(original, name, declared);
        if (!writes && Modifier.isFinal(Instances.LOOKUP.revealDirect(access).getModifiers())) {
            Object value = Instances.LOOKUP
                    .findStaticVarHandle(original, name, declared)
                    .get();
            access = MethodHandles.constant(type.returnType(), loader.transplants.of(value));
        }
        return new ConstantCallSite(access.asType(type));
    }
}
