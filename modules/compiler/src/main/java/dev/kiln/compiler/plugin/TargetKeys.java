package dev.kiln.compiler.plugin;

import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.Suggestions;
import java.util.List;

/** Checks an attribute's keys and flags against those that its target declares. */
final class TargetKeys {
    private TargetKeys() {}

    /** Returns the attribute with needless repeats removed. */
    static TargetAttribute check(Target target, TargetAttribute given) {
        TargetAttribute checked = given;
        for (var entry : given.options().entrySet()) {
            TargetOption option = find(target, entry.getKey());
            List<String> values = entry.getValue();
            for (String value : values) {
                if (!option.choices().isEmpty() && !option.choices().contains(value)) {
                    throw new InvalidTargetException("'" + option.name() + "' in target '" + given + "' must be one of "
                            + String.join(", ", option.choices()) + ", not '" + value + "'");
                }
                if (!option.repeats() && !value.equals(values.getFirst())) {
                    throw new InvalidTargetException(
                            "'" + option.name() + "' has two values in target '" + given + "'. Keep one");
                }
            }
            if (!option.repeats()) {
                checked = checked.with(entry.getKey(), values.getFirst());
            }
        }
        checked.optLevel(); // Throws if it is out of range.
        return checked;
    }

    private static TargetOption find(Target target, String key) {
        List<TargetOption> options = target.options();
        for (TargetOption option : options) {
            if (option.name().equals(key)) {
                return option;
            }
        }
        List<String> names = options.stream().map(TargetOption::name).toList();
        List<String> spellings = options.stream().map(TargetOption::toString).toList();
        throw new InvalidTargetException("unknown key or flag '" + key + "' for target '" + target.id() + "'."
                + Suggestions.didYouMean(key, names)
                + (options.isEmpty() ? " It has none" : " The known ones are: " + String.join(", ", spellings)));
    }
}
