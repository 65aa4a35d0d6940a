package dev.kiln.runtime;

import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.code.CodeFinder;
import dev.kiln.runtime.code.CodeRequest;
import dev.kiln.runtime.code.MethodRef;
import dev.kiln.runtime.code.ModuleCache;
import dev.kiln.runtime.lifetime.Lifetime;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import java.lang.reflect.Method;

/**
 * Compiles and loads kernels for one device, with one set of compile options and target flags. A {@link Device} is the
 * loader with the defaults. Immutable, and safe for many threads at once.
 *
 * <p>Loaded code is cached, so asking again is cheap, and threads that ask together share one compile. Source that can
 * include other files is checked against them each time. The values that a lambda captures become its first arguments.
 */
public abstract sealed class KernelLoader permits Device, KernelLoader.Configured {
    private static final Object[] NO_CAPTURES = {};

    private final CodeFinder finder;
    private final TargetAttribute target;
    private final CompileOptions options;
    private final int settingsHash;

    static final class Configured extends KernelLoader {
        private final Device device;

        private Configured(KernelLoader from, TargetAttribute target, CompileOptions options) {
            super(from.finder, target, options);
            device = from.device();
        }

        @Override
        Device device() {
            return device;
        }
    }

    KernelLoader(CodeFinder finder, TargetAttribute target, CompileOptions options) {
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
        return new Configured(this, target, options);
    }

    /** Returns a loader for the same device whose target has a flag on, such as {@code fast}. */
    public final KernelLoader withTargetFlag(String flag) {
        return new Configured(this, target.withFlag(flag, true), options);
    }

    /** Returns a loader for the same device whose target has a key set. */
    public final KernelLoader withTargetKey(String key, String value) {
        return new Configured(this, target.with(key, value), options);
    }

    /** Returns the kernel of a static method, which may be overloaded or have any number of parameters. */
    public final Kernel kernel(Method method) {
        return kernel(KernelModule.ofMethod(method));
    }

    /**
     * Returns the kernel that the module names, or its only one.
     *
     * @throws KilnException if it does not compile, or there is not exactly one such kernel
     */
    public final Kernel kernel(KernelModule module) {
        return kernelOf(module, NO_CAPTURES);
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
        ModuleCache.Lease lease = device().open.modules.get(finder.select(binary));
        return new Kernel(device(), lease.module.entrypoint(name), NO_CAPTURES, lease, null);
    }

    /** Compiles a module and loads it afresh, with globals of its own. The caller closes it. */
    public final DeviceModule load(KernelModule module) {
        device().state.lifetime.check();
        return load(finder.resolve(module, target, options));
    }

    /** Loads the object that suits the device best afresh, with globals of its own. The caller closes it. */
    public final DeviceModule load(GpuBinary binary) {
        Lifetime lifetime = device().state.lifetime;
        lifetime.enter();
        try {
            return new DeviceModule(device(), finder.select(binary));
        } finally {
            lifetime.exit();
        }
    }

    /** Returns the kernel of a static method or lambda with no parameters. */
    public final Kernel kernel(KernelRef.Of0 method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 1 parameter. */
    public final <A> Kernel kernel(KernelRef.Of1<A> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 2 parameters. */
    public final <A, B> Kernel kernel(KernelRef.Of2<A, B> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 3 parameters. */
    public final <A, B, C> Kernel kernel(KernelRef.Of3<A, B, C> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 4 parameters. */
    public final <A, B, C, D> Kernel kernel(KernelRef.Of4<A, B, C, D> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 5 parameters. */
    public final <A, B, C, D, E> Kernel kernel(KernelRef.Of5<A, B, C, D, E> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 6 parameters. */
    public final <A, B, C, D, E, F> Kernel kernel(KernelRef.Of6<A, B, C, D, E, F> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 7 parameters. */
    public final <A, B, C, D, E, F, G> Kernel kernel(KernelRef.Of7<A, B, C, D, E, F, G> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 8 parameters. */
    public final <A, B, C, D, E, F, G, H> Kernel kernel(KernelRef.Of8<A, B, C, D, E, F, G, H> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 9 parameters. */
    public final <A, B, C, D, E, F, G, H, I> Kernel kernel(KernelRef.Of9<A, B, C, D, E, F, G, H, I> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 10 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J> Kernel kernel(KernelRef.Of10<A, B, C, D, E, F, G, H, I, J> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 11 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K> Kernel kernel(
            KernelRef.Of11<A, B, C, D, E, F, G, H, I, J, K> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 12 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L> Kernel kernel(
            KernelRef.Of12<A, B, C, D, E, F, G, H, I, J, K, L> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 13 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M> Kernel kernel(
            KernelRef.Of13<A, B, C, D, E, F, G, H, I, J, K, L, M> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 14 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M, N> Kernel kernel(
            KernelRef.Of14<A, B, C, D, E, F, G, H, I, J, K, L, M, N> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 15 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M, N, O> Kernel kernel(
            KernelRef.Of15<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O> method) {
        return kernelOf(method);
    }

    /** Returns the kernel of a static method or lambda with 16 parameters. */
    public final <A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P> Kernel kernel(
            KernelRef.Of16<A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P> method) {
        return kernelOf(method);
    }

    private Kernel kernelOf(KernelRef ref) {
        MethodRef method = MethodRef.of(ref);
        return kernelOf(method.module, method.captures);
    }

    private Kernel kernelOf(KernelModule module, Object[] captures) {
        device().state.lifetime.check();
        ModuleCache.Lease lease =
                device().open.modules.get(new CodeRequest(finder, module, target, options, settingsHash));
        String name = finder.kernelName(module, lease.module.object);
        return new Kernel(device(), lease.module.entrypoint(name), captures, lease, null);
    }
}
