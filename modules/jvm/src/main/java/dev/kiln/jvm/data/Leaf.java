package dev.kiln.jvm.data;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.gpu.View;
import dev.kiln.gpu.View2D;
import dev.kiln.gpu.View3D;
import dev.kiln.gpu.internal.ViewAccess;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.target.MemRefType;
import dev.kiln.target.Parameter;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a kernel's signature: a number, a struct, an array or a view.
 *
 * @param rank that of an array or a view, and 0 for a value
 */
record Leaf(Class<?> element, int rank, boolean isArray) {
    private static final int WORD = Long.BYTES;

    /** @param record the class of the elements, if the type is a view of records */
    static Leaf of(Class<?> type, @Nullable Class<?> record) {
        int rank = rankOfView(type);
        if (rank == 0) {
            return type.isArray() ? new Leaf(type.componentType(), 1, true) : new Leaf(type, 0, false);
        }
        String kind = type.getSimpleName().replaceFirst("View.*", "").toLowerCase(Locale.ROOT);
        return new Leaf(Objects.requireNonNull(record != null ? record : Class.forPrimitiveName(kind)), rank, false);
    }

    /** Returns 0 for a class that is not one of the final classes of views. */
    static int rankOfView(Class<?> type) {
        return Modifier.isFinal(type.getModifiers())
                ? List.<Class<?>>of(View.class, View2D.class, View3D.class)
                                .indexOf(Objects.requireNonNullElse(type.getSuperclass(), Object.class))
                        + 1
                : 0;
    }

    Parameter parameter() {
        Element form = Element.of(element);
        if (rank == 0) {
            return Parameter.of(form.argumentLayout());
        }
        if (rank == 1) {
            return isArray ? Parameter.array(form.bufferType()) : Parameter.view(form.bufferType());
        }
        long[] sizes = new long[rank];
        Arrays.fill(sizes, MemRefType.DYNAMIC);
        long[] strides = Arrays.copyOf(sizes, rank);
        strides[rank - 1] = 1;
        return Parameter.memRef(MemRefType.of(form.bufferType(), sizes).withLayout(0, strides));
    }

    /** Returns the device memory that the packed argument of an array or a view reaches. */
    MemorySegment range(MemorySegment packed) {
        long[] sizes = sizes(packed);
        long[] strides = strides(packed);
        long last = 0;
        for (int d = 0; d < rank; d++) {
            if (sizes[d] > 1 && strides[d] < 0) {
                throw new IllegalArgumentException(
                        "a view's rows cannot run backwards. Mirror the index in the kernel");
            }
            last += (sizes[d] - 1) * strides[d];
        }
        boolean empty = Arrays.stream(sizes).anyMatch(size -> size == 0);
        return Bytes.at(
                packed.get(JAVA_LONG, 0),
                empty ? 0 : (last + 1) * Element.of(element).size());
    }

    /** A memref has two addresses and an offset before its sizes and strides, and any other buffer one address. */
    private long[] sizes(MemorySegment packed) {
        return packed.asSlice(rank == 1 ? WORD : 3 * WORD, (long) rank * WORD).toArray(JAVA_LONG);
    }

    private long[] strides(MemorySegment packed) {
        return rank == 1
                ? new long[] {1}
                : packed.asSlice((3L + rank) * WORD, (long) rank * WORD).toArray(JAVA_LONG);
    }

    Object unpack(MemorySegment packed, World world, LaunchMemory memory) {
        Element form = Element.of(world.counterpart(element));
        if (rank == 0) {
            return form.readArgument(packed, 0);
        }
        return isArray
                ? memory.array(form, range(packed))
                : ViewAccess.get()
                        .create(form.type(), memory.view(form, range(packed)), sizes(packed), strides(packed));
    }
}
