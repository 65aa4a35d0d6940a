package dev.kiln.target.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;

/**
 * Calls any C function that takes up to twelve integers or pointers. Each shape of downcall costs milliseconds to link,
 * so one serves them all: on the 64-bit x86 and Arm ABIs of Linux and Windows, such an argument takes a whole register
 * or stack slot, and spare arguments are ignored. A call returns the whole result register, so where the function
 * returns an int, only the low half means anything.
 *
 * <p>Each module links the handle itself, because the JVM checks the native access of the module that does so, and
 * users' flags do not name this one. The JDK shares the stub between them. This is a record so that the JIT can treat
 * the handle of a constant caller as a constant.
 *
 * @param handle the result of {@code Linker.nativeLinker().downcallHandle(SHAPE)}
 */
public record NativeCaller(MethodHandle handle) {
    public static final FunctionDescriptor SHAPE =
            FunctionDescriptor.of(JAVA_LONG, Collections.nCopies(12, JAVA_LONG).toArray(new MemoryLayout[0]));

    /** Calls a function of up to two arguments, allocating nothing. */
    public long call(MemorySegment function, long first, long second) {
        return callWidest(function, first, second, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    /** Calls a function with its arguments in order. */
    public long call(MemorySegment function, long... all) {
        return callWidest(
                function,
                at(all, 0),
                at(all, 1),
                at(all, 2),
                at(all, 3),
                at(all, 4),
                at(all, 5),
                at(all, 6),
                at(all, 7),
                at(all, 8),
                at(all, 9),
                at(all, 10),
                at(all, 11));
    }

    private static long at(long[] arguments, int index) {
        return index < arguments.length ? arguments[index] : 0;
    }

    /** Calls a function with every argument given, allocating nothing. */
    public long callWidest(
            MemorySegment function,
            long a,
            long b,
            long c,
            long d,
            long e,
            long f,
            long g,
            long h,
            long i,
            long j,
            long k,
            long l) {
        try {
            return (long) handle.invokeExact(function, a, b, c, d, e, f, g, h, i, j, k, l);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new AssertionError("a C function threw", checked);
        }
    }
}
