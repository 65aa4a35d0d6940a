package dev.kiln.runtime.specialize;

import dev.kiln.gpu.RecordView;
import dev.kiln.gpu.RecordView2D;
import dev.kiln.gpu.RecordView3D;
import dev.kiln.runtime.code.JavaMethod;
import dev.kiln.runtime.code.JavaMethod.Passing;
import dev.kiln.runtime.memory.BufferBacking;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.RecordLayout;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.Dissection;
import dev.kiln.target.internal.ValueShape;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Compiles a running method for each shape that it meets. */
public final class MethodSpecializer extends Specializer {
    private static final int MOST_COPIES = 64;
    private static final String CAPTURED = "What a lambda or object::method has captured is no parameter, and cannot be"
            + " fixed. Make it one, as in withConstant(0, model).kernel(Model::forward)";

    /** Takes a module, and the arguments that its copy holds. */
    private final BiFunction<KernelModule, Object[], Copy> loader;

    private final ShapedModules shapedModules;
    private final JavaMethod method;
    private final KernelModule module;

    /** For each argument of a launch, its place among the method's. */
    private final List<Integer> places = new ArrayList<>();

    // These describe what the kernel itself holds: fixed and captured values.
    private final List<String> heldShapes = new ArrayList<>();
    private final Set<Class<?>> heldClasses = new LinkedHashSet<>();
    private final List<Object> heldLeaves = new ArrayList<>();

    /** The device caches code too, but not under every option, and it may unload what no kernel holds. */
    private final Map<List<Object>, Copy> copies = new ConcurrentHashMap<>();

    public MethodSpecializer(
            JavaMethod method,
            Map<Integer, Object> constants,
            ShapedModules shapedModules,
            BiFunction<KernelModule, Object[], Copy> loader) {
        super(method.name);
        this.shapedModules = shapedModules;
        this.loader = loader;
        this.method = method;
        module = method.module;
        int captured = method.captures.length;
        for (int index : constants.keySet()) {
            if (index >= method.passing.size() - captured) {
                throw new IllegalArgumentException("parameter " + index + " of " + name + " is fixed, but"
                        + " it has only " + (method.passing.size() - captured) + ", which count from 0"
                        + (captured > 0 ? ". " + CAPTURED : ""));
            }
        }
        List<Object> capturedLeaves = new ArrayList<>();
        for (int i = 0; i < method.passing.size(); i++) {
            Object constant = constants.get(i - captured);
            if (i < captured) {
                capture(method.passing.get(i), method.captures[i], capturedLeaves);
            } else if (constant != null) {
                String subject = "parameter " + (i - captured) + " of " + name + " is fixed to";
                // The front end widens it.
                if (!Boxes.widens(unboxed(constant.getClass()), unboxed(method.typeOf(i)))) {
                    requireType(i, constant, subject, captured > 0 ? ". " + CAPTURED : "");
                }
                hold(new ObjectArgument(subject, constant, true), heldLeaves);
            } else {
                heldShapes.add(ValueShape.DECLARED);
                passing.add(method.passing.get(i));
                places.add(i);
            }
        }
        heldLeaves.addAll(capturedLeaves);
    }

    /** Returns the copy for the declared types, or null if only a launch's arguments can say what to compile. */
    public @Nullable Copy compileIfKnown() {
        return passing.contains(Passing.SHAPED) ? null : copyFor(new ObjectArgument[0]);
    }

    private void capture(Passing declared, @Nullable Object value, List<Object> leaves) {
        if (value == null
                || declared == Passing.SHAPED
                || lacksStruct(value)
                || value.getClass().isArray()) {
            hold(new ObjectArgument("a kernel in " + module.name() + " captures", value, false), leaves);
        } else {
            heldShapes.add(ValueShape.DECLARED);
            leaves.add(value);
        }
    }

    private void hold(ObjectArgument object, List<Object> leaves) {
        heldShapes.add(object.shape);
        heldClasses.addAll(object.classes);
        leaves.addAll(object.leaves);
    }

    private static List<Object> keyOf(@Nullable ObjectArgument[] objects) {
        List<Object> key = new ArrayList<>();
        for (int i = 0; i < objects.length; i++) {
            ObjectArgument object = objects[i];
            if (object != null) {
                Collections.addAll(key, i, object.shape, object.classes);
            }
        }
        return key;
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

    private Copy compile(KernelModule shaped) {
        Copy copy = loader.apply(shaped, heldLeaves.toArray());
        if (!copy.entry.shapes.equals(shaped.option(ValueShape.KEY))) {
            throw new KilnException("the code that was found for " + name + " was compiled for other objects"
                    + " or constants. A KernelResolver must heed the options of the module that it is given");
        }
        return copy;
    }

    @Override
    void checkType(int index, @Nullable Object value, String subject) {
        requireType(places.get(index), value, subject, "");
    }

    private void requireType(int argument, @Nullable Object value, String subject, String hint) {
        Class<?> declared = method.typeOf(argument);
        if (value != null
                && !declared.isInstance(value)
                && !MethodType.methodType(declared).wrap().returnType().isInstance(value)) {
            throw new IllegalArgumentException(subject + " " + Dissection.describe(value.getClass())
                    + ", but the parameter has the type " + declared.getSimpleName() + ". Pass that type" + hint);
        }
    }

    private static String unboxed(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType().descriptorString();
    }

    @Override
    @Nullable
    Object typed(int index, BufferView buffer) {
        Class<?> declared = method.typeOf(places.get(index));
        Class<?> record = RecordLayout.classOf(buffer.type, module.classLoader().orElse(null));
        if (declared == Object.class) {
            Class<?> element = record != null ? record : Scalars.primitiveOf(buffer.type);
            return element == null ? null : new ObjectArgument.BufferArray(element, buffer);
        }
        if (record == null) {
            return null;
        }
        if (declared.isArray()) {
            return declared.isAssignableFrom(record.arrayType())
                    ? new ObjectArgument.BufferArray(record, buffer)
                    : null;
        }
        int rank = List.of(RecordView.class, RecordView2D.class, RecordView3D.class)
                        .indexOf(declared)
                + 1;
        return rank == 0
                ? null
                : BufferBacking.view(buffer, record, rank, _ -> {
                    throw new IllegalStateException("only a kernel uses this view");
                });
    }

    @Override
    Copy copyFor(@Nullable ObjectArgument[] objects) {
        List<Object> key = keyOf(objects);
        Copy copy = copies.get(key);
        if (copy == null) {
            List<Object> all = List.of(module, heldShapes, heldClasses, key);
            KernelModule shaped = shapedModules.get(all);
            copy = compile(shaped != null ? shaped : shapedModules.put(all, moduleFor(objects)));
            if (copies.size() >= MOST_COPIES) {
                copies.clear();
            }
            copies.put(key, copy);
        }
        return copy;
    }
}
