package dev.kiln.runtime.specialize;

import dev.kiln.gpu.View;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.code.JavaMethod.Passing;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.ValueShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Has only the copy that a file or a binary held. It takes objects of that copy's shapes, or else their leaves. */
public final class FinishedCopy extends Specializer {
    private final Copy only;
    private final List<String> shapes = new ArrayList<>();

    private FinishedCopy(Copy only) {
        super(only.entry.signature.name());
        this.only = only;
        Entrypoint entry = only.entry;
        for (int argument = 0, leaves = 0; leaves < entry.parameters.length || argument < entry.shapes.size(); ) {
            String shape = ValueShape.at(entry.shapes, argument++);
            leaves += leavesOf(shape);
            if (!ValueShape.isFixed(shape)) {
                shapes.add(shape);
                passing.add(shape.equals(ValueShape.DECLARED) ? Passing.PLAIN : Passing.SHAPED);
            }
        }
    }

    /** Returns null if the copy takes no objects, as when it has only fixed parameters. */
    public static @Nullable Specializer of(Copy only) {
        var specializer = new FinishedCopy(only);
        return specializer.takesObjects() ? specializer : null;
    }

    private static boolean isLeaf(@Nullable Object value) {
        return value instanceof Buffer || value instanceof View || (value != null && Boxes.isBox(value.getClass()));
    }

    private int leavesOf(String shape) {
        try {
            return ValueShape.parse(shape).leaves();
        } catch (IllegalArgumentException e) {
            throw new KilnException("the property " + ValueShape.KEY + " of " + name + " is damaged", e);
        }
    }

    @Override
    public boolean areLeaves(@Nullable Object[] values) {
        for (int i = 0; i < Math.min(values.length, passing.size()); i++) {
            if (passing.get(i) == Passing.SHAPED && !isLeaf(values[i])) {
                return false;
            }
        }
        return values.length == only.entry.parameters.length;
    }

    @Override
    Copy copyFor(@Nullable ObjectArgument[] objects) {
        for (int i = 0; i < objects.length; i++) {
            if (passing.get(i) == Passing.SHAPED
                    && !Objects.requireNonNull(objects[i]).shape.equals(shapes.get(i))) {
                throw new IllegalArgumentException("argument " + i + " of " + name + " has other classes or lambdas"
                        + " than its code was compiled for. Compile it for this argument, or name the kernel by a"
                        + " method reference, which is compiled for whatever it is given");
            }
        }
        return only;
    }
}
