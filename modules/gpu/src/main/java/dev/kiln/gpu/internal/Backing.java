package dev.kiln.gpu.internal;

/** The elements behind a view that is not of a memory segment: a buffer's, or an array's. Primitives are boxed. */
public interface Backing {
    /** Returns the class of the primitives or the records. */
    Class<?> element();

    long length();

    Object get(long index);

    void set(long index, Object value);

    Backing slice(long from, long length);
}
