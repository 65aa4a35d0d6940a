package dev.kiln.object.amd;

import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.Suggestions;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A processor and the features that are stated for it, as in {@code gfx90a:sramecc+:xnack-}. A feature that is not
 * stated may be on or off. Immutable.
 *
 * @param features sorted, which puts {@code sramecc} before {@code xnack} as HIP requires
 */
public record TargetId(String processor, SortedMap<String, Boolean> features) {
    /** The name of the target that compiles for AMD. */
    public static final String TARGET = "rocdl";
    /** The only triple whose code HIP loads. */
    public static final String TRIPLE = "amdgcn-amd-amdhsa";

    /** Copies the features. */
    public TargetId {
        features = Collections.unmodifiableSortedMap(new TreeMap<>(features));
    }

    /**
     * Reads the notation. Any processor is taken, since a device or a file may be newer than Kiln.
     *
     * @throws InvalidTargetException if a feature has no sign, or is given twice
     */
    public static TargetId parse(String text) {
        String[] parts = text.split(":", -1);
        SortedMap<String, Boolean> features = new TreeMap<>();
        for (int i = 1; i < parts.length; i++) {
            boolean on = parts[i].endsWith("+");
            if (parts[i].length() < 2 || !(on || parts[i].endsWith("-"))) {
                throw new InvalidTargetException("the feature '" + parts[i] + "' in '" + text
                        + "' needs + or - after it, as in gfx90a:sramecc+:xnack-");
            }
            String feature = parts[i].substring(0, parts[i].length() - 1);
            if (features.put(feature, on) != null) {
                throw new InvalidTargetException("the feature '" + feature + "' is given twice in '" + text + "'");
            }
        }
        return new TargetId(parts[0], features);
    }

    /**
     * Returns the chip to compile for.
     *
     * @throws InvalidTargetException if it is unknown, or lacks a stated feature
     */
    public Chip chip() {
        Chip chip = Chip.named(processor).orElse(null);
        if (chip == null) {
            List<String> names = Chip.names();
            String generic = Chip.genericFor(processor).orElse(null);
            throw new InvalidTargetException("unknown AMD chip '" + processor + "'."
                    + (generic == null ? Suggestions.didYouMean(processor, names) : " It runs " + generic + " code.")
                    + " The chips are: " + String.join(", ", names));
        }
        for (String feature : features.keySet()) {
            if (!chip.features().contains(feature)) {
                throw new InvalidTargetException(processor + " has no feature '" + feature + "'. Its features are: "
                        + (chip.features().isEmpty() ? "none" : String.join(", ", chip.features())));
            }
        }
        return chip;
    }

    /** Returns the attribute that names exactly this id. */
    public TargetAttribute attribute() {
        return TargetAttribute.of(TARGET, toString());
    }

    @Override
    public String toString() {
        var text = new StringBuilder(processor);
        for (var feature : features.entrySet()) {
            text.append(':').append(feature.getKey()).append(feature.getValue() ? '+' : '-');
        }
        return text.toString();
    }
}
