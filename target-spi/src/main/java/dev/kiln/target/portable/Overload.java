package dev.kiln.target.portable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One function of an {@link Operation}: its form for one axis, or for one type of operand. */
public final class Overload {
    /** An overload as the catalogue writes it. The expansion's parameters are {@code %a}, {@code %b} and so on. */
    record Form(
            String name,
            IrType result,
            List<IrType> parameters,
            @Nullable String expansion,
            String variables) {
        static Form of(String name, IrType result, IrType... parameters) {
            return new Form(name, result, List.of(parameters), null, "");
        }

        Form expandingTo(String body) {
            return new Form(name, result, parameters, body, variables);
        }

        Form withVariable(String definition) {
            return new Form(name, result, parameters, expansion, variables + definition + "\n");
        }
    }

    private final Operation operation;
    private final Form form;
    private final String symbol;

    Overload(Operation operation, Form form) {
        this.operation = operation;
        this.form = form;
        symbol = Operation.PREFIX + form.name();
    }

    public Operation operation() {
        return operation;
    }

    /** Returns the function's name, such as {@code kiln.thread_id.x}. */
    public String symbol() {
        return symbol;
    }

    public IrType result() {
        return form.result();
    }

    public List<IrType> parameters() {
        return form.parameters();
    }

    /** Returns the function's type as LLVM prints it, such as {@code i64 (i1)}. */
    public String type() {
        return result() + " " + parameterList(false);
    }

    /** Returns whether it has a default expansion. If not, each target that supports its group defines it. */
    public boolean hasExpansion() {
        return form.expansion() != null;
    }

    /** Returns the overloads that its expansion calls. */
    public List<Overload> uses() {
        List<Overload> used = new ArrayList<>();
        String body = Objects.requireNonNullElse(form.expansion(), "");
        for (int at = body.indexOf('@'); at >= 0; at = body.indexOf('@', at + 1)) {
            int end = body.indexOf('(', at);
            Overload other = end < 0 ? null : Operation.find(body.substring(at + 1, end));
            if (other != null) {
                used.add(other);
            }
        }
        return used;
    }

    /** Returns a line of IR that declares it. */
    public String declaration() {
        return "declare " + result() + " @" + symbol + parameterList(false)
                + (operation.isConvergent() ? " convergent\n" : "\n");
    }

    /** Returns IR that defines it for a module's own use if it has an expansion, and else declares it. */
    public String forModule() {
        return hasExpansion() ? definition("internal ") : declaration();
    }

    /** Likewise, for a library that other modules link. */
    public String forLibrary() {
        return hasExpansion() ? definition("") : declaration();
    }

    private String definition(String linkage) {
        return form.variables() + "define " + linkage + result() + " @" + symbol + parameterList(true) + " nounwind"
                + (operation.has(Effect.STAYS_A_CALL) ? "" : " alwaysinline")
                + (operation.isConvergent() ? " convergent" : "") + " {\n" + form.expansion() + "}\n";
    }

    private String parameterList(boolean named) {
        var list = new StringJoiner(", ", "(", ")");
        char name = 'a';
        for (IrType parameter : parameters()) {
            list.add(named ? parameter + " %" + name++ : parameter.toString());
        }
        return list.toString();
    }

    @Override
    public String toString() {
        return symbol;
    }
}
