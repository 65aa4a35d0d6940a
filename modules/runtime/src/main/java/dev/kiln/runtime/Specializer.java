package dev.kiln.runtime;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.code.JavaMethod;
import dev.kiln.runtime.code.JavaMethod.Passing;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.ValueShape;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives the copy of a Java kernel that suits the objects of a launch. A copy is an ordinary kernel, whose parameters are
 * those objects' leaves. Safe for many threads.
 */
abstract sealed class Specializer {
    /** One for each argument that a launch passes. */
    final List<Passing> passing = new ArrayList<>();

    final String name;

    private Specializer(String name) {
        this.name = name;
    }

    /** Returns whether a launch's argument is taken apart, and not passed as it is. */
    final boolean takesApart(int index, @Nullable Object value) {
        return passing.get(index) == Passing.SHAPED || (passing.get(index) == Passing.STRUCT && lacksStruct(value));
    }

    private static boolean lacksStruct(@Nullable Object value) {
        return value instanceof Record record && ObjectArgument.holdsNull(record);
    }

    /** Returns whether a launch's values are the kernel's parameters as they stand. */
    boolean areLeaves(@Nullable Object[] values) {
        return false;
    }

    /** Refuses an object that is not of the parameter's type. */
    void checkType(int index, @Nullable Object value, String subject) {}

    /** Returns the copy for a launch's objects. An argument that is passed as it is has null. */
    abstract Kernel copyFor(@Nullable ObjectArgument[] objects);

    /** Compiles a running method for each shape that it meets. */
    static final class OfMethod extends Specializer {
        private static final int MOST_COPIES = 64;

        private final KernelLoader loader;
        private final JavaMethod method;
        private final KernelModule module;

        /** For each argument of a launch, its place among the method's. */
        private final List<Integer> places = new ArrayList<>();

        // These describe what the kernel itself holds: fixed and captured values.
        private final List<String> heldShapes = new ArrayList<>();
        private final Set<Class<?>> heldClasses = new LinkedHashSet<>();
        private final List<Object> heldLeaves = new ArrayList<>();

        /** The device caches code too, but not under every option, and it may unload what no kernel holds. */
        private final Map<KernelModule, Kernel> copies = new ConcurrentHashMap<>();

        private @Nullable Kernel withoutObjects;

        private OfMethod(KernelLoader loader, JavaMethod method, Map<Integer, Object> constants) {
            super(method.name);
            this.loader = loader;
            this.method = method;
            module = method.module;
            int captured = method.captures.length;
            for (int index : constants.keySet()) {
                if (index >= method.passing.size() - captured) {
                    throw new IllegalArgumentException("parameter " + index + " of " + name + " is fixed, but"
                            + " it has only " + (method.passing.size() - captured) + ", which count from 0");
                }
            }
            List<Object> capturedLeaves = new ArrayList<>();
            for (int i = 0; i < method.passing.size(); i++) {
                Object constant = constants.get(i - captured);
                if (i < captured) {
                    capture(method.passing.get(i), method.captures[i], capturedLeaves);
                } else if (constant != null) {
                    String subject = "parameter " + (i - captured) + " of " + name + " is fixed to";
                    method.checkType(i, constant, subject);
                    hold(new ObjectArgument(subject, constant, true), heldLeaves);
                } else {
                    heldShapes.add(ValueShape.DECLARED);
                    passing.add(method.passing.get(i));
                    places.add(i);
                }
            }
            heldLeaves.addAll(capturedLeaves);
        }

        /** Returns the kernel of a method, which is compiled at once unless that takes a launch's arguments. */
        static Kernel kernel(KernelLoader loader, JavaMethod method, Map<Integer, Object> constants) {
            var specializer = new OfMethod(loader, method, constants);
            if (specializer.passing.contains(Passing.SHAPED)) {
                return new Kernel(loader.device(), specializer);
            }
            Kernel only = specializer.compile(specializer.moduleFor(new ObjectArgument[0]));
            specializer.withoutObjects = only;
            return specializer.passing.contains(Passing.STRUCT) ? only.with(specializer) : only;
        }

