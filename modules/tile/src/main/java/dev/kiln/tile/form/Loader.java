package dev.kiln.tile.form;

/** Brings the steps of one walk to shared memory. */
public interface Loader {
    /** Returns the slot that holds a step, once it is there. Steps are asked for in order, and the one before is over. */
    int await(int step);
}
