package dev.kiln.runtime.tune;

import dev.kiln.gpu.View;
import dev.kiln.gpu.View2D;
import dev.kiln.gpu.View3D;
import dev.kiln.runtime.launch.GridRequest;
import dev.kiln.runtime.memory.BufferBacking;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.TensorMapView;
import dev.kiln.target.codec.Encoder;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.Dissection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What may decide which choice is fastest: constants, the shapes of objects, and sizes rounded up to powers of two. Other
 * numbers are left out, since a seed or a step would be tuned for again and again. Not changed once it is in a key.
 */
final class Traits {
    /** Texts, numbers, classes and other traits. */
    private final List<Object> parts = new ArrayList<>();

    private int hash;

    private final class Parts extends Dissection {
        Parts(String subject, boolean fixed) {
            super(subject, fixed);
        }

        @Override
        protected boolean visitMemory(Object value) {
            if (!(value instanceof View || value instanceof View2D || value instanceof View3D)) {
                return false;
            }
            addBuffer(BufferBacking.behind(value));
            addView(value.getClass(), null, value);
            return true;
        }

        void addAll(Object value) {
            addText(shapeOf(value));
            classes.forEach(Traits.this::addClass);
        }
    }

    void addText(String text) {
        add(text);
    }

    void addClass(Class<?> type) {
        add(type);
    }

    void addTraits(Traits other) {
        add(other);
    }

    /** Throws {@link IllegalArgumentException} for a value that no kernel can take. */
    void addConstants(Map<Integer, Object> constants) {
        for (var constant : new TreeMap<>(constants).entrySet()) {
            add(constant.getKey());
            new Parts("parameter " + constant.getKey() + " is fixed to", true).addAll(constant.getValue());
        }
    }

    void addArguments(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof BufferView buffer) {
                addBuffer(buffer);
            } else if (value instanceof TensorMapView map) {
                addBuffer(map.tensor);
            } else if (value == null || Boxes.isBox(value.getClass())) {
                addText(value == null ? "null" : "number");
            } else {
                addObject(value);
            }
        }
    }

    /** The block is left out: it is a choice's, or else the same for all of them. */
    void addGrid(GridRequest grid) {
        addText(grid.countsThreads() ? "threads" : "blocks");
        addSize(grid.x());
        addSize(grid.y());
        addSize(grid.z());
        addSize(grid.sharedBytes());
    }

    private void addObject(Object value) {
        try {
            new Parts("an argument is", false).addAll(value);
        } catch (IllegalArgumentException notForJava) {
            // It is a struct's bytes, or else the launch refuses it in better words.
            addText("opaque");
        }
    }

    private void addBuffer(BufferView buffer) {
        addText(buffer.type.toString());
        for (long size : buffer.shape.sizes) {
            addSize(size);
        }
    }

    private void addSize(long size) {
        add(size == 0 ? -1 : Long.SIZE - Long.numberOfLeadingZeros(size - 1));
    }

    private void add(Object part) {
        parts.add(part);
        hash = 31 * hash + part.hashCode();
    }

    /** Writes it for another process, which knows a class by its files. */
    void write(Encoder out) {
        out.int32(parts.size());
        for (Object part : parts) {
            if (part instanceof Traits nested) {
                nested.write(out);
            } else {
                out.text(part instanceof Class<?> type ? ClassFiles.fingerprint(type) : part.toString());
            }
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Traits that && hash == that.hash && parts.equals(that.parts));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
