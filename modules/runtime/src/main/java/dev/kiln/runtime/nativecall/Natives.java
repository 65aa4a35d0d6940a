package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Optional;

/** The restricted methods of {@code java.lang.foreign} that drivers need, so that no plug-in needs native access. */
@SuppressWarnings("restricted")
public final class Natives {
    private static final int WIDEST_CALL = 11;

    private Natives() {}

    /** Loads a library for good, by its path or through the system's loader. A failure costs one {@code dlopen}. */
    public static Optional<SymbolLookup> load(String library) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(library, Arena.global()));
        } catch (IllegalArgumentException notLoadable) {
            return Optional.empty();
        }
    }

    /** Reads the C string at an address, unless that is null. */
    public static Optional<String> string(long address) {
        return address == 0
                ? Optional.empty()
                : Optional.of(MemorySegment.ofAddress(address)
                        .reinterpret(Integer.MAX_VALUE)
                        .getString(0));
    }

    /** Copies memory that the driver owns. */
    public static byte[] bytes(long address, long size) {
        return MemorySegment.ofAddress(address).reinterpret(size).toArray(JAVA_BYTE);
    }

    /** Stores a handle or a pointer where a C function would. */
    public static void store(long address, long value) {
        MemorySegment.ofAddress(address).reinterpret(Long.BYTES).set(JAVA_LONG, 0, value);
    }

    static long call(MemorySegment function, long... all) {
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
                at(all, 10));
    }

    private static long at(long[] arguments, int index) {
        return index < arguments.length ? arguments[index] : 0;
    }

    static long callWidest(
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
            long k) {
        try {
            return (long) Downcall.HANDLE.invokeExact(function, a, b, c, d, e, f, g, h, i, j, k);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new AssertionError("a C function threw", checked);
        }
    }

    /** Returns a C function that calls a method of type {@code ()long}. */
    static MemorySegment upcall(MethodHandle target) {
        return Linker.nativeLinker().upcallStub(target, FunctionDescriptor.of(JAVA_LONG), Arena.global());
    }

    /**
     * Each shape of handle costs milliseconds to make, so one serves every function. On the 64-bit x86 and Arm ABIs of
     * Linux and Windows an integer or a pointer takes a whole register or stack slot, and spare arguments are ignored.
     */
    private static final class Downcall {
        static final MethodHandle HANDLE = create();

        private static MethodHandle create() {
            var arguments = new MemoryLayout[WIDEST_CALL];
            Arrays.fill(arguments, JAVA_LONG);
            return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, arguments));
        }
    }
}
