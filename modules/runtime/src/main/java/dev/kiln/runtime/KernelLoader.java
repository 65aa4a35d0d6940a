package dev.kiln.runtime;

import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.code.Background;
import dev.kiln.runtime.code.CodeFinder;
import dev.kiln.runtime.code.CodeRequest;
import dev.kiln.runtime.code.JavaMethod;
import dev.kiln.runtime.code.ModuleCache;
import dev.kiln.runtime.lifetime.Lifetime;
import dev.kiln.runtime.specialize.Copy;
import dev.kiln.runtime.specialize.MethodSpecializer;
import dev.kiln.runtime.tune.Settings;
import dev.kiln.runtime.tune.Subject;
import dev.kiln.runtime.tune.Tuner;
import dev.kiln.runtime.tune.Variants;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Compiles and loads kernels for one device, with one set of compile options and target flags. A {@link Device} is the
 * loader with the defaults. Immutable, and safe for many threads at once.
 *
 * <p>Loaded code is cached, so asking again is cheap, and threads that ask together share one compile. Source that can
 * include other files is checked against them each time. A lambda is compiled for the classes and the
 * lambdas among what it captures, while the numbers and views among it become its first arguments.
 */
public abstract sealed class KernelLoader permits Device, KernelLoader.Configured {
    private static final Object[] NO_CAPTURES = {};

    private final CodeFinder finder;
    private final TargetAttribute target;
    private final CompileOptions options;
    private final int settingsHash;
    private final Map<Integer, Object> constants;

    /** Empty unless kernels are tuned. */
    private final List<Settings> choices;

    private final boolean background;

    static final class Configured extends KernelLoader {
        private final Device device;

        private Configured(
                KernelLoader from,
                TargetAttribute target,
                CompileOptions options,
                Map<Integer, Object> constants,
                List<Settings> choices,
                boolean background) {
            super(from.finder, target, options, constants, choices, background);
            device = from.device();
        }

        @Override
        Device device() {
            return device;
        }
    }

    KernelLoader(CodeFinder finder, TargetAttribute target, CompileOptions options) {
        this(finder, target, options, Map.of(), List.of(), false);
    }

    private KernelLoader(
            CodeFinder finder,
            TargetAttribute target,
            CompileOptions options,
            Map<Integer, Object> constants,
            List<Settings> choices,
            boolean background) {
        this.background = background;
        this.constants = constants;
        this.choices = choices;
        this.finder = finder;
        this.target = target;
        this.options = options;
        settingsHash = 31 * target.hashCode() + options.hashCode();
    }

    abstract Device device();

    /** Returns what kernels are compiled for. */
    public final TargetAttribute target() {
        return target;
    }

    /** Returns a loader for the same device that compiles with these options. */
    public final KernelLoader withOptions(CompileOptions options) {
        return new Configured(this, target, options, constants, choices, background);
    }

    /** Returns a loader for the same device whose target has a flag on, such as {@code fast}. */
    public final KernelLoader withTargetFlag(String flag) {
        return new Configured(this, target.withFlag(flag, true), options, constants, choices, background);
    }

    /** Returns a loader for the same device whose target has a key set. */
    public final KernelLoader withTargetKey(String key, String value) {
        return new Configured(this, target.with(key, value), options, constants, choices, background);
    }

    /**
     * Returns a loader for the same device whose Java kernels have a parameter fixed at compile time, with one cached copy
     * for each value. It can then size an array, and a launch leaves it out.
     *
     * @param parameter its index among those that a launch would pass if none were fixed
     * @param value a boxed primitive that Java could assign to the parameter, an enum constant, or a record, lambda or
     *     other object with final fields. All of its numbers become constants, and the kernel keeps its views
     */
    public final KernelLoader withConstant(int parameter, Object value) {
        if (parameter < 0) {
            throw new IllegalArgumentException("parameters count from 0, so " + parameter + " is none");
        }
        Map<Integer, Object> more = new HashMap<>(constants);
        more.put(parameter, Objects.requireNonNull(value));
        return new Configured(this, target, options, more, choices, background);
    }

    /**
     * Returns a loader for the same device whose kernels run as the fastest of these choices. They replace any earlier ones.
     *
     * <p>Such a kernel compiles nothing until it is launched or prepared. The first such call for each class of size then
     * blocks: it compiles the choices in parallel, passes over those that do not compile or fit, waits for its stream, and
     * times the rest on its own arguments. Other threads' work on those buffers waits meanwhile, and afterwards they hold
     * what they held before. The device and the disk cache keep the result, which {@link Launch#tuning} describes.
     *
     * <p>Besides its usual exceptions, that call throws {@link KilnException} if no choice fits or one fails a check,
     * {@link OutOfDeviceMemoryException} if there is no room for a copy of what the kernel may write, and
     * {@link IllegalStateException} if it would have to time the choices during a {@linkplain Stream#capture capture}.
     *
     * @throws IllegalArgumentException if the list is empty
     */
    public final KernelLoader withChoices(List<Choice> choices) {
        if (choices.isEmpty()) {
            throw new IllegalArgumentException("the list of choices is empty. Give at least one");
        }
        Set<Settings> distinct = new LinkedHashSet<>();
        for (Choice choice : choices) {
            distinct.add(choice.settings);
        }
        return new Configured(this, target, options, constants, List.copyOf(distinct), background);
    }

