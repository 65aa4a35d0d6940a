package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one copy of a method knows of its arguments: their exact types, and which of their parts are which constants. */
public final class Key {
    public final MethodInfo method;
    private final List<Type> types = new ArrayList<>();

    /** The parts of all the arguments as the copy sees them: each is a constant, or else one of its parameters. */
    private final List<Operand> parts = new ArrayList<>();

    private boolean hasConstants;

    Key(MethodInfo method, List<Value> arguments, boolean withConstants) {
        this.method = method;
        for (Value argument : arguments) {
            types.add(argument.type());
            for (Operand part : argument.parts()) {
                boolean fixed = withConstants
                        && part instanceof Constant known
                        && known.type().isInteger();
                parts.add(fixed ? part : new Register(part.type(), "p" + parts.size()));
                hasConstants |= fixed;
            }
        }
    }

    boolean hasConstants() {
        return hasConstants;
    }

    /** Returns the arguments as the copy sees them. */
    public List<Value> arguments() {
        List<Value> arguments = new ArrayList<>();
        List<Value> arrays = new ArrayList<>();
        Iterator<Operand> next = parts.iterator();
        for (Type type : types) {
            arguments.add(withOrigins(Value.take(type, next, Set.of()), arrays));
        }
        return arguments;
    }

    /** Gives each array in a value the next number. */
    private static Value withOrigins(Value value, List<Value> numbered) {
        if (value instanceof ArrayValue array) {
            numbered.add(array.withOrigins(Set.of(Origin.parameter(numbered.size()))));
            return numbered.getLast();
        }
        List<Value> children = new ArrayList<>();
        for (Value child : value.type().hasArrays ? value.children() : List.<Value>of()) {
            children.add(withOrigins(child, numbered));
        }
        return children.isEmpty() ? value : value.withChildren(children);
    }

    public List<Register> parameters() {
        List<Register> parameters = new ArrayList<>();
        for (Operand part : parts) {
            if (part instanceof Register parameter) {
                parameters.add(parameter);
            }
        }
        return parameters;
    }

    /** Returns the parts of a caller's arguments that the copy does not know, and so must be passed. */
    public List<Operand> passed(List<Value> arguments) {
        List<Operand> passed = new ArrayList<>();
        Iterator<Operand> own = parts.iterator();
        for (Value argument : arguments) {
            for (Operand part : argument.parts()) {
                if (own.next() instanceof Register) {
                    passed.add(part);
                }
            }
        }
        return passed;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key that
                && method.equals(that.method)
                && types.equals(that.types)
                && parts.equals(that.parts);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * method.hashCode() + types.hashCode()) + parts.hashCode();
    }
}
