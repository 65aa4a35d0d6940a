package dev.kiln.runtime.order;

/** A launch, copy or fill that a capture recorded. */
public interface Step {
    /** Returns whether there is nothing for the driver to do. The step still uses its buffers. */
    boolean isEmpty();

    /** Hands work that is not empty to the driver. The caller has begun the accesses to its resources. */
    void queue(WorkQueue queue);
}