    /**
     * Returns a loader for the same device whose {@code kernel} methods do not wait for source to compile. It compiles on
     * other threads, as many at a time as there are cores, so kernels that are asked for together compile side by side. One
     * that is waited for goes ahead of the rest. A {@link GpuBinary} is still loaded by the calling thread.
     *
     * <p>Such a kernel waits for its code when it is first launched, prepared or described, or in {@link Kernel#await}. If
     * the compile failed, each of those throws its exception. Listeners are called on the compiling thread, which is a
     * daemon. A kernel with choices, or with a parameter of open shape, still compiles at a launch. While the calling thread
     * runs a class's static initialiser, it compiles the kernel itself.
     *
     * <p>The kernel's class loader, and the files that its source includes, must stay as they are until it has compiled.
     * Closing the device does not wait, and fails the compiles that have not ended.
     */
    public final KernelLoader inBackground() {
        return new Configured(this, target, options, constants, choices, true);
    }

    /**
     * Returns the kernel of a method, which may be overloaded or have any number of parameters. If it is not static, a
     * launch passes its object first.
     */
    public final Kernel kernel(Method method) {
        return kernelOf(JavaMethod.of(method));
    }

    /**
     * Returns the kernel that the module names, or its only one.
     *
     * @throws KilnException if it does not compile, or there is not exactly one such kernel
     */
    public final Kernel kernel(KernelModule module) {
        if (!choices.isEmpty()) {
            return tuned(
                    Subject.of(module, forTuning()), choice -> fixedTo(choice).kernel(choice.applyTo(module)));
        }
        return background ? later(module.name(), () -> compiled(module)) : compiled(module);
    }

    private Kernel compiled(KernelModule module) {
        return Kernel.finished(device(), compile(withConstants(module), NO_CAPTURES), null);
    }

    /** Returns one kernel of a module, by symbol or source name. */
    public final Kernel kernel(KernelModule module, String name) {
        return kernel(module.withKernel(name));
    }

    /**
     * Returns the only kernel of the object that suits the device best. {@link GpuBinary#select} overrides the choice.
     *
     * @throws KilnException if none suits it; the message lists the objects and what the device needs
     */
    public final Kernel kernel(GpuBinary binary) {
        return kernel(binary, "");
    }

    /** Returns one kernel of the object that suits the device best, by symbol or source name. */
    public final Kernel kernel(GpuBinary binary, String name) {
        requireNoConstants(binary);
        if (!choices.isEmpty()) {
            requireNoDefines(binary.name());
            return tuned(
                    Subject.of(binary, name, forTuning()),
                    choice -> fixedTo(choice).kernel(binary, name));
        }
        ModuleCache.Lease lease = device().open.modules.get(finder.select(binary));
        return Kernel.finished(device(), new Copy(lease.module.entrypoint(name), NO_CAPTURES, lease), null);
    }

    /** Compiles a module and loads it afresh, with globals of its own. The caller closes it. */
    public final DeviceModule load(KernelModule module) {
        requireNoChoices();
        device().state.lifetime.check();
        return loadAfresh(finder.resolve(withConstants(module), target, options));
    }

    /** Loads the object that suits the device best afresh, with globals of its own. The caller closes it. */
    public final DeviceModule load(GpuBinary binary) {
        requireNoChoices();
        requireNoConstants(binary);
        return loadAfresh(binary);
    }

    private DeviceModule loadAfresh(GpuBinary binary) {
        Lifetime lifetime = device().state.lifetime;
        lifetime.enter();
        try {
            return new DeviceModule(device(), finder.select(binary));
        } finally {
            lifetime.exit();
        }
    }

