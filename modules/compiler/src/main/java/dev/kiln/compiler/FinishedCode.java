package dev.kiln.compiler;

import dev.kiln.compiler.job.KernelTables;
import dev.kiln.compiler.plugin.Destination;
import dev.kiln.compiler.plugin.PluginFaults;
import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.ObjectReader;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Code that is already compiled: a {@code .kiln} file, or what an {@link ObjectReader} reads. */
final class FinishedCode {
    static final String KILN = "kiln";

    private FinishedCode() {}

    static boolean is(Registry registry, KernelModule module) {
        return module.language().equals(KILN)
                || !registry.readers(module.language()).isEmpty();
    }

    static GpuBinary read(Registry registry, KernelModule module) {
        if (module.language().equals(KILN)) {
            try {
                return GpuBinary.fromBytes(module.bytes());
            } catch (InvalidBinaryException e) {
                throw new InvalidBinaryException(module + ": " + e.getMessage());
            }
        }
        Set<String> refusals = new LinkedHashSet<>();
        for (ObjectReader reader : registry.readers(module.language())) {
            try {
                return GpuBinary.of(Engine.binaryName(module), reader.read(module));
            } catch (InvalidBinaryException e) {
                refusals.add(e.getMessage());
            } catch (RuntimeException | Error e) {
                refusals.add(PluginFaults.blame(reader, module, e).getMessage());
            }
        }
        throw new InvalidBinaryException(String.join("\n", refusals));
    }

    /** Takes the last object for a target's chip, preferring one in the format asked for. */
    static GpuObject select(GpuBinary binary, KernelModule module, Destination wanted, CompileOptions options) {
        TargetAttribute attribute = wanted.attribute();
        GpuObject best = null;
        for (GpuObject object : binary.objects()) {
            TargetAttribute target = object.target();
            if (target.name().equals(attribute.name())
                    && target.chip().equals(attribute.chip())
                    && (best == null || rank(object, attribute, options) >= rank(best, attribute, options))) {
                best = object;
            }
        }
        if (best == null) {
            throw new CompileException(module + " is finished code for " + binary.objects()
                    + ", and cannot be compiled for " + attribute + ". Compile its source instead");
        }
        requireFormat(best, module, wanted.adapt(options));
        return best;
    }

    static void requireFormat(GpuObject object, KernelModule module, CompileOptions options) {
        if (options.isFormatExplicit() && object.format() != options.format()) {
            throw new CompileException(module + " is finished code for " + object + ", and cannot be turned into "
                    + options.format() + ". Leave the format out, or compile its source instead");
        }
    }

    /** Applies the module's choice of kernel, and its signature, to the kernel tables. */
    static GpuBinary describe(GpuBinary binary, KernelModule module) {
        if (module.kernel().isEmpty() && module.signature().isEmpty()) {
            return binary;
        }
        List<GpuObject> objects = new ArrayList<>();
        for (GpuObject object : binary.objects()) {
            List<KernelSignature> kernels = new ArrayList<>();
            for (KernelSignature kernel :
                    module.kernel().map(object::kernel).map(List::of).orElse(object.kernels())) {
                kernels.add(module.signature()
                        .map(text -> KernelTables.retype(kernel, text, module))
                        .orElse(kernel));
            }
            objects.add(GpuObject.of(object.target(), object.format(), object.bytes(), kernels)
                    .withProperties(object.properties())
                    .withWarnings(object.warnings()));
        }
        return GpuBinary.of(binary.name(), objects).withProperties(binary.properties());
    }

    private static int rank(GpuObject object, TargetAttribute wanted, CompileOptions options) {
        return (object.format() == options.format() ? 2 : 0) + (object.target().equals(wanted) ? 1 : 0);
    }
}
