package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.DriverException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls OpenCL, with every argument as a {@code long}. Safe for many threads at once. */
final class Api {
    private static final Map<Integer, String> ERRORS = Map.ofEntries(
            Map.entry(-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
            Map.entry(-5, "CL_OUT_OF_RESOURCES"),
            Map.entry(-6, "CL_OUT_OF_HOST_MEMORY"),
            Map.entry(-11, "CL_BUILD_PROGRAM_FAILURE"),
            Map.entry(-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"),
            Map.entry(-30, "CL_INVALID_VALUE"),
            Map.entry(-46, "CL_INVALID_KERNEL_NAME"),
            Map.entry(-50, "CL_INVALID_ARG_VALUE"),
            Map.entry(-51, "CL_INVALID_ARG_SIZE"),
            Map.entry(-54, "CL_INVALID_WORK_GROUP_SIZE"),
            Map.entry(-61, "CL_INVALID_BUFFER_SIZE"),
            Map.entry(-63, "CL_INVALID_GLOBAL_WORK_SIZE"));

    private final SymbolLookup library;
    private final long platform;
    private final Map<Call, MethodHandle> bound = new ConcurrentHashMap<>();

    /** @param platform the one whose extensions are called, or 0 */
    Api(SymbolLookup library, long platform) {
        this.library = library;
        this.platform = platform;
    }

    Api of(long otherPlatform) {
        return new Api(library, otherPlatform);
    }

    /** Returns the function's result, whatever it is. */
    long invoke(Call call, long... arguments) {
        MethodHandle handle = bound.get(call);
        if (handle == null) {
            handle = bind(call);
            bound.put(call, handle);
        }
        try {
            return (long) handle.invokeExact(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    @SuppressWarnings("restricted") // Call has the C types.
    private MethodHandle bind(Call call) {
        MemorySegment function;
        try (Arena arena = Arena.ofConfined()) {
            function = call.isExtension()
                    ? MemorySegment.ofAddress(invoke(
                            Call.clGetExtensionFunctionAddressForPlatform,
                            platform,
                            arena.allocateFrom(call.name()).address()))
                    : library.find(call.name()).orElse(MemorySegment.NULL);
        }
        if (function.address() == 0) {
            throw new DriverException(call.name(), 0, "this OpenCL has no " + call + ". Install a newer one");
        }
        MethodHandle exact = Linker.nativeLinker().downcallHandle(function, call.descriptor());
        int count = exact.type().parameterCount();
        return MethodHandles.explicitCastArguments(
                        exact, MethodType.methodType(long.class, Collections.nCopies(count, long.class)))
                .asSpreader(long[].class, count);
    }

    /** Calls a function that returns an error code. */
    void run(Call call, long... arguments) {
        check(call, (int) invoke(call, arguments), "");
    }

    /** Calls a function that returns an object, and whose last parameter, which is left out here, takes the error code. */
    long create(Call call, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment code = arena.allocate(JAVA_INT);
            long result = invoke(call, append(arguments, code.address()));
            check(call, code.get(JAVA_INT, 0), "");
            return result;
        }
    }

    /** Asks one of the functions {@code clGet*Info}. A device that does not know the question gives an empty answer. */
    MemorySegment query(Call call, long... subject) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(JAVA_LONG);
            int code = (int) invoke(call, append(subject, 0, 0, size.address()));
            check(call, call == Call.clGetDeviceInfo ? 0 : code, "");
            long bytes = code == 0 ? size.get(JAVA_LONG, 0) : 0;
            MemorySegment answer = arena.allocate(bytes + Long.BYTES, Long.BYTES);
            if (bytes > 0) {
                run(call, append(subject, bytes, answer.address(), 0));
            }
            return MemorySegment.ofArray(new long[(int) bytes / Long.BYTES + 1]).copyFrom(answer.asSlice(0, bytes));
        }
    }

    /** Returns a number of up to 64 bits, or 0 if there is no answer. */
    long number(Call call, long... subject) {
        return query(call, subject).get(JAVA_LONG, 0);
    }

    String text(Call call, long... subject) {
        return query(call, subject).getString(0).strip();
    }

    /** Returns the handles that {@code clGetPlatformIDs} or {@code clGetDeviceIDs} lists. */
    long[] list(Call call, long... subject) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            if (invoke(call, append(subject, 0, 0, count.address())) != 0 || count.get(JAVA_INT, 0) == 0) {
                return new long[0];
            }
            MemorySegment handles = arena.allocate(JAVA_LONG, count.get(JAVA_INT, 0));
            run(call, append(subject, count.get(JAVA_INT, 0), handles.address(), 0));
            return handles.toArray(JAVA_LONG);
        }
    }

    static void check(Call call, int code, String more) {
        if (code != 0) {
            throw new DriverException(
                    call.name(),
                    code,
                    call + " failed with " + ERRORS.getOrDefault(code, "an error") + " (" + code + ")" + more);
        }
    }

    private static long[] append(long[] first, long... more) {
        long[] all = Arrays.copyOf(first, first.length + more.length);
        System.arraycopy(more, 0, all, first.length, more.length);
        return all;
    }
}
