package dev.kiln.runtime.launch;

/**
 * A grid as the user asked for it, before it is fitted to a kernel.
 *
 * @param countsThreads whether x, y and z count threads; else they count blocks
 * @param blockX 0, as are the other two, when Kiln chooses the block
 */
public record GridRequest(
        long x, long y, long z, boolean countsThreads, int blockX, int blockY, int blockZ, int sharedBytes) {
    public static String triple(long x, long y, long z) {
        return x + "," + y + "," + z;
    }

    @Override
    public String toString() {
        return triple(x, y, z)
                + (countsThreads ? " threads" : " blocks")
                + (blockX == 0 ? "" : ", " + triple(blockX, blockY, blockZ) + " threads a block")
                + (sharedBytes == 0 ? "" : ", " + sharedBytes + " shared bytes");
    }
}
