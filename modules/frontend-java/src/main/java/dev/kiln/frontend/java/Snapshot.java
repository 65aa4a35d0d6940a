package dev.kiln.frontend.java;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.java.targetcode.Variant;
import dev.kiln.frontend.java.translate.Program;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps translated kernels in a module, which is their cache key and what a child process is sent. */
final class Snapshot {
    /** The option that marks a module whose bytes are IR already. */
    private static final String TRANSLATED = "java-translated";

    /** Holds the file, the line and the message of each warning. */
    private static final String WARNINGS = "java-warnings";

    private static final String VARIANTS = "java-target-code";
    private static final String MAY_CHANGE = "java-may-change";

    private static final String LARGE_SHARED = "java-large-shared";
    private static final String CHIP = "java-chip";

    /** Marks a module that is as it was, since its kernels have tiles and so wait for a target. */
    private static final String UNFINISHED = "java-unfinished";

    private Snapshot() {}

    static boolean is(KernelModule module) {
        return !module.option(TRANSLATED).isEmpty();
    }

    static boolean isUnfinished(KernelModule module) {
        return !module.option(UNFINISHED).isEmpty();
    }

    static KernelModule of(KernelModule source, Program.@Nullable Result result) {
        if (result == null) {
            return source.withOption(UNFINISHED, List.of("true"));
        }
        List<String> warnings = new ArrayList<>();
        for (Diagnostic warning : result.warnings()) {
            warnings.addAll(List.of(warning.file().orElse(""), Integer.toString(warning.line()), warning.message()));
        }
        List<String> variants = new ArrayList<>();
        for (Variant variant : result.variants()) {
            variants.addAll(variant.fields());
        }
        Program.LargeShared large = result.large();
        return KernelModule.of(source.language(), source.name(), result.ir())
                .withOption(TRANSLATED, List.of("true"))
                .withOption(WARNINGS, warnings)
                .withOption(VARIANTS, variants)
                .withOption(CHIP, result.chip().isEmpty() ? List.of() : List.of(result.chip()))
                .withOption(LARGE_SHARED, large == null ? List.of() : List.of(large.ir(), Long.toString(large.bytes())))
                .withOption(MAY_CHANGE, result.mayChange() ? List.of("true") : List.of());
    }

    static Program.Result read(KernelModule snapshot) {
        List<String> fields = snapshot.option(WARNINGS);
        List<Diagnostic> warnings = new ArrayList<>();
        for (int i = 0; i < fields.size(); i += 3) {
            String file = fields.get(i);
            Diagnostic warning = Diagnostic.warning(fields.get(i + 2));
            warnings.add(file.isEmpty() ? warning : warning.at(file, Integer.parseInt(fields.get(i + 1)), 0));
        }
        List<Variant> variants = new ArrayList<>();
        for (var rest = snapshot.option(VARIANTS).iterator(); rest.hasNext(); ) {
            variants.add(Variant.take(rest));
        }
        List<String> large = snapshot.option(LARGE_SHARED);
        return new Program.Result(
                new String(snapshot.bytes(), UTF_8),
                warnings,
                variants,
                !snapshot.option(MAY_CHANGE).isEmpty(),
                large.isEmpty() ? null : new Program.LargeShared(large.get(0), Long.parseLong(large.get(1))),
                String.join("", snapshot.option(CHIP)));
    }
}
