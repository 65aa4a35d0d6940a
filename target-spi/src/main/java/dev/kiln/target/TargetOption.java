package dev.kiln.target;

import java.util.List;

/** A key or flag that a target accepts in its {@link TargetAttribute}. Immutable. */
public final class TargetOption {
    private final String name;
    private final String description;
    private final List<String> choices;
    private final boolean repeats;

    private TargetOption(String name, String description, List<String> choices, boolean repeats) {
        this.name = name;
        this.description = description;
        this.choices = choices;
        this.repeats = repeats;
    }

    /** Declares a flag. Names are lower case, with hyphens. */
    public static TargetOption flag(String name, String description) {
        return new TargetOption(name, description, List.of("true", "false"), false);
    }

    /** Declares a key with one value: any of the choices, or anything if there are none. */
    public static TargetOption key(String name, String description, String... choices) {
        return new TargetOption(name, description, List.of(choices), false);
    }

    /** Declares a key that may repeat. */
    public static TargetOption list(String name, String description) {
        return new TargetOption(name, description, List.of(), true);
    }

    /** Returns the name. */
    public String name() {
        return name;
    }

    /** Returns one line for help text. */
    public String description() {
        return description;
    }

    /** Returns the values allowed, or nothing if any is. */
    public List<String> choices() {
        return choices;
    }

    /** Returns whether the option is only on or off. */
    public boolean isFlag() {
        return choices.equals(List.of("true", "false"));
    }

    /** Returns whether the key may be given more than once. */
    public boolean repeats() {
        return repeats;
    }

    @Override
    public String toString() {
        return isFlag() ? name : name + "=" + (choices.isEmpty() ? "..." : String.join("|", choices));
    }
}
