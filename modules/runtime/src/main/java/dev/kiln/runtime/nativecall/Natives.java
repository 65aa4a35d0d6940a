package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.target.process.NativeCaller;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** The restricted methods of {@code java.lang.foreign} that drivers need, so that no plug-in needs native access. */
@SuppressWarnings("restricted")
public final class Natives {

    private static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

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

    /** Stores a handle or a pointer where a C function would, allocating nothing. */
    public static void store(long address, long value) {
        ALL_MEMORY.set(JAVA_LONG, address, value);
    }

    /** Loads a handle or a pointer that a C function would. */
    public static long handleAt(long address) {
        return ALL_MEMORY.get(JAVA_LONG, address);
    }

    /** Returns the way to call C. It is linked on first use, so a machine with no driver does not pay for that. */
    static NativeCaller caller() {
        return Linked.CALLER;
    }

    /** Returns a C function that calls a method of type {@code ()long}. */
    static MemorySegment upcall(MethodHandle target) {
        return Linker.nativeLinker().upcallStub(target, FunctionDescriptor.of(JAVA_LONG), Arena.global());
    }

    private static final class Linked {
        static final NativeCaller CALLER =
                new NativeCaller(Linker.nativeLinker().downcallHandle(NativeCaller.SHAPE));
    }
}
