package dev.kiln.compiler;

import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.KilnException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Gathers what every plug-in has to say about this machine. */
final class Diagnosis {
    /** Keyed by their text, since several plug-ins report the tools that they share. */
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    private Diagnosis() {}

    static List<Finding> of(Registry registry, CompileOptions options) {
        var diagnosis = new Diagnosis();
        for (String failure : registry.failures()) {
            diagnosis.add(
                    Finding.missing("plug-in", failure, "remove its jar, or use one that is built for this Kiln"));
        }
        registry.targets().forEach(target -> diagnosis.ask(target.id(), () -> target.diagnose(options)));
        registry.frontends().forEach(frontend -> diagnosis.ask(frontend.id(), () -> frontend.diagnose(options)));
        return List.copyOf(diagnosis.findings.values());
    }

    private void ask(String id, Supplier<List<Finding>> plugin) {
        try {
            plugin.get().forEach(this::add);
        } catch (KilnException e) {
            add(Finding.missing(id, "cannot look for its tools", String.valueOf(e.getMessage())));
        } catch (RuntimeException | LinkageError e) {
            add(Finding.missing(id, "failed with " + e, "report this to the plug-in's authors"));
        }
    }

    private void add(Finding finding) {
        findings.putIfAbsent(finding.toString(), finding);
    }
}
