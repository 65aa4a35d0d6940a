package dev.kiln.target.internal;

/** The kernels of Kiln's own libraries, which users reach but did not write and cannot change. */
public final class OwnKernels {
    private OwnKernels() {}

    /** Takes the name of a class, or of a kernel. */
    public static boolean includes(String name) {
        return name.startsWith("dev.kiln.parallel.") || isTileCode(name);
    }

    /** Returns whether a kernel is run only on CPUs, whose stack is no slower than their other memory. */
    public static boolean isForCpus(String name) {
        return name.startsWith("dev.kiln.parallel.sort.SerialKernels");
    }

    /** Returns whether a class is part of the tile library, or of a target's form of it. */
    public static boolean isTileCode(String name) {
        return name.startsWith("dev.kiln.tile.")
                || name.startsWith("dev.kiln.nvptx.tile.")
                || name.startsWith("dev.kiln.rocdl.tile.");
    }
}
