package dev.kiln.tile.form;

/** Brings the steps of one walk to shared memory. */
public interface Loader {
    /** Returns the slot that holds a step, once it is there. Steps are asked for in order, and the one before is over. */
    int await(int step);

    /** Hears that the last step is over. */
    default void finish() {}

    /** Returns whether a product of a step's tiles may go on during the next step, as a constant. */
    default boolean allowsLag() {
        return false;
    }

    /** Hears that such a product has started, and that any before it has ended. */
    default void noteLag() {}
}
