package dev.kiln.nvptx.tools;

import dev.kiln.nvptx.tools.ToolkitFile.Located;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.internal.Providers;
import dev.kiln.target.spi.Assembler;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.Suggestions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.slf4j.LoggerFactory;

/** Chooses the assembler that the options name, or the best one installed. */
final class Assemblers {
    private static final String DRIVER = "driver";
    private static final Assembler NVJITLINK = new NvJitLinkAssembler();
    private static final Assembler PTXAS = new PtxasAssembler();

    /** Every assembler. Other modules are searched only when one of theirs could be chosen. */
    private static final class Installed {
        static final Map<String, Assembler> BY_ID = discover();
    }

    private Assemblers() {}

    /**
     * Returns the assembler that the options force, if they do.
     *
     * @throws InvalidTargetException if there is none of that name
     */
    static Optional<Assembler> named(CompileOptions options) {
        String id = options.assembler();
        if (id.equals(CompileOptions.AUTO)) {
            return Optional.empty();
        }
        Assembler assembler =
                id.equals(NVJITLINK.id()) ? NVJITLINK : id.equals(PTXAS.id()) ? PTXAS : Installed.BY_ID.get(id);
        if (assembler == null && id.equals(DRIVER)) {
            throw new CompileException(
                    "the assembler 'driver' is part of dev.kiln:kiln-runtime-cuda. Add that dependency");
        }
        if (assembler == null) {
            List<String> known = new ArrayList<>(Installed.BY_ID.keySet());
            known.addFirst(CompileOptions.AUTO);
            throw new InvalidTargetException("unknown assembler '" + id + "'." + Suggestions.didYouMean(id, known)
                    + " The assemblers are: " + String.join(", ", known));
        }
        return Optional.of(assembler);
    }

    /** Returns a toolkit's assembler, else the driver's if there is a GPU. This loads libraries. */
    static Optional<Assembler> best(CompileOptions options) {
        Optional<Assembler> own = ofToolkit(options);
        return own.isPresent() ? own : ofDriver(options);
    }

    /** Returns the driver's assembler if there is a GPU. This loads the driver. */
    static Optional<Assembler> ofDriver(CompileOptions options) {
        Assembler driver = Installed.BY_ID.get(DRIVER);
        return driver != null && driver.locate(options).isFound() ? Optional.of(driver) : Optional.empty();
    }

    static Optional<Assembler> ofToolkit(CompileOptions options) {
        for (Located candidate : candidates(options)) {
            if (candidate.part() == ToolkitFile.PTXAS) {
                return Optional.of(PTXAS);
            } else if (NativeLibrary.canLoad(candidate.file())) {
                return Optional.of(NVJITLINK);
            }
        }
        return Optional.empty();
    }

    /** Returns the library, if nvJitLink is the assembler that the options come to. */
    static Optional<Path> nvJitLinkOf(CompileOptions options) {
        return named(options).or(() -> ofToolkit(options)).orElse(null) instanceof NvJitLinkAssembler
                ? ToolkitFile.NVJITLINK.find(options)
                : Optional.empty();
    }

    static String fingerprint(CompileOptions options) {
        Optional<Assembler> named = named(options);
        if (named.isPresent()) {
            return named.get().fingerprint(options);
        }
        var text = new StringBuilder();
        for (Located candidate : candidates(options)) {
            text.append(Fingerprints.ofFile(candidate.file())).append(' ');
        }
        // Only a compile shows whether the toolkit has to give way to the driver.
        Assembler driver = Installed.BY_ID.get(DRIVER);
        return text + (driver == null ? "" : driver.fingerprint(options));
    }

    static List<Finding> diagnose(CompileOptions options) {
        List<Finding> findings = new ArrayList<>();
        for (Assembler assembler : Installed.BY_ID.values()) {
            findings.add(assembler.locate(options));
        }
        return findings;
    }

    /** Whoever names a toolkit expects the very code that its nvcc gives, so there ptxas comes first. */
    private static List<Located> candidates(CompileOptions options) {
        Path toolkit = options.toolkit().orElse(null);
        Path ptxas = toolkit == null ? null : ToolkitFile.PTXAS.findIn(toolkit).orElse(null);
        return ptxas != null
                ? List.of(new Located(ToolkitFile.PTXAS, ptxas))
                : ToolkitFile.inFirstToolkit(options, ToolkitFile.NVJITLINK, ToolkitFile.PTXAS);
    }

    private static Map<String, Assembler> discover() {
        Map<String, Assembler> found = new LinkedHashMap<>();
        found.put(NVJITLINK.id(), NVJITLINK);
        found.put(PTXAS.id(), PTXAS);
        var services = ServiceLoader.load(Assembler.class, Assemblers.class.getClassLoader());
        List<String> failures = new ArrayList<>();
        for (Assembler assembler : Providers.load(services, failures)) {
            try {
                if (assembler.targetId().equals(Architecture.TARGET)) {
                    found.putIfAbsent(assembler.id(), assembler);
                }
            } catch (LinkageError e) {
                failures.add(e.toString());
            }
        }
        for (String failure : failures) {
            LoggerFactory.getLogger(Assemblers.class).warn("an assembler does not load: {}", failure);
        }
        return found;
    }
}
