package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reference that is one of several things at run time. Each option has a flag, of which at most one is set, and none
 * for null. So options can be added, dropped and renamed with no code, and zeroed memory holds null. The parts of an
 * option whose flag is clear may be poison.
 */
public record Choice(Type type, List<Operand> flags, List<Value> options) implements Value {
    /** Returns the value itself where there is nothing to choose. */
    public static Value of(List<Operand> flags, List<Value> options, boolean nullable) {
        if (options.isEmpty() || (options.size() == 1 && !nullable)) {
            return options.isEmpty() ? NULL : options.getFirst();
        }
        return new Choice(Type.choice(Value.typesOf(options), nullable), flags, options);
    }

    /** Returns any reference as a choice, which may have one option or none. */
    public static Choice from(Value value) {
        if (value instanceof Choice choice) {
            return choice;
        }
        return value.is(Type.Kind.NULL)
                ? new Choice(value.type(), List.of(), List.of())
                : new Choice(value.type(), List.of(Constant.TRUE), List.of(value));
    }

    public boolean isNullable() {
        return type.isNullable();
    }

    /** Returns the flags, and then a set one that stands for null if it may be that. */
    public List<Operand> flagsWithNull() {
        List<Operand> all = new ArrayList<>(flags);
        all.addAll(isNullable() ? List.of(Constant.TRUE) : List.of());
        return all;
    }

    public Value optionOrNull(int index) {
        return index < options.size() ? options.get(index) : NULL;
    }

    /** Returns what it is, given that it is one of the options with these indices. */
    public Value among(List<Integer> indices, boolean nullable) {
        List<Operand> keptFlags = new ArrayList<>();
        List<Value> kept = new ArrayList<>();
        for (int index : indices) {
            keptFlags.add(flags.get(index));
            kept.add(options.get(index));
        }
        return of(keptFlags, kept, nullable);
    }

    @Override
    public List<Value> children() {
        return options;
    }

    @Override
    public Value withChildren(List<Value> others) {
        return of(flags, others, isNullable());
    }

    @Override
    public List<Operand> parts() {
        List<Operand> parts = new ArrayList<>();
        for (int i = 0; i < options.size(); i++) {
            parts.add(flags.get(i));
            parts.addAll(options.get(i).parts());
        }
        return parts;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Choice that
                && type.equals(that.type)
                && flags.equals(that.flags)
                && options.equals(that.options);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }
}
