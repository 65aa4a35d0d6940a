package dev.kiln.target;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Where the scalars of a value lie in memory, on every device: a scalar, a vector, or a struct of any of the three.
 * Structs are padded as in C. Immutable.
 */
public final class DataLayout {
    static final int MAX_SIZE = 1 << 20;
    static final int MAX_DEPTH = 256;

    private final List<DataLayout> members;
    private final boolean vector;
    private final List<ElementType> scalars;
    private final int[] scalarOffsets;
    private final int size;
    private final int alignment;
    private final int depth;

    private DataLayout(ElementType type) {
        members = List.of();
        vector = false;
        scalars = List.of(type);
        scalarOffsets = new int[1];
        size = type.size();
        alignment = size;
        depth = 0;
    }

    private DataLayout(List<DataLayout> members, boolean vector) {
        this.members = members;
        this.vector = vector;
        int[] starts = new int[members.size()];
        int end = 0;
        int widest = 1;
        int deepest = 0;
        List<ElementType> all = new ArrayList<>();
        for (int i = 0; i < starts.length; i++) {
            DataLayout member = members.get(i);
            starts[i] = alignUp(end, member.alignment);
            end = starts[i] + member.size;
            deepest = Math.max(deepest, member.depth);
            if (end > MAX_SIZE || deepest >= MAX_DEPTH) {
                throw new IllegalArgumentException(
                        "a struct may take at most " + MAX_SIZE + " bytes, and be nested " + MAX_DEPTH + " deep");
            }
            widest = Math.max(widest, member.alignment);
            all.addAll(member.scalars);
        }
        scalars = List.copyOf(all);
        scalarOffsets = new int[all.size()];
        for (int i = 0, next = 0; i < starts.length; i++) {
            for (int offset : members.get(i).scalarOffsets) {
                scalarOffsets[next++] = starts[i] + offset;
            }
        }
        alignment = vector ? Integer.highestOneBit(2 * end - 1) : widest;
        size = alignUp(end, alignment);
        depth = deepest + 1;
    }

    /** Returns the layout of a scalar, which is aligned to its size: {@code f32}. A record type gives its own. */
    public static DataLayout scalar(ElementType type) {
        return type.layout().isPresent() ? type.layout().get() : new DataLayout(type);
    }

    /**
     * Returns the layout of a vector, whose size and alignment are the next power of two: {@code vector<3xf32>}.
     *
     * @throws IllegalArgumentException if the type is {@code i1}, or the length is not from 1 to 512
     */
    public static DataLayout vector(ElementType type, int length) {
        if (type == ElementType.I1 || type.layout().isPresent() || length < 1 || length > 512) {
            throw new IllegalArgumentException(
                    "there is no vector of " + length + " " + type + ": it holds 1 to 512 numbers of 8 bits or more");
        }
        return new DataLayout(Collections.nCopies(length, scalar(type)), true);
    }

    /**
     * Returns the layout of a struct: {@code struct<i8, struct<i8, f64>>}. An empty member is left out.
     *
     * @throws IllegalArgumentException if it takes more than 1 MiB, or is nested more than 256 deep
     */
    public static DataLayout struct(List<DataLayout> members) {
        List<DataLayout> filled = new ArrayList<>();
        for (DataLayout member : members) {
            if (member.size > 0) {
                filled.add(member);
            }
        }
        return new DataLayout(List.copyOf(filled), false);
    }

    static DataLayout ofScalars(List<ElementType> types) {
        List<DataLayout> members = new ArrayList<>();
        for (ElementType type : types) {
            members.add(scalar(type));
        }
        return struct(members);
    }

    static int alignUp(int offset, int alignment) {
        return (offset + alignment - 1) & -alignment;
    }

    /** Returns the number of bytes, with the padding at the end. */
    public int size() {
        return size;
    }

    /** Returns the alignment in bytes. */
    public int alignment() {
        return alignment;
    }

    /** Returns the members of a struct or the elements of a vector, and nothing for a scalar. */
    public List<DataLayout> members() {
        return members;
    }

    /** Returns the type of every scalar, however deeply it is nested, in order. */
    public List<ElementType> scalars() {
        return scalars;
    }

    /** Returns where one of the {@link #scalars} starts. */
    public int offset(int scalar) {
        return scalarOffsets[scalar];
    }

    /** Returns a struct of the same scalars with no nesting, which may need less padding. */
    public DataLayout flattened() {
        return ofScalars(scalars);
    }

    /** Returns whether it has no vector, and its nesting changes no offset and neither size nor alignment. */
    boolean isAsIfFlat() {
        DataLayout flat = flattened();
        return !hasVector()
                && size == flat.size
                && alignment == flat.alignment
                && Arrays.equals(scalarOffsets, flat.scalarOffsets);
    }

    private boolean hasVector() {
        boolean found = vector;
        for (DataLayout member : members) {
            found |= member.hasVector();
        }
        return found;
    }

    boolean isScalar() {
        return members.isEmpty() && !scalars.isEmpty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataLayout that
                && vector == that.vector
                && scalars.equals(that.scalars)
                && members.equals(that.members);
    }

    @Override
    public int hashCode() {
        return Objects.hash(size, scalars.size());
    }

    /** Returns the notation that {@link Parameter#parseList} reads. */
    @Override
    public String toString() {
        if (isScalar()) {
            return scalars.getFirst().toString();
        }
        if (vector) {
            return "vector<" + members.size() + "x" + scalars.getFirst() + ">";
        }
        var text = new StringJoiner(", ", "struct<", ">");
        for (DataLayout member : members) {
            text.add(member.toString());
        }
        return text.toString();
    }
}