    /** Returns the kernel of a method or lambda with no parameters. */
    public final Kernel kernel(KernelRef.Of0 method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 1 parameter. */
    public final <A> Kernel kernel(KernelRef.Of1<A> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 2 parameters. */
    public final <A, B> Kernel kernel(KernelRef.Of2<A, B> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 3 parameters. */
    public final <A, B, C> Kernel kernel(KernelRef.Of3<A, B, C> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 4 parameters. */
    public final <A, B, C, D> Kernel kernel(KernelRef.Of4<A, B, C, D> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 5 parameters. */
    public final <A, B, C, D, E> Kernel kernel(KernelRef.Of5<A, B, C, D, E> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 6 parameters. */
    public final <A, B, C, D, E, F> Kernel kernel(KernelRef.Of6<A, B, C, D, E, F> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 7 parameters. */
    public final <A, B, C, D, E, F, G> Kernel kernel(KernelRef.Of7<A, B, C, D, E, F, G> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 8 parameters. */
    public final <A, B, C, D, E, F, G, H> Kernel kernel(KernelRef.Of8<A, B, C, D, E, F, G, H> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 9 parameters. */
    public final <A, B, C, D, E, F, G, H, I> Kernel kernel(KernelRef.Of9<A, B, C, D, E, F, G, H, I> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 10 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J> Kernel kernel(KernelRef.Of10<A, B, C, D, E, F, G, H, I, J> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 11 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K> Kernel kernel(
            KernelRef.Of11<A, B, C, D, E, F, G, H, I, J, K> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 12 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L> Kernel kernel(
            KernelRef.Of12<A, B, C, D, E, F, G, H, I, J, K, L> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 13 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M> Kernel kernel(
            KernelRef.Of13<A, B, C, D, E, F, G, H, I, J, K, L, M> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 14 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M, N> Kernel kernel(
            KernelRef.Of14<A, B, C, D, E, F, G, H, I, J, K, L, M, N> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 15 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M, N, O> Kernel kernel(
            KernelRef.Of15<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a method or lambda with 16 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P> Kernel kernel(
            KernelRef.Of16<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P> method) {
        return kernelOf(method);
    }

    private Kernel kernelOf(KernelRef ref) {
        return kernelOf(JavaMethod.of(ref));
    }

    private Kernel kernelOf(JavaMethod method) {
        if (!choices.isEmpty()) {
            requireNoDefines(method.name);
            return tuned(
                    Subject.of(method, forTuning()), choice -> fixedTo(choice).kernelOf(method));
        }
        return background ? later(method.name, () -> compiled(method)) : compiled(method);
    }

    private Kernel later(String name, Supplier<Kernel> compile) {
        device().state.lifetime.check();
        return new Kernel(
                device(), new Background<>(name + " on " + device().info().id(), compile));
    }

    @SuppressWarnings("NullAway") // A plain method has captured no null.
    private Kernel compiled(JavaMethod method) {
        if (constants.isEmpty() && method.isPlain()) {
            return new Kernel(device(), compile(method.module, method.captures), null, null);
        }
        device().state.lifetime.check();
        var specializer = new MethodSpecializer(method, constants, device().open.shapedModules, this::compile);
        return new Kernel(
                device(), specializer.compileIfKnown(), specializer.takesObjects() ? specializer : null, null);
    }

    private Subject.Loader forTuning() {
        return new Subject.Loader(target, options, constants, choices);
    }

    private Kernel tuned(Subject subject, Function<Settings, Kernel> loader) {
        Device device = device();
        device.state.lifetime.check();
        var variants = new Variants(loader, (kernel, arguments) -> new Launch(kernel, arguments).bound());
        return new Kernel(device, new Tuner(device.open, device.outcomes, subject, choices, variants));
    }

    private KernelLoader fixedTo(Settings choice) {
        Map<Integer, Object> all = new HashMap<>(constants);
        all.putAll(choice.constants);
        return new Configured(this, target, options, all, List.of(), false);
    }

    private void requireNoDefines(String kernel) {
        for (Settings choice : choices) {
            if (!choice.defines.isEmpty()) {
                throw new IllegalArgumentException("the choice " + choice + " defines a macro, but " + kernel
                        + " is not C++ source. Pass the source in a KernelModule, or for Java use withConstant");
            }
        }
    }

    private void requireNoChoices() {
        if (!choices.isEmpty()) {
            throw new IllegalStateException("a loader with choices cannot load a module, whose globals the timed runs"
                    + " would change. Use kernel(...), or a loader with no choices");
        }
    }

    private KernelModule withConstants(KernelModule module) {
        KernelModule fixed = module;
        if (!constants.isEmpty()) {
            for (Map.Entry<Integer, Object> constant : constants.entrySet()) {
                fixed = fixed.withConstant(constant.getKey(), constant.getValue());
            }
        }
        return fixed;
    }

    private void requireNoConstants(GpuBinary binary) {
        if (!constants.isEmpty()) {
            throw new IllegalArgumentException("'" + binary.name() + "' is compiled already, so no parameter of it can"
                    + " be fixed. Compile it from KernelModule.withConstant, and load it with no constants");
        }
    }

    private Copy compile(KernelModule module, Object[] held) {
        device().state.lifetime.check();
        ModuleCache.Lease lease =
                device().open.modules.get(new CodeRequest(finder, module, target, options, settingsHash));
        String name = finder.kernelName(module, lease.module.object);
        return new Copy(lease.module.entrypoint(name), held, lease);
    }
}
