package dev.kiln.gpu;

import static dev.kiln.gpu.internal.KernelThread.current;

/**
 * What a kernel can ask of the device that it runs on: indices, shared memory, barriers, subgroup operations, a debug
 * print, {@linkplain GpuAtomics atomics}, and {@linkplain GpuMath math and random numbers}.
 *
 * <p>The math, the random numbers, {@link #copy128} and {@link #unroll()} also run outside a kernel. Every other method throws
 * {@link IllegalStateException} there.
 *
 * <p>Each call of a {@code shared...} method in the source stands for one array for each block, however often it runs.
 * Its elements are undefined until they are written. Its length may come from constants, scalar parameters, array lengths
 * and block sizes, and the launch then works out the bytes.
 *
 * <p>A ballot, a match or a shuffle spans the lanes that reach it by the same path, in the same round of every loop. A
 * shuffle whose source lane is not among them, or is out of range, gives the caller's own value.
 *
 * <p>A record that is shuffled or shared holds only primitives, boxes, enums and such records. So generic code wraps a
 * value of any of those types in a record of its own, such as {@code record Held<T>(T value)}.
 */
public final class Gpu extends GpuAtomics {
    private Gpu() {}

    /** Returns this thread's index in its block, along x. */
    public static int threadIdX() {
        return current().threadId(0);
    }

    /** Returns this thread's index in its block, along y. */
    public static int threadIdY() {
        return current().threadId(1);
    }

    /** Returns this thread's index in its block, along z. */
    public static int threadIdZ() {
        return current().threadId(2);
    }

    /** Returns this block's index in the grid, along x. */
    public static int blockIdX() {
        return current().blockId(0);
    }

    /** Returns this block's index in the grid, along y. */
    public static int blockIdY() {
        return current().blockId(1);
    }

    /** Returns this block's index in the grid, along z. */
    public static int blockIdZ() {
        return current().blockId(2);
    }

    /** Returns the number of threads in a block, along x. */
    public static int blockDimX() {
        return current().blockDim(0);
    }

    /** Returns the number of threads in a block, along y. */
    public static int blockDimY() {
        return current().blockDim(1);
    }

    /** Returns the number of threads in a block, along z. */
    public static int blockDimZ() {
        return current().blockDim(2);
    }

    /** Returns the number of blocks in the grid, along x. */
    public static int gridDimX() {
        return current().gridDim(0);
    }

    /** Returns the number of blocks in the grid, along y. */
    public static int gridDimY() {
        return current().gridDim(1);
    }

    /** Returns the number of blocks in the grid, along z. */
    public static int gridDimZ() {
        return current().gridDim(2);
    }

    /** Returns this thread's index in the grid, along x. */
    public static int globalIdX() {
        return blockIdX() * blockDimX() + threadIdX();
    }

    /** Returns this thread's index in the grid, along y. */
    public static int globalIdY() {
        return blockIdY() * blockDimY() + threadIdY();
    }

    /** Returns this thread's index in the grid, along z. */
    public static int globalIdZ() {
        return blockIdZ() * blockDimZ() + threadIdZ();
    }

    /** Returns the number of threads in the grid, along x. */
    public static int globalSizeX() {
        return gridDimX() * blockDimX();
    }

    /** Returns the number of threads in the grid, along y. */
    public static int globalSizeY() {
        return gridDimY() * blockDimY();
    }

    /** Returns the number of threads in the grid, along z. */
    public static int globalSizeZ() {
        return gridDimZ() * blockDimZ();
    }

    /** Returns {@link #globalIdX()} for a grid that may have more than 2^31 threads. */
    public static long globalIdLongX() {
        return (long) blockIdX() * blockDimX() + threadIdX();
    }

    /** Returns {@link #globalSizeX()} for a grid that may have more than 2^31 threads. */
    public static long globalSizeLongX() {
        return (long) gridDimX() * blockDimX();
    }

    /** Waits for every running thread of the block, and makes their writes visible to each other. */
    public static void barrier() {
        current().barrier();
    }

    /** Makes this thread's earlier reads and writes take effect before its later ones, for the whole device. */
    public static void fence() {
        current().fence();
    }

