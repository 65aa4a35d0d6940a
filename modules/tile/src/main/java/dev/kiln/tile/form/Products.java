package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Brings the factors of a product to where a form wants them, and has the product that needs no matrix unit. */
public final class Products {
    private Products() {}

    /** Returns a tile plus a product. */
    public static Cells add(Cells tile, boolean floats, Operand left, Operand right) {
        Shapes.requireProduct(tile, floats, left, right);
        Form form = Form.ofTarget();
        boolean held = left.staged == null && !left.transposed && form.takesHeld(left.element);
        Operand first = left;
        Staged second = right.staged;
        if (second == null || (left.staged == null && !held)) {
            int leftBytes = held ? 0 : left.bytesToStage();
            int[] words = scratch(form, leftBytes + right.bytesToStage());
            int start = form.alignedStart(words);
            first = held ? left : Operand.of(left.stage(words, start), null);
            second = right.stage(words, start + leftBytes);
            form.share();
        }
        // The factors of a walk stay where they are for a while, so the matrix unit need not be waited for. One in
        // registers would be overwritten meanwhile.
        Loader loader = left.loader != null ? right.loader : null;
        boolean lags = loader != null && loader.allowsLag() && form.canLag(tile, first.staged, second.transpose());
        int[] before = lags ? tile.bits : tile.settled().bits;
        var sums = new Cells(tile.rows, tile.columns, lags);
        for (int i = 0; i < sums.bits.length; i++) {
            sums.bits[i] = before[i];
        }
        if (loader != null && lags) {
            form.startProduct(sums, Objects.requireNonNull(first.staged), second.transpose());
            loader.noteLag();
        } else {
            form.multiply(sums, first.held, first.staged, second.transpose());
        }
        return sums;
    }

    static Staged throughScratch(Operand held) {
        int[] words = scratch(Form.ofTarget(), held.bytesToStage());
        Staged staged = held.stage(words, 0);
        Gpu.barrier();
        return staged;
    }

    private static int[] scratch(Form form, int bytes) {
        int[] words = Scratch.words((bytes + form.alignmentSlack()) / Integer.BYTES);
        Gpu.barrier();
        return words;
    }

    /** Adds the products one step of the depth at a time, in order. A held factor must have whole rows in each thread. */
    static void plain(Cells sums, @Nullable Packed held, @Nullable Staged left, Staged right) {
        Layout layout = sums.layout;
        Element element = right.element;
        // Where the columns of the sums are adjacent in memory, one load serves several.
        int together = right.transposed && element.perWord() <= layout.run() ? element.perWord() : 1;
        for (int k = 0; k < right.depth(); k++) {
            Gpu.unroll(4);
            for (int i = 0; i < sums.height; i++) {
                int a = left != null
                        ? left.get(layout.row(i, sums.rows), k)
                        : Objects.requireNonNull(held).at(i, k);
                for (int j = 0; j < sums.width; j += together) {
                    int column = layout.column(j, sums.columns);
                    if (together > 1) {
                        int word = right.words[right.offset(k, column * element.bytes()) >>> 2];
                        for (int e = 0; e < together; e++) {
                            addTo(sums.bits, i * sums.width + j + e, element, a, element.widen(word, e));
                        }
                    } else {
                        addTo(sums.bits, i * sums.width + j, element, a, right.get(column, k));
                    }
                }
            }
        }
    }

    private static void addTo(int[] sums, int at, Element element, int a, int b) {
        sums[at] = element.isFloat()
                ? Float.floatToRawIntBits(
                        Math.fma(Float.intBitsToFloat(a), Float.intBitsToFloat(b), Float.intBitsToFloat(sums[at])))
                : sums[at] + a * b;
    }
}
