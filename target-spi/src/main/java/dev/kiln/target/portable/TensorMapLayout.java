package dev.kiln.target.portable;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The tensor maps that a launch makes for a kernel, as {@link dev.kiln.target.KernelAbi} describes. */
public record TensorMapLayout(List<Step> steps, List<Map> maps) {
    /** The kernel property that holds it. */
    public static final String PROPERTY = "tensor-maps";

    public static final int BYTES = 192;
    public static final int ALIGNMENT = 64;

    /** Where the word is that says whether the descriptor before it is good. */
    public static final int FLAG = 128;

    /** The address, three sizes and two strides. */
    public static final int TERMS = 6;

    /** One map. Its terms are the numbers of steps. */
    public record Map(int elementBytes, int tileRows, int tileColumns, List<Integer> terms) {}

    /** Reads the property of a kernel that takes this many maps. */
    public static TensorMapLayout of(KernelSignature kernel, int count) {
        try {
            String[] lines = kernel.properties().getOrDefault(PROPERTY, "").split("\n", -1);
            var layout = new TensorMapLayout(Step.parseList(lines[0]), new ArrayList<>());
            for (int i = 1; i <= count; i++) {
                List<Integer> words = Arrays.stream(lines[i].split(" ", -1))
                        .map(Integer::valueOf)
                        .toList();
                List<Integer> terms = words.subList(3, 3 + TERMS);
                terms.forEach(term -> Objects.checkIndex(term, layout.steps.size()));
                layout.maps.add(new Map(words.get(0), words.get(1), words.get(2), terms));
            }
            return layout;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new KilnException(
                    kernel + " takes tensor maps, but its property " + PROPERTY
                            + " does not describe them. Compile the Java kernel to a .kiln file, which keeps it",
                    e);
        }
    }

    @Override
    public String toString() {
        var text = new StringBuilder(Step.format(steps));
        for (Map map : maps) {
            text.append('\n').append(map.elementBytes);
            text.append(' ').append(map.tileRows).append(' ').append(map.tileColumns);
            map.terms.forEach(term -> text.append(' ').append(term));
        }
        return text.toString();
    }
}