    /** Returns an array that the threads of a block share. */
    public static boolean[] sharedBooleans(int length) {
        return (boolean[]) current().shared(boolean.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static boolean[][] sharedBooleans(int rows, int columns) {
        return (boolean[][]) current().shared(boolean.class, rows, columns);
    }

    /** Returns an array that the threads of a block share. */
    public static byte[] sharedBytes(int length) {
        return (byte[]) current().shared(byte.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static byte[][] sharedBytes(int rows, int columns) {
        return (byte[][]) current().shared(byte.class, rows, columns);
    }

    /** Returns an array that the threads of a block share. */
    public static short[] sharedShorts(int length) {
        return (short[]) current().shared(short.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static short[][] sharedShorts(int rows, int columns) {
        return (short[][]) current().shared(short.class, rows, columns);
    }

    /** Returns an array that the threads of a block share. */
    public static char[] sharedChars(int length) {
        return (char[]) current().shared(char.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static char[][] sharedChars(int rows, int columns) {
        return (char[][]) current().shared(char.class, rows, columns);
    }

    /** Returns an array that the threads of a block share. */
    public static int[] sharedInts(int length) {
        return (int[]) current().shared(int.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static int[][] sharedInts(int rows, int columns) {
        return (int[][]) current().shared(int.class, rows, columns);
    }

    /** Returns an array that the threads of a block share. */
    public static long[] sharedLongs(int length) {
        return (long[]) current().shared(long.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static long[][] sharedLongs(int rows, int columns) {
        return (long[][]) current().shared(long.class, rows, columns);
    }

    /** Returns an array that the threads of a block share. */
    public static float[] sharedFloats(int length) {
        return (float[]) current().shared(float.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static float[][] sharedFloats(int rows, int columns) {
        return (float[][]) current().shared(float.class, rows, columns);
    }

    /** Returns an array that the threads of a block share. */
    public static double[] sharedDoubles(int length) {
        return (double[]) current().shared(double.class, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    public static double[][] sharedDoubles(int rows, int columns) {
        return (double[][]) current().shared(double.class, rows, columns);
    }

    /**
     * Returns an array of records, or of {@link Half} or {@link BFloat16}, that the threads of a block share.
     *
     * @param type a class literal, or {@code example.getClass()}, which also says what a generic record's fields hold
     */
    @SuppressWarnings("unchecked") // The array has that class.
    public static <T extends Record> T[] sharedRecords(Class<T> type, int length) {
        return (T[]) current().shared(type, length);
    }

    /** Returns an array of two dimensions that the threads of a block share. */
    @SuppressWarnings("unchecked") // The array has that class.
    public static <T extends Record> T[][] sharedRecords(Class<T> type, int rows, int columns) {
        return (T[][]) current().shared(type, rows, columns);
    }

    /** Returns this thread's index in its subgroup (its warp or wavefront). */
    public static int laneId() {
        return current().laneId();
    }

    /** Returns the number of lanes in a subgroup. */
    public static int subgroupSize() {
        return current().subgroupSize();
    }

    /** Returns a bit for each lane of the subgroup, set where that lane passed true. */
    public static long ballot(boolean vote) {
        return current().lanesWith(vote ? 1 : 0, 1);
    }

    /** Returns a bit for each lane that passed the same value as this one, itself included. */
    public static long match(int value) {
        return current().lanesWith(value, value);
    }

    /** Returns a bit for each lane that passed the same value as this one, itself included. */
    public static long match(long value) {
        return current().lanesWith(value, value);
    }

    /** Waits for the lanes that a ballot here would span, and makes their writes visible to each other. */
    public static void subgroupBarrier() {
        current().lanesWith(0, 0);
    }

    /** Returns the value of the given lane, taken modulo the subgroup size. */
    public static int shuffle(int value, int lane) {
        return current().shuffle(value, lane & (subgroupSize() - 1));
    }

    /** Returns the value of the given lane, taken modulo the subgroup size. */
    public static long shuffle(long value, int lane) {
        return current().shuffle(value, lane & (subgroupSize() - 1));
    }

    /** Returns the value of the given lane, taken modulo the subgroup size. */
    public static float shuffle(float value, int lane) {
        return current().shuffle(value, lane & (subgroupSize() - 1));
    }

    /** Returns the value of the given lane, taken modulo the subgroup size. */
    public static double shuffle(double value, int lane) {
        return current().shuffle(value, lane & (subgroupSize() - 1));
    }

    /** Returns the record of the given lane, taken modulo the subgroup size. */
    public static <T extends Record> T shuffle(T value, int lane) {
        return current().shuffle(value, lane & (subgroupSize() - 1));
    }

    /** Returns the value of lane {@code laneId() - delta}. */
    public static int shuffleUp(int value, int delta) {
        return current().shuffle(value, laneId() - distance(delta));
    }

    /** Returns the value of lane {@code laneId() - delta}. */
    public static long shuffleUp(long value, int delta) {
        return current().shuffle(value, laneId() - distance(delta));
    }

    /** Returns the value of lane {@code laneId() - delta}. */
    public static float shuffleUp(float value, int delta) {
        return current().shuffle(value, laneId() - distance(delta));
    }

    /** Returns the value of lane {@code laneId() - delta}. */
    public static double shuffleUp(double value, int delta) {
        return current().shuffle(value, laneId() - distance(delta));
    }

    /** Returns the record of lane {@code laneId() - delta}. */
    public static <T extends Record> T shuffleUp(T value, int delta) {
        return current().shuffle(value, laneId() - distance(delta));
    }

    /** Returns the value of lane {@code laneId() + delta}. */
    public static int shuffleDown(int value, int delta) {
        return current().shuffle(value, laneId() + distance(delta));
    }

    /** Returns the value of lane {@code laneId() + delta}. */
    public static long shuffleDown(long value, int delta) {
        return current().shuffle(value, laneId() + distance(delta));
    }

    /** Returns the value of lane {@code laneId() + delta}. */
    public static float shuffleDown(float value, int delta) {
        return current().shuffle(value, laneId() + distance(delta));
    }

    /** Returns the value of lane {@code laneId() + delta}. */
    public static double shuffleDown(double value, int delta) {
        return current().shuffle(value, laneId() + distance(delta));
    }

    /** Returns the record of lane {@code laneId() + delta}. */
    public static <T extends Record> T shuffleDown(T value, int delta) {
        return current().shuffle(value, laneId() + distance(delta));
    }

    /** Returns the value of lane {@code laneId() ^ mask}. */
    public static int shuffleXor(int value, int mask) {
        return current().shuffle(value, laneId() ^ mask);
    }

    /** Returns the value of lane {@code laneId() ^ mask}. */
    public static long shuffleXor(long value, int mask) {
        return current().shuffle(value, laneId() ^ mask);
    }

    /** Returns the value of lane {@code laneId() ^ mask}. */
    public static float shuffleXor(float value, int mask) {
        return current().shuffle(value, laneId() ^ mask);
    }

    /** Returns the value of lane {@code laneId() ^ mask}. */
    public static double shuffleXor(double value, int mask) {
        return current().shuffle(value, laneId() ^ mask);
    }

    /** Returns the record of lane {@code laneId() ^ mask}. */
    public static <T extends Record> T shuffleXor(T value, int mask) {
        return current().shuffle(value, laneId() ^ mask);
    }

    /** Devices take a delta as unsigned, so a negative one is out of range. */
    private static int distance(int delta) {
        return delta < 0 ? Long.SIZE : delta;
    }

    /**
     * Copies 128 bits with one load and one store, or with narrower ones on a side that is not aligned to 16 bytes. A
     * local array stands for registers, so a copy to one is a wide load, and a copy from one a wide store.
     *
     * <p>Each side is an array or a view of numbers with one dimension, and each index counts its own side's elements.
     * A {@link Half} or {@link BFloat16} array or view will do unless it is local. The types may differ: 16 bytes make four ints, with the first byte lowest. The sides may overlap. It also runs on
     * the JVM.
     *
     * @throws ArrayIndexOutOfBoundsException before anything is copied, if any of the elements is out of bounds
     */
    public static void copy128(Object from, long fromIndex, Object to, long toIndex) {
        Bits128.write(to, toIndex, Bits128.read(from, fromIndex));
    }

    /**
     * Asks for the innermost loop of this method around the call to be unrolled: wholly if its rounds are constant and
     * not too many, and otherwise in part. It changes no result, and does nothing on the JVM.
     */
    public static void unroll() {}

    /**
     * Like {@link #unroll()}, but asks for this many copies of the loop's body.
     *
     * @param times a constant from 1, which keeps the loop as it is, to 64
     */
    public static void unroll(int times) {}

    /**
     * Prints to the process's standard output, for debugging. The text appears by the next wait for the device.
     *
     * @param format a literal, with {@code %d %x %o %f %e %g %c %b %s %n %%} and their flags, widths and precisions
     * @param values primitives and string literals
     */
    public static void printf(String format, Object... values) {
        current().printf(format, values);
    }
}
