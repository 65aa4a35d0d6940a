package dev.kiln.gpu.internal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The runtime's way to the views' package-private parts. That package registers the one instance. */
public abstract class ViewAccess {
    private static volatile @Nullable ViewAccess instance;

    protected ViewAccess() {}

    protected static void register(ViewAccess access) {
        instance = access;
    }

    public static ViewAccess get() {
        if (instance == null) {
            try {
                Class.forName("dev.kiln.gpu.Views");
            } catch (ClassNotFoundException e) {
                throw new LinkageError("a class of kiln-gpu is missing", e);
            }
        }
        return Objects.requireNonNull(instance);
    }

    /** Returns a view of a primitive or a record class, with one to three sizes. The last stride is 1. */
    public abstract Object create(Class<?> element, Backing backing, long[] sizes, long[] strides);

    /** Returns what a view of any rank reaches from its first element on, or null if that is a memory segment. */
    public abstract @Nullable Backing backing(Object view);

    /** Returns the flat view of all that a view of any rank reaches. */
    public abstract Object flat(Object view);

    /** Returns the strides of a view of two or three dimensions. */
    public abstract long[] strides(Object view);
}
