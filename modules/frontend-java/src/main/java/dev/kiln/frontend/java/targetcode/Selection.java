package dev.kiln.frontend.java.targetcode;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.Replacement;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variants that one compile uses, and which of them is to blame if the target refuses the module. */
public final class Selection {
    private final KernelModule module;
    private final Target target;
    private final TargetAttribute attribute;
    private final CompileOptions options;
    private final Map<String, Variant> chosen = new LinkedHashMap<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    public Selection(KernelModule module, Target target, TargetAttribute attribute, CompileOptions options) {
        this.module = module;
        this.target = target;
        this.attribute = attribute;
        this.options = options;
    }

    /** Returns the module with the first variant of each method that fits. */
    public Translation translate(List<Variant> variants) {
        List<Diagnostic> errors = new ArrayList<>();
        for (Variant variant : variants) {
            String name = variant.target();
            String unknown = name.equals(target.id()) ? unknownChip(variant) : null;
            if (unknown != null) {
                errors.add(variant.error("names the unknown chip '" + unknown + "'. The chips are: "
                        + String.join(", ", target.chips())));
            } else if (name.equals(target.id())) {
                if (fitsChip(variant)) {
                    chosen.putIfAbsent(variant.symbol(), variant);
                }
            } else if (name.equalsIgnoreCase(target.id())
                    || target.ownsChip(name)
                    || target.otherNames().contains(name.toLowerCase(Locale.ROOT))
                    || target.mlirDialect().filter(name::equals).isPresent()) {
                warnings.add(
                        variant.warning("names no target, so the Java body is used. Write \"" + target.id() + "\""));
            }
        }
        if (!errors.isEmpty()) {
            throw new CompileException(errors);
        }
        Translation translation = Translation.of(with(variants, chosen)).withWarnings(warnings);
        return chosen.isEmpty()
                ? translation
                : translation.withFallback(refusal -> {
                    throw blame(variants, refusal);
                });
    }

    private @Nullable String unknownChip(Variant variant) {
        List<String> named = new ArrayList<>(variant.chips());
        if (!variant.minChip().isEmpty()) {
            named.add(variant.minChip());
        }
        named.removeAll(target.chips());
        return named.isEmpty() ? null : named.getFirst();
    }

    private boolean fitsChip(Variant variant) {
        // A chip's features follow its name after a colon.
        String chip = attribute.chip().split(":", -1)[0];
        return (variant.chips().isEmpty() || variant.chips().contains(chip))
                && (variant.minChip().isEmpty() || target.isChipAtLeast(chip, variant.minChip()));
    }

    private KernelModule with(List<Variant> variants, Map<String, Variant> used) {
        Map<String, Replacement> replacements = new LinkedHashMap<>();
        for (Variant variant : variants) {
            Variant own = used.get(variant.symbol());
            replacements.put(
                    variant.symbol(),
                    new Replacement(variant.symbol(), own == null ? "" : own.function(), own == null ? "" : own.ir()));
        }
        return Replacement.attach(module, replacements.values());
    }

    /** Neither a code generator nor an assembler knows a Java line, so each variant is compiled alone. */
    private CompileException blame(List<Variant> variants, CompileException refusal) {
        if (Thread.currentThread().isInterrupted() || failure(with(variants, Map.of())) != null) {
            return refusal;
        }
        List<Diagnostic> errors = new ArrayList<>();
        for (Variant variant : chosen.values()) {
            CompileException own =
                    chosen.size() == 1 ? refusal : failure(with(variants, Map.of(variant.symbol(), variant)));
            if (own != null) {
                errors.add(variant.error("does not compile for " + attribute
                        + ". Correct it, or keep it from this chip with minChip or chips:" + reasons(variant, own)));
            }
        }
        if (errors.isEmpty()) {
            return refusal;
        }
        // A compiler counts these, since each costs it a thread.
        return refusal instanceof CompilerCrashException
                ? new CompilerCrashException(errors)
                : new CompileException(errors);
    }

    private @Nullable CompileException failure(KernelModule attempt) {
        try {
            target.serialize(attempt, attribute, options);
            return null;
        } catch (CompileException e) {
            return e;
        }
    }

    private String reasons(Variant variant, CompileException failure) {
        var text = new StringBuilder();
        for (Diagnostic error : failure.diagnostics()) {
            boolean inIr = error.file().filter(Replacement.SOURCE_NAME::equals).isPresent() && error.line() > 0;
            text.append('\n')
                    .append(inIr && !variant.isAssembly() ? "line " + error.line() + " of its IR: " : "")
                    .append(error.message());
        }
        if (variant.isAssembly()
                && variant.ir().matches("(?s).*%\\d.*")
                && !variant.ir().contains("$")) {
            text.append("\nAn operand is written $0, not %0");
        }
        return text.toString().replace(variant.symbol(), variant.method()).replace("\n", "\n    ");
    }
}
