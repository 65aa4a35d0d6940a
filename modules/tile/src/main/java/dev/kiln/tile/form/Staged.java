package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;

/**
 * A tile in shared memory, in its own type of element. It is cut into <i>panels</i> of adjacent columns, which lie one after
 * another, each row by row. If it is swizzled, the chunks of a panel's row trade places, so that a column spans the banks.
 */
public final class Staged {
    /** The most chunks that a thread moves together. */
    static final int BATCH = 4;

    public final int[] words;

    /** In bytes. */
    public final int start;

    public final Element element;

    /** As it lies in memory. */
    public final int rows;

    public final int columns;

    /** The bytes of a panel's row. */
    public final int width;

    /** Whether it stands for the transpose of what lies in memory. */
    public final boolean transposed;

    private final boolean swizzled;

    Staged(int[] words, int start, Element element, int rows, int columns, boolean transposed) {
        this.words = words;
        this.start = start;
        this.element = element;
        this.rows = rows;
        this.columns = columns;
        this.transposed = transposed;
        swizzled = Form.ofTarget().swizzles();
        int rowBytes = columns * element.bytes();
        width = swizzled ? Math.min(rowBytes & -rowBytes, 128) : rowBytes;
    }

    Staged transpose() {
        return new Staged(words, start, element, rows, columns, !transposed);
    }

    /** Returns the rows of the tile that it stands for. */
    public int lines() {
        return transposed ? columns : rows;
    }

    /** Returns the columns of the tile that it stands for. */
    public int depth() {
        return transposed ? rows : columns;
    }

    /** Returns where a byte of a row in memory is, in bytes. */
    public int offset(int row, int rowByte) {
        if (!swizzled) {
            return start + row * width + rowByte;
        }
        int turn = ((row * width) >>> 3) & (width - Region.CHUNK);
        return start + (rowByte & -width) * rows + row * width + ((rowByte & (width - 1)) ^ turn);
    }

    /** Returns an element of the tile that it stands for, widened. */
    public int get(int line, int k) {
        int column = transposed ? line : k;
        int perWord = element.perWord();
        int word = words[offset(transposed ? k : line, (column & -perWord) * element.bytes()) >>> 2];
        return element.widen(word, column & (perWord - 1));
    }

    /** Returns the elements of a line that fill a word, from one that is the first of a word. */
    public int word(int line, int k) {
        if (!transposed) {
            return words[offset(line, k * element.bytes()) >>> 2];
        }
        int bits = Byte.SIZE * element.bytes();
        int perWord = element.perWord();
        int word = 0;
        for (int e = 0; e < perWord; e++) {
            int whole = words[offset(k + e, (line & -perWord) * element.bytes()) >>> 2];
            word |= ((whole >>> (bits * (line & (perWord - 1)))) & (-1 >>> -bits)) << (bits * e);
        }
        return word;
    }

    public int chunks() {
        return rows * chunksInRow();
    }

    int chunksInRow() {
        return columns * element.bytes() / Region.CHUNK;
    }

    public int rowOf(int chunk) {
        return chunk / chunksInRow();
    }

    public int columnOf(int chunk) {
        return chunk % chunksInRow() * (Region.CHUNK / element.bytes());
    }

    public int offsetOf(int chunk) {
        return offset(rowOf(chunk), chunk % chunksInRow() * Region.CHUNK);
    }

    /** Returns the index of a chunk's first word. The mask only tells the compiler that it is aligned. */
    int wordOf(int chunk) {
        return (offsetOf(chunk) >>> 2) & -4;
    }

    /** Returns whether it lies within a matrix, and each thread's share is whole batches of chunks, which move together. */
    private boolean movesInBatches(Region region, int row, int column, int threads) {
        return region.isDense() && chunks() % (threads * batch(threads)) == 0 && region.has(row, column, rows, columns);
    }

    private int batch(int threads) {
        return Math.max(1, Math.min(chunks() / threads, BATCH));
    }

    /** Is like {@link #fill}, but sooner done if the registers are there to spare. */
    void fillInBatches(Region from, int row, int column, int threads) {
        if (!movesInBatches(from, row, column, threads)) {
            fill(from, row, column, threads);
            return;
        }
        int[] held = new int[4 * batch(threads)];
        for (int done = 0; done < chunks(); done += threads * batch(threads)) {
            Gpu.unroll(1);
            for (int i = 0; i < batch(threads); i++) {
                int chunk = done + i * threads + Gpu.threadIdX();
                Gpu.copy128(from.view(), from.index(row + rowOf(chunk), column + columnOf(chunk)), held, 4L * i);
            }
            for (int i = 0; i < batch(threads); i++) {
                Gpu.copy128(held, 4L * i, words, wordOf(done + i * threads + Gpu.threadIdX()));
            }
        }
    }

    /** Copies this thread's share of it from a place in a matrix. */
    public void fill(Region from, int row, int column, int threads) {
        for (int chunk = Gpu.threadIdX(); chunk < chunks(); chunk += threads) {
            Gpu.unroll(1);
            from.read(row + rowOf(chunk), column + columnOf(chunk), words, wordOf(chunk));
        }
    }
}
