package dev.kiln.runtime.nativecall;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a virtual thread on one OS thread for several native calls. The JDK never moves a thread that has a native frame
 * on its stack, so the calls are made from inside an upcall.
 */
final class Carrier {
    private static final ThreadLocal<Carrier> PENDING = new ThreadLocal<>();
    private static final MemorySegment UPCALL = upcall();

    private final LongSupplier work;
    private @Nullable Throwable failure;

    private Carrier(LongSupplier work) {
        this.work = work;
    }

    static long pinned(LongSupplier work) {
        if (PENDING.get() != null) {
            return work.getAsLong();
        }
        var carrier = new Carrier(work);
        PENDING.set(carrier);
        try {
            long result = Natives.caller().call(UPCALL);
            return switch (carrier.failure) {
                case null -> result;
                case Error error -> throw error;
                case Throwable unchecked -> throw (RuntimeException) unchecked;
            };
        } finally {
            PENDING.remove();
        }
    }

    /** An exception that left an upcall would end the JVM. */
    static long runPending() {
        Carrier carrier = PENDING.get();
        try {
            return carrier.work.getAsLong();
        } catch (RuntimeException | Error e) {
            carrier.failure = e;
            return 0;
        }
    }

    private static MemorySegment upcall() {
        try {
            return Natives.upcall(
                    MethodHandles.lookup().findStatic(Carrier.class, "runPending", MethodType.methodType(long.class)));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Carrier.runPending is missing", e);
        }
    }
}
