package dev.kiln.runtime.specialize;

import dev.kiln.runtime.launch.GridRequest;
import dev.kiln.runtime.launch.PackedLaunch;
import dev.kiln.runtime.memory.BufferView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A launch of the copy of a Java kernel that suits its objects, each of which fills a run of that copy's parameters. */
public final class ShapedLaunch {
    public final Copy copy;
    public final PackedLaunch packed;
    private final Specializer specializer;

    /** Null for an argument that is passed as it is. */
    private final @Nullable ObjectArgument[] objects;

    /** Where each argument's run starts, and where the last ends. */
    private final int[] starts;

    private ShapedLaunch(Specializer specializer, @Nullable ObjectArgument[] objects) {
        this.specializer = specializer;
        this.objects = objects;
        starts = new int[objects.length + 1];
        for (int i = 0; i < objects.length; i++) {
            ObjectArgument object = objects[i];
            starts[i + 1] = starts[i] + (object == null ? 1 : object.leaves.size());
        }
        copy = specializer.copyFor(objects);
        packed = new PackedLaunch(copy.entry, copy.held, starts[objects.length]);
        packed.groupArguments(starts);
    }

    /** Copies a launch, so that the two change apart. */
    public ShapedLaunch(ShapedLaunch from) {
        specializer = from.specializer;
        objects = from.objects;
        starts = from.starts;
        copy = from.copy;
        packed = from.packed.duplicate();
    }

    public static ShapedLaunch of(Specializer specializer, @Nullable Object[] values) {
        int expected = specializer.passing.size();
        if (values.length != expected) {
            throw new IllegalArgumentException(specializer.name + " takes " + expected + " argument"
                    + (expected == 1 ? "" : "s") + ", not " + values.length);
        }
        @Nullable ObjectArgument[] objects = new ObjectArgument[expected];
        for (int i = 0; i < expected; i++) {
            objects[i] = dissect(specializer, i, values[i]);
        }
        var launch = new ShapedLaunch(specializer, objects);
        for (int i = 0; i < expected; i++) {
            launch.fill(i, values[i]);
        }
        return launch;
    }

    private static @Nullable ObjectArgument dissect(Specializer specializer, int index, @Nullable Object value) {
        if (!specializer.takesApart(index, value)) {
            return null;
        }
        String subject = "argument " + index + " of " + specializer.name + " is";
        if (value instanceof BufferView buffer) {
            Object typed = specializer.typed(index, buffer);
            if (typed == null) {
                throw new IllegalArgumentException(
                        subject + " a buffer " + buffer + ", but the parameter is no array or"
                                + " view of those elements. Pass an object of its type, such as Matrix.of(buffer) for a Matrix, or buffer.floats() for a view");
            }
            return new ObjectArgument(subject, typed, false);
        }
        specializer.checkType(index, value, subject);
        return new ObjectArgument(subject, value, false);
    }

    private void fill(int index, @Nullable Object value) {
        ObjectArgument object = objects[index];
        if (object == null) {
            packed.set(starts[index], value);
            return;
        }
        for (int i = 0; i < object.leaves.size(); i++) {
            packed.set(starts[index] + i, object.leaves.get(i));
        }
    }

    /** Changes an argument. A change of an object gives a new launch, and leaves this one as it was. */
    public ShapedLaunch set(int index, @Nullable Object value, GridRequest grid) {
        Objects.checkIndex(index, objects.length);
        if (objects[index] == null && !specializer.takesApart(index, value)) {
            fill(index, value);
            return this;
        }
        @Nullable ObjectArgument[] changed = objects.clone();
        changed[index] = dissect(specializer, index, value);
        var next = new ShapedLaunch(specializer, changed);
        next.fill(index, value);
        for (int i = 0; i < objects.length; i++) {
            for (int leaf = 0; i != index && leaf < starts[i + 1] - starts[i]; leaf++) {
                next.packed.copyArgument(next.starts[i] + leaf, packed, starts[i] + leaf);
            }
        }
        next.packed.setGrid(grid);
        return next;
    }

    /** Returns the copy's parameter for an argument that is a number. */
    public int scalar(int index) {
        if (objects[Objects.checkIndex(index, objects.length)] != null) {
            throw new IllegalArgumentException(
                    "argument " + index + " of " + specializer.name + " is an object. Change it with set");
        }
        return starts[index];
    }
}
