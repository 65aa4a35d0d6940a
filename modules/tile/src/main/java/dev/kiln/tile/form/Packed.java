package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;

/** A thread's share of a tile in a narrower type. Each word has the next elements of a row that the thread holds. */
public final class Packed {
    public final Layout layout;
    public final Element element;
    public final int rows;
    public final int columns;

    /** The words of each row. */
    public final int width;

    public final int[] words;

    Packed(Cells cells, Element element) {
        layout = cells.layout;
        this.element = element;
        rows = cells.rows;
        columns = cells.columns;
        Form form = Form.ofTarget();
        int perWord = element.perWord();
        width = cells.width / perWord;
        words = new int[cells.height * width];
        for (int w = 0; w < words.length; w++) {
            int at = w * perWord;
            if (perWord == 1) {
                words[w] = cells.bits[at];
            } else if (perWord == 2) {
                words[w] = form.pack(element, cells.bits[at], cells.bits[at + 1]);
            } else {
                for (int e = 0; e < perWord; e++) {
                    words[w] |= element.narrow(cells.bits[at + e]) << (Byte.SIZE * e);
                }
            }
        }
    }

    /** Returns an element that the thread holds, widened. */
    int at(int i, int j) {
        return element.widen(words[i * width + j / element.perWord()], j % element.perWord());
    }

    /** Writes the thread's share to a tile of the same sizes in shared memory. */
    void writeTo(Staged to) {
        int perWord = element.perWord();
        for (int i = 0; i < layout.heldRows(rows); i++) {
            for (int w = 0; w < width; w++) {
                int word = words[i * width + w];
                int column = layout.column(w * perWord, columns);
                if (layout.run() < perWord) {
                    // The word has two runs of two bytes. Neighbours swap one, so each has four in a row.
                    int other = Gpu.shuffleXor(word, layout.laneStep());
                    boolean odd = layout.part() % 2 == 1;
                    word = odd ? (other >>> 16) | (word & 0xffff0000) : (word & 0xffff) | (other << 16);
                    column = odd ? layout.column(w * perWord + 2, columns) - 2 : column;
                }
                if (layout.hasRow(i, rows)) {
                    to.words[to.offset(layout.row(i, rows), column * element.bytes()) >>> 2] = word;
                }
            }
        }
    }
}
