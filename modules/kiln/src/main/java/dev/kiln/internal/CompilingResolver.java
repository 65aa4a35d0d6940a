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
import org.slf4j.LoggerFactory;

/** Compiles what a device is asked to load. */
public final class CompilingResolver implements KernelResolver {
    /** Public for {@link java.util.ServiceLoader}. */
    public CompilingResolver() {}

    /**
     * No kernel is known yet, and a cache hit must load no code generator. Only an empty cache makes a miss certain, and
     * a program that loads nothing but finished code says so with a property.
     */
    @Override
    public void warmUp(TargetAttribute target) {
        if (!"false".equals(System.getProperty("kiln.warmUp"))
                && DiskCache.defaults().isEmpty()) {
            Compiler.create().warmUp(target.name());
        }
    }

    @Override
    public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
        GpuBinary binary = Compiler.create().compileForDevice(module, target, options);
        // Few callers ask a kernel for its object, which carries the warnings.
        for (GpuObject object : binary.objects()) {
            for (Diagnostic warning : object.warnings()) {
                LoggerFactory.getLogger(CompilingResolver.class).warn("{}", warning);
            }
        }
        return Optional.of(binary);
    }
}
