package dev.kiln.target;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What to compile for: a target's name, a chip, and keys and flags. Immutable.
 *
 * <p>Parsing checks only the spelling. A compiler asks the installed targets what a bare chip means and whether the
 * keys exist, and the objects that it makes carry the completed attribute.
 */
public final class TargetAttribute {
    /** The key of the optimisation level, 0 to 3. It beats {@link CompileOptions#optLevel()}. */
    public static final String OPT_LEVEL = "O";
    /** The key of the LLVM triple. */
    public static final String TRIPLE = "triple";
    /** The list key of LLVM features, such as {@code +ptx80}. */
    public static final String FEATURES = "features";
    /** The list key of library files to link. */
    public static final String LINK = "link";
    /** The flag that trades exact floating point for speed. Front ends read it too, on any target that has it. */
    public static final String FAST = "fast";
    /** The flag for code that reports its accesses to a sanitizer. Such code is compiled with line information. */
    public static final String SANITIZE = "sanitize";

    private final String name;
    private final String chip;
    private final SortedMap<String, List<String>> options;

    private TargetAttribute(String name, String chip, SortedMap<String, List<String>> options) {
        this.name = name.toLowerCase(Locale.ROOT);
        this.chip = chip.toLowerCase(Locale.ROOT);
        this.options = Collections.unmodifiableSortedMap(options);
    }

    /** Creates an attribute with no keys. An empty name leaves the target to the chip; an empty chip is the default. */
    public static TargetAttribute of(String name, String chip) {
        return new TargetAttribute(name, chip, new TreeMap<>());
    }

    /**
     * Reads {@code NAME[:CHIP][,KEY=VALUE|,FLAG]...}, a bare chip such as {@code sm_90}, or MLIR's
     * {@code #nvvm.target<chip = "sm_90">}. A value that holds a comma is written in double quotes.
     *
     * @throws InvalidTargetException if the text is malformed
     */
    public static TargetAttribute parse(String text) {
        return TargetSyntax.parse(text);
    }

    /** Returns the target's name, or "" for a bare chip. */
    public String name() {
        return name;
    }

    /** Returns the chip, with an AMD target id's features, or "" for the target's default. */
    public String chip() {
        return chip;
    }

    /** Returns every key with its values, sorted by key. A flag's value is "true" or "false". */
    public SortedMap<String, List<String>> options() {
        return options;
    }

    /** Returns the last value of a key. */
    public Optional<String> value(String key) {
        List<String> values = values(key);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.getLast());
    }

    /** Returns all values of a list key, in order. */
    public List<String> values(String key) {
        return options.getOrDefault(canonical(key), List.of());
    }

    /** Returns whether a flag is on. */
    public boolean flag(String key) {
        return value(key).orElse("false").equals("true");
    }

    /**
     * Returns the level given with {@code O=}.
     *
     * @throws InvalidTargetException if it is not 0, 1, 2 or 3
     */
    public OptionalInt optLevel() {
        String level = value(OPT_LEVEL).orElse(null);
        if (level == null) {
            return OptionalInt.empty();
        }
        if (level.length() != 1 || "0123".indexOf(level.charAt(0)) < 0) {
            throw new InvalidTargetException("O=" + level + " in target '" + this + "' must be 0, 1, 2 or 3");
        }
        return OptionalInt.of(level.charAt(0) - '0');
    }

    /** Returns this attribute with another target name. */
    public TargetAttribute withName(String name) {
        return new TargetAttribute(name, chip, options);
    }

    /** Returns this attribute with another chip. */
    public TargetAttribute withChip(String chip) {
        return new TargetAttribute(name, chip, options);
    }

    /** Returns this attribute with a key set to one value. */
    public TargetAttribute with(String key, String value) {
        return with(key, List.of(value));
    }

    /** Returns this attribute with a key set to these values; with none, the key is removed. */
    public TargetAttribute with(String key, List<String> values) {
        var changed = new TreeMap<>(options);
        if (values.isEmpty()) {
            changed.remove(canonical(key));
        } else {
            changed.put(canonical(key), List.copyOf(values));
        }
        return new TargetAttribute(name, chip, changed);
    }

    /** Returns this attribute with a flag turned on or off. */
    public TargetAttribute withFlag(String key, boolean on) {
        return with(key, Boolean.toString(on));
    }

    /** Returns the attribute as MLIR writes it for a dialect such as {@code nvvm}. */
    public String toMlir(String dialect) {
        return MlirTargetSyntax.print(this, dialect);
    }

    TargetAttribute plus(String key, String value) {
        var values = new ArrayList<>(values(key));
        values.add(value);
        return with(key, values);
    }

    private static String canonical(String key) {
        return key.equalsIgnoreCase(OPT_LEVEL)
                ? OPT_LEVEL
                : key.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TargetAttribute that
                && name.equals(that.name)
                && chip.equals(that.chip)
                && List.copyOf(options.entrySet()).equals(List.copyOf(that.options.entrySet()));
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, chip, options);
    }

    /** Returns the short spelling, which {@link #parse} reads back. */
    @Override
    public String toString() {
        return TargetSyntax.print(this);
    }
}
