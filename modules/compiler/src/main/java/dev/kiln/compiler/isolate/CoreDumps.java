package dev.kiln.compiler.isolate;

import dev.kiln.target.process.NativeCaller;
import dev.kiln.target.process.ProcFiles;
import dev.kiln.target.tool.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;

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
        var caller = new NativeCaller(linker.downcallHandle(NativeCaller.SHAPE));
        try (Arena arena = Arena.ofConfined()) {
            long zeroLimits = arena.allocate(ValueLayout.JAVA_LONG, 2).address();
            caller.call(linker.defaultLookup().findOrThrow("setrlimit"), RLIMIT_CORE, zeroLimits);
        }
    }

    /** Usually they are, and the call would only slow the start. */
    private static boolean isOff() {
        return ProcFiles.field(ProcFiles.read("/proc/self/limits"), "Max core file size")
                .startsWith("0 ");
    }
}