        private void capture(Passing declared, @Nullable Object value, List<Object> leaves) {
            if (value == null
                    || declared == Passing.SHAPED
                    || lacksStruct(value)
                    || value.getClass().isArray()) {
                hold(new ObjectArgument("a kernel in " + module.name() + " captures", value, false), leaves);
            } else {
                heldShapes.add(ValueShape.DECLARED);
                leaves.add(Objects.requireNonNull(Launch.unwrapped(value)));
            }
        }

        private void hold(ObjectArgument object, List<Object> leaves) {
            heldShapes.add(object.shape);
            heldClasses.addAll(object.classes);
            leaves.addAll(object.leaves);
        }

        private KernelModule moduleFor(@Nullable ObjectArgument[] objects) {
            List<String> shapes = new ArrayList<>(heldShapes);
            Set<Class<?>> classes = new LinkedHashSet<>(heldClasses);
            for (int i = 0; i < objects.length; i++) {
                ObjectArgument object = objects[i];
                if (object != null) {
                    shapes.set(places.get(i), object.shape);
                    classes.addAll(object.classes);
                }
            }
            return Dissection.seeing(module.withOption(ValueShape.KEY, ValueShape.trimmed(shapes)), classes);
        }

        private Kernel compile(KernelModule shaped) {
            Kernel copy = loader.compile(shaped, heldLeaves.toArray());
            if (!copy.entry().shapes.equals(shaped.option(ValueShape.KEY))) {
                throw new KilnException("the code that was found for " + name + " was compiled for other objects"
                        + " or constants. A KernelResolver must heed the options of the module that it is given");
            }
            return copy;
        }

        @Override
        void checkType(int index, @Nullable Object value, String subject) {
            method.checkType(places.get(index), value, subject);
        }

        @Override
        Kernel copyFor(@Nullable ObjectArgument[] objects) {
            boolean none = true;
            for (ObjectArgument object : objects) {
                none &= object == null;
            }
            if (none && withoutObjects != null) {
                return withoutObjects;
            }
            KernelModule shaped = moduleFor(objects);
            Kernel copy = copies.get(shaped);
            if (copy == null) {
                copy = compile(shaped);
                if (copies.size() >= MOST_COPIES) {
                    copies.clear();
                }
                copies.put(shaped, copy);
            }
            return copy;
        }
    }

    /** Has only the copy that a file or a binary held. It takes objects of that copy's shapes, or else their leaves. */
    static final class OfCode extends Specializer {
        private final Kernel only;
        private final List<String> shapes = new ArrayList<>();

        private OfCode(Kernel only) {
            super(only.entry().signature.name());
            this.only = only;
            Entrypoint entry = only.entry();
            for (int argument = 0, leaves = 0; leaves < entry.parameters.length || argument < entry.shapes.size(); ) {
                String shape = ValueShape.at(entry.shapes, argument++);
                leaves += leavesOf(shape);
                if (!ValueShape.isFixed(shape)) {
                    shapes.add(shape);
                    passing.add(shape.equals(ValueShape.DECLARED) ? Passing.PLAIN : Passing.SHAPED);
                }
            }
        }

        static Kernel kernel(Kernel only) {
            var specializer = new OfCode(only);
            return specializer.passing.contains(Passing.SHAPED) ? only.with(specializer) : only;
        }

        private int leavesOf(String shape) {
            try {
                return ValueShape.parse(shape).leaves();
            } catch (IllegalArgumentException e) {
                throw new KilnException("the property " + ValueShape.KEY + " of " + name + " is damaged", e);
            }
        }

        @Override
        boolean areLeaves(@Nullable Object[] values) {
            for (int i = 0; i < Math.min(values.length, passing.size()); i++) {
                if (passing.get(i) == Passing.SHAPED && !Launch.isLeaf(values[i])) {
                    return false;
                }
            }
            return values.length == only.parameters().size();
        }

        @Override
        Kernel copyFor(@Nullable ObjectArgument[] objects) {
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
}
