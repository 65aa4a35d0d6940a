package dev.kiln.internal;

import dev.kiln.compiler.Compiler;
import dev.kiln.compiler.DiskCache;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Compiles what a device is asked to load. */
public final class CompilingResolver implements KernelResolver {
    /** Null for Kiln's own, whose compiler is shared. */
    private final @Nullable ClassLoader loader;

    private @Nullable Compiler compiler;

    /** Public for {@link java.util.ServiceLoader}. */
    public CompilingResolver() {
        loader = null;
    }

    private CompilingResolver(ClassLoader loader) {
        this.loader = loader;
    }

    @Override
    public KernelResolver withPlugins(ClassLoader plugins) {
        return plugins.equals(Compiler.class.getClassLoader()) ? this : new CompilingResolver(plugins);
    }

    private synchronized Compiler compiler() {
        if (compiler == null) {
            compiler = loader == null ? Compiler.create() : Compiler.create(loader);
        }
        return compiler;
    }

    /**
     * No kernel is known yet, and a cache hit must load no code generator. Only an empty cache makes a miss certain, and
     * a program that loads nothing but finished code says so with a property.
     */
    @Override
    public void warmUp(TargetAttribute target) {
        if (!"false".equals(System.getProperty("kiln.warmUp"))
                && DiskCache.defaults().isEmpty()) {
            compiler().warmUp(target.name());
        }
    }

    @Override
    public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
        GpuBinary binary = compiler().compileForDevice(module, target, options);
        // Few callers ask a kernel for its object, which carries the warnings.
        for (GpuObject object : binary.objects()) {
            for (Diagnostic warning : object.warnings()) {
                LoggerFactory.getLogger(CompilingResolver.class).warn("{}", warning);
            }
        }
        return Optional.of(binary);
    }
}
