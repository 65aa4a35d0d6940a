package dev.kiln.target.portable;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The arrays that a launch places in a kernel's dynamic shared memory, as {@link dev.kiln.target.KernelAbi} describes. */
public record SharedLayout(List<Step> steps, List<Array> arrays) {
    /** The kernel property that holds it. */
    public static final String PROPERTY = "shared-arrays";

    private static final int ALIGNMENT = 16;

    /**
     * One array.
     *
     * @param site the number of the call in the source. Its arrays of equal lengths are one
     * @param rows the step that gives the first length
     * @param columns the step that gives the second, which is 1 for an array of one dimension
     * @param place for messages
     */
    public record Array(int site, int elementBytes, int rows, int columns, String place) {}

    /** Returns how far after an array the next one starts. An empty one takes room too, so that its address is its own. */
    public static long room(long bytes) {
        return Math.max(ALIGNMENT, (bytes + ALIGNMENT - 1) & -ALIGNMENT);
    }

    /** Reads the property of a kernel that takes this many offsets. */
    public static SharedLayout of(KernelSignature kernel, int offsets) {
        try {
            SharedLayout layout = parse(kernel.properties().getOrDefault(PROPERTY, ""));
            Objects.checkIndex(layout.arrays.size() - offsets, 1);
            return layout;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new KilnException(
                    kernel + " takes the offsets of shared arrays, but its property " + PROPERTY
                            + " does not describe them. Compile the Java kernel to a .kiln file, which keeps it",
                    e);
        }
    }

    private static SharedLayout parse(String text) {
        String[] lines = text.split("\n", -1);
        List<Array> arrays = new ArrayList<>();
        for (int i = 1; i < lines.length; i++) {
            String[] words = lines[i].split(" ", 5);
            arrays.add(new Array(
                    Integer.parseInt(words[0]),
                    Integer.parseInt(words[1]),
                    Integer.parseInt(words[2]),
                    Integer.parseInt(words[3]),
                    words[4]));
        }
        return new SharedLayout(Step.parseList(lines[0]), arrays);
    }

    @Override
    public String toString() {
        var text = new StringBuilder(Step.format(steps));
        for (Array array : arrays) {
            text.append('\n').append(array.site).append(' ').append(array.elementBytes);
            text.append(' ').append(array.rows).append(' ').append(array.columns);
            text.append(' ').append(FaultSite.oneLine(array.place));
        }
        return text.toString();
    }
}
