package dev.kiln.compiler.isolate;

import dev.kiln.target.tool.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Stops the system from dumping this process when native code aborts, which the JVM's own flag does not cover. */
final class CoreDumps {
    private static final int RLIMIT_CORE = 4;

    private CoreDumps() {}

    @SuppressWarnings("restricted")
    static void disable() {
        if (!Platform.isLinux() || isOff()) {
            return;
        }
        Linker linker = Linker.nativeLinker();
        MethodHandle setrlimit = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("setrlimit"),
                FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT, ValueLayout.ADDRESS));
        try (Arena arena = Arena.ofConfined()) {
            setrlimit.invokeExact(RLIMIT_CORE, arena.allocate(ValueLayout.JAVA_LONG, 2));
        } catch (Throwable e) {
            throw new IllegalStateException("cannot turn core dumps off", e);
        }
    }

    /** Usually they are, and the call would only slow the start. */
    private static boolean isOff() {
        return ProcessFiles.field(ProcessHandle.current(), "limits", "Max core file size")
                .startsWith("0 ");
    }
}
