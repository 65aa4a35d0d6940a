package dev.kiln.target.source;

import org.jspecify.annotations.Nullable;

/** jshell, which swaps the code of a class or a method that is typed again. */
public final class Shell {
    private Shell() {}

    public static boolean owns(@Nullable ClassLoader loader) {
        return loader != null
                && "jdk.jshell".equals(loader.getClass().getModule().getName());
    }
}
