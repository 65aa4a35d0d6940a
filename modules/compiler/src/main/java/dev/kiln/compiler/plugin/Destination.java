package dev.kiln.compiler.plugin;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** An installed target, with an attribute that it has checked and completed. */
public record Destination(Target target, TargetAttribute attribute) {
    /** Finds the target that an attribute means, and checks its chip, keys and flags. */
    public static Destination resolve(Registry registry, TargetAttribute given) {
        Destination found = locate(registry, given);
        Target target = found.target;
        try {
            TargetAttribute checked = TargetKeys.check(target, found.attribute.withName(target.id()));
            return new Destination(target, Objects.requireNonNull(target.normalize(checked)));
        } catch (RuntimeException | Error e) {
            throw PluginFaults.blame(target, given, e);
        }
    }

    /** Resolves each attribute, and checks that the options suit them all. */
    public static List<Destination> resolve(Registry registry, List<TargetAttribute> given, CompileOptions options) {
        List<Destination> destinations = new ArrayList<>();
        Set<String> vendors = new TreeSet<>();
        for (TargetAttribute attribute : given) {
            Destination destination = resolve(registry, attribute);
            destination.adapt(options);
            destinations.add(destination);
            vendors.add(destination.target.id());
        }
        if (vendors.size() > 1 && !options.toolOptions().isEmpty()) {
            throw new InvalidTargetException("tool options (--opts) go to one vendor's assembler or linker, and the"
                    + " targets are " + String.join(" and ", vendors) + ". Compile for each vendor separately");
        }
        return destinations;
    }

    /** Returns the options with a format that the target has. */
    public CompileOptions adapt(CompileOptions options) {
        Set<Format> formats = target.formats();
        if (formats.contains(options.format())) {
            return options;
        }
        if (options.format() == Format.FATBIN && formats.contains(Format.BINARY)) {
            return options.withFormat(Format.BINARY);
        }
        var known = new TreeSet<>(formats);
        if (!options.isFormatExplicit() && !known.isEmpty()) {
            return options.withFormat(known.last());
        }
        throw new InvalidTargetException(
                "target '" + target.id() + "' has no format '" + options.format() + "'. Its formats are " + known);
    }

    /** The parser guesses by a digit whether a lone word is a name or a chip. Only the installed targets know. */
    private static Destination locate(Registry registry, TargetAttribute given) {
        String word = given.name().isEmpty() ? given.chip() : given.name();
        String rest = given.name().isEmpty() ? "" : given.chip();
        Target named = registry.target(word);
        if (named != null) {
            return new Destination(named, given.withChip(rest));
        }
        int colon = word.indexOf(':');
        named = colon < 0 ? null : registry.target(word.substring(0, colon));
        if (named != null) {
            return new Destination(named, given.withChip(word.substring(colon + 1)));
        }
        String chip = rest.isEmpty() ? word : word + ":" + rest;
        Target owner = null;
        for (Target target : registry.targets()) {
            if (!chip.isEmpty() && owns(target, chip)) {
                if (owner != null) {
                    throw new InvalidTargetException("two targets have a chip '" + chip + "'. Write " + owner.id() + ":"
                            + chip + " or " + target.id() + ":" + chip);
                }
                owner = target;
            }
        }
        if (owner == null) {
            throw unknown(registry, word, rest.isEmpty());
        }
        return new Destination(owner, given.withChip(chip));
    }

    private static boolean owns(Target target, String chip) {
        try {
            return target.ownsChip(chip);
        } catch (RuntimeException | LinkageError broken) {
            // The chip may be another target's, whose compile must not suffer.
            return false;
        }
    }

    private static InvalidTargetException unknown(Registry registry, String word, boolean mayBeChip) {
        List<String> ids = registry.targets().stream().map(Target::id).toList();
        List<String> names = new ArrayList<>(ids);
        if (mayBeChip) {
            registry.targets().forEach(target -> names.addAll(target.chips()));
        }
        String meant = registry.targets().stream()
                .filter(target -> target.otherNames().contains(word))
                .map(target -> " Did you mean '" + target.id() + "'?")
                .findFirst()
                .orElseGet(() -> Suggestions.didYouMean(word, names));
        return new InvalidTargetException("unknown target " + (mayBeChip ? "or chip '" : "'") + word + "'."
                + meant + " The installed targets are: "
                + (ids.isEmpty() ? "none" : String.join(", ", ids))
                + ". For another, add its jar to the class path or the module path, or give it to --plugin"
                + registry.failureNote());
    }
}
