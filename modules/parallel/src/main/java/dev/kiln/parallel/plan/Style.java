package dev.kiln.parallel.plan;

import dev.kiln.runtime.DeviceInfo;

/** The form of an algorithm that suits a device. */
public enum Style {
    /** For a CPU: a block is one thread, which loops over a long run of elements. */
    SERIAL,
    /** For a GPU: a block's threads share a tile, and no block waits for another. */
    TILES,
    /** Like {@link #TILES}, but a block may wait for one that started earlier. */
    SINGLE_PASS;

    /** Names a style for every device, so that tests reach a GPU's kernels on a CPU. */
    private static final String PROPERTY = "kiln.test.parallelStyle";

    public static Style of(DeviceInfo device) {
        String forced = System.getProperty(PROPERTY);
        if (forced != null) {
            return valueOf(forced);
        }
        if (!device.isGpu()) {
            return SERIAL;
        }
        return device.blocksMayWait() ? SINGLE_PASS : TILES;
    }
}
