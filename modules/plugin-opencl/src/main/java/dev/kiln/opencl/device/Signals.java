package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers. An OpenCL that is built on LLVM installs its own, which take the JVM's null checks for
 * crashes and end the process.
 */
final class Signals {
    private static final int LAST_SIGNAL = 31;

    /** Those that LLVM takes, by Linux's numbers. Another, such as a profiler's, is none of this class's business. */
    private static final List<Integer> SIGNALS = List.of(1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 15, 24, 25, LAST_SIGNAL);

    /** More than any {@code struct sigaction} has. It starts with the handler. */
    private static final int ACTION_BYTES = 256;

    private static final MethodHandle SIGACTION = function("sigaction", JAVA_INT, ADDRESS, ADDRESS);
    private static final MethodHandle SETENV = function("setenv", ADDRESS, ADDRESS, JAVA_INT);
    private static final MemorySegment SAVED = Arena.global().allocate((LAST_SIGNAL + 1L) * ACTION_BYTES, Long.BYTES);

    private static int running;

    private Signals() {}

    @SuppressWarnings("restricted") // These are the C library's types.
    private static MethodHandle function(String name, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
    }

    /** Asks Intel's runtime and PoCL to install none, since other threads would meet them before they were taken out. */
    static void decline() {
        try (Arena arena = Arena.ofConfined()) {
            call(SETENV, arena.allocateFrom("CL_DISABLE_STACK_TRACE"), arena.allocateFrom("1"), 0);
            call(SETENV, arena.allocateFrom("POCL_SIGFPE_HANDLER"), arena.allocateFrom("0"), 0);
        }
    }

    /** Puts back the handlers that an action replaces. */
    static <T> T keep(Supplier<T> action) {
        enter();
        try {
            return action.get();
        } finally {
            leave();
        }
    }

    private static synchronized void enter() {
        // While another action runs, a handler may be one of its own.
        if (running++ == 0) {
            for (int signal : SIGNALS) {
                call(SIGACTION, signal, MemorySegment.NULL, saved(signal));
            }
        }
    }

    private static synchronized void leave() {
        running--;
        MemorySegment now = saved(0);
        for (int signal : SIGNALS) {
            call(SIGACTION, signal, MemorySegment.NULL, now);
            if (now.get(JAVA_LONG, 0) != saved(signal).get(JAVA_LONG, 0)) {
                call(SIGACTION, signal, saved(signal), MemorySegment.NULL);
            }
        }
    }

    private static MemorySegment saved(int signal) {
        return SAVED.asSlice((long) signal * ACTION_BYTES, ACTION_BYTES);
    }

    private static void call(MethodHandle function, Object... arguments) {
        try {
            function.invokeWithArguments(arguments);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
