package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A module's names and variables. What is added is printed at once, so only one chain of calls is ever held as objects. */
public final class IrModule {
    private final Printer printer = new Printer();
    private final Map<String, Global> literals = new HashMap<>();
    private final Set<String> exported = new HashSet<>();
    private int names;

    public void add(Function function) {
        printer.define(function);
    }

    /** Returns a new constant array. */
    public Global table(IrType element, List<Operand> elements) {
        var table = new Global(privateName("table"), Global.Kind.TABLE, null);
        printer.define(table, new Operand.Composite(new IrType.Array(elements.size(), element), elements));
        return table;
    }

    public Global literal(String text) {
        Global literal = literals.get(text);
        if (literal == null) {
            literal = new Global(privateName("constant"), Global.Kind.LITERAL, text);
            literals.put(text, literal);
            printer.define(literal, new Operand.Text(text));
        }
        return literal;
    }

    /** Returns a new array in shared memory. One of no elements would be taken for the dynamic one, so it gets one. */
    public Global sharedArray(IrType element, int length) {
        var array = new Global(privateName("shared"), Global.Kind.SHARED, null);
        printer.define(array, new Operand.Poison(new IrType.Array(Math.max(1, length), element)));
        return array;
    }

    /** Returns a new name for something that no other module sees. */
    public String privateName(String hint) {
        return "java" + names++ + "_" + identifier(hint);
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
