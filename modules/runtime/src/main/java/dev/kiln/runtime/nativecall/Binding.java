package dev.kiln.runtime.nativecall;

/** The one way into a driver's library. It checks nothing, and is safe for many threads at once. */
public interface Binding {
    /**
     * Calls a function with its C arguments in order, each integer or pointer widened to a long.
     *
     * @return the whole result register: where the function returns an int, only the low half means anything
     */
    long call(Call call, long... arguments);

    /** Makes the {@link Call#LAUNCH} call, allocating nothing. */
    int launch(
            long function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            long stream,
            long parameters,
            long extra);
}
