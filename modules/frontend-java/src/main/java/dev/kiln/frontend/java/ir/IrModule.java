package dev.kiln.frontend.java.ir;

import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.lines.SourceFolders;
import dev.kiln.target.portable.IrType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A module's names and variables. What is added is printed at once, so a large module is not held as objects. */
public final class IrModule {
    private final Printer printer;
    private final Map<String, Global> literals = new HashMap<>();
    private final Set<String> exported = new HashSet<>();
    private final Set<String> included = new HashSet<>();
    private String prefix = "java";
    private int names;

    /** Printed definitions, and the external functions that they call. */
    public record Part(String prefix, String text, List<Callee> externals) {}

    /** May rewrite each function that is added. */
    public @Nullable Consumer<Function> beforePrinting;

    public final boolean allowsLargeVariables;

    /** The most bytes of constant shared arrays in a kernel that has more than every device allows variables, or 0. */
    public long largestShared;

    /** Whether an index may be the reason for an array to stay in memory, so that its line is worth noting. */
    public boolean hasLocalArrays;

    /** The module has line information if it is given the sources. */
    public IrModule(boolean allowsLargeVariables, @Nullable SourceFolders sources) {
        this.allowsLargeVariables = allowsLargeVariables;
        printer = new Printer(sources);
    }

    /** Returns a module whose private names are those of no other part, and of no whole module. */
    public static IrModule forPart(String name) {
        var part = new IrModule(false, null);
        part.prefix = "java_" + name + "_";
        return part;
    }

    public Part asPart() {
        return printer.asPart(prefix);
    }

    /** Adds a part, unless it is there already. */
    public void include(Part part) {
        if (included.add(part.prefix)) {
            printer.include(part);
        }
    }

    public boolean hasLines() {
        return printer.hasLines();
    }

    /** Says where in the source the instructions come from that a builder is about to write. */
    public void locate(Builder code, Place place) {
        if (hasLines()) {
            code.locate(place);
        }
    }

    public void add(Function function) {
        if (beforePrinting != null) {
            beforePrinting.accept(function);
        }
        printer.define(function);
    }

    /** Returns a new constant array. */
    public Global table(IrType element, List<Operand> elements) {
        var table = new Global(privateName("table"), Global.Kind.TABLE);
        table.elements = elements;
        printer.define(table, new Operand.Composite(new IrType.Array(elements.size(), element), elements));
        return table;
    }

    public Global literal(String text) {
        Global literal = literals.get(text);
        if (literal == null) {
            literal = new Global(privateName("constant"), Global.Kind.LITERAL);
            literals.put(text, literal);
            printer.define(literal, new Operand.Text(text));
        }
        return literal;
    }

    public Global dynamicSharedMemory() {
        var start = new Global(privateName("shared"), Global.Kind.DYNAMIC_SHARED);
        printer.define(start, new Operand.Poison(new IrType.Array(0, IrType.Scalar.I8)));
        return start;
    }

    /** Returns a new array in shared memory. One of no elements would be taken for the dynamic one, so it gets one. */
    public Global sharedVariable(IrType element, int length) {
        var array = new Global(privateName("shared"), Global.Kind.SHARED);
        printer.define(array, new Operand.Poison(new IrType.Array(Math.max(1, length), element)));
        return array;
    }

    /** Returns a new name for something that no other module sees. */
    public String privateName(String hint) {
        return prefix + names++ + "_" + identifier(hint);
    }

    /** Returns a new name that is as close to a source name as every assembler allows. */
    public String exportedName(String sourceName) {
        String base = identifier(sourceName);
        String symbol = base;
        while (!exported.add(symbol)) {
            symbol = base + "_" + exported.size() + "_" + names++;
        }
        return symbol;
    }

    private static String identifier(String name) {
        var identifier = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean plain = c < 128 && (Character.isLetter(c) || (i > 0 && Character.isDigit(c)));
            identifier.append(plain ? c : '_');
        }
        return identifier.toString();
    }

    /** Returns the number of characters printed so far. */
    public int length() {
        return printer.length();
    }

    public String text() {
        return printer.finish();
    }
}
