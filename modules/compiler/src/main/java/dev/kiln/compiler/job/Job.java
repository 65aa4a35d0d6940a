package dev.kiln.compiler.job;

import dev.kiln.compiler.plugin.PluginFaults;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.LocalMemory;
import dev.kiln.target.internal.ObjectKeys;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One module for one target: the unit that is cached, and that a child process is sent. */
public record Job(
        KernelModule module,
        @Nullable Frontend frontend,
        Target target,
        TargetAttribute attribute,
        CompileOptions options) {

    /** Compiles on this thread, with no cache. */
    public Product run() {
        if (frontend == null) {
            return compile(Translation.of(module));
        }
        Translation translation = translate(frontend, () -> frontend.translate(module, target, attribute, options));
        while (true) {
            try {
                return compile(translation);
            } catch (CompileException refusal) {
                var fallback = translation.fallback().orElseThrow(() -> refusal);
                translation = translate(frontend, () -> fallback.apply(refusal));
            }
        }
    }

    private Product compile(Translation translation) {
        List<Path> present = new ArrayList<>();
        for (Path file : translation.dependencies()) {
            if (Files.exists(file)) {
                present.add(file);
            }
        }
        Map<String, String> properties = new TreeMap<>(translation.properties());
        String chip = properties.remove(ObjectKeys.CHIP);
        TargetAttribute needed = chip == null ? attribute : attribute.withChip(chip);
        try {
            Serialized code = target.serialize(translation.module(), needed, options);
            if (!translation.kernels().isEmpty()) {
                code = code.withKernels(KernelTables.describe(translation.kernels(), code.kernels(), module));
            }
            if (!code.kernels().isEmpty()
                    && code.kernels().getFirst().properties().containsKey(LocalMemory.PLACE)) {
                code = MemoryWarnings.addTo(code);
            }
            GpuObject object = target.createObject(code, needed, options).withProperties(properties);
            List<Diagnostic> warnings = new ArrayList<>(translation.warnings());
            warnings.addAll(object.warnings());
            return new Product(object.withWarnings(warnings), translation.dependencies(), present);
        } catch (RuntimeException | Error e) {
            throw PluginFaults.blame(target, this, e);
        }
    }

    private Translation translate(Frontend frontend, Supplier<Translation> step) {
        try {
            // The target loads its code generator while the front end works.
            target.warmUp();
            StepTimer timer = StepTimer.start(attribute, options);
            Translation translation = step.get();
            timer.finished("frontend");
            String language = translation.module().language();
            if (!target.languages().contains(language)) {
                throw new CompileException("front end '" + frontend.id() + "' turns " + module + " into ." + language
                        + ", and target '" + target.id() + "' takes only " + new TreeSet<>(target.languages()));
            }
            return translation;
        } catch (RuntimeException | Error e) {
            // An interrupt closes the channel that is being read, which javac and JavaCPP report as a faulty file.
            if (Thread.currentThread().isInterrupted()) {
                throw new CompileException("interrupted while compiling " + module.name(), e);
            }
            throw PluginFaults.blame(frontend, this, e);
        }
    }

    @Override
    public String toString() {
        return module + " for " + attribute;
    }
}
