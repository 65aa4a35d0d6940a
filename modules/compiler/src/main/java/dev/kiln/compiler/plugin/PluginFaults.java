package dev.kiln.compiler.plugin;

import dev.kiln.target.CompileException;
import dev.kiln.target.KilnException;

/** Blames a plug-in for what it was not meant to throw. */
public final class PluginFaults {
    private PluginFaults() {}

    /** Returns Kiln's own exceptions as they are, and any other as a {@link CompileException}. */
    public static KilnException blame(Object plugin, Object subject, Throwable thrown) {
        if (thrown instanceof KilnException expected) {
            return expected;
        }
        String name = plugin.getClass().getName();
        if (thrown instanceof StackOverflowError) {
            return new CompileException(subject + " is nested too deeply for " + name + ". Simplify it", thrown);
        }
        if (thrown instanceof OutOfMemoryError) {
            return new CompileException(
                    name + " ran out of memory on " + subject + ". Split it, or give Java more with -Xmx", thrown);
        }
        return new CompileException(
                "the plug-in " + name + " failed on " + subject + ": " + thrown + ". Report this to its authors",
                thrown);
    }
}
