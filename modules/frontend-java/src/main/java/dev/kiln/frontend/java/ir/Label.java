package dev.kiln.frontend.java.ir;

import org.jspecify.annotations.Nullable;

/** The name of a basic block, which need not have been built yet. */
public record Label(String name) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Label that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
