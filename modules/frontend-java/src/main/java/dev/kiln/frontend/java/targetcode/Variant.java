package dev.kiln.frontend.java.targetcode;

import dev.kiln.target.Diagnostic;
import java.util.Iterator;
import java.util.List;

/**
 * A method's code for one target. It holds nothing of the class file, so that a snapshot can keep it.
 *
 * @param symbol the placeholder in the module that the code takes the place of
 * @param function the name of the function in {@code ir}
 * @param method what messages call the method
 */
public record Variant(
        String symbol,
        String target,
        String minChip,
        List<String> chips,
        String function,
        String ir,
        String method,
        String file,
        int line) {

    public static Variant take(Iterator<String> fields) {
        String joinedChips = fields.next();
        return new Variant(
                fields.next(),
                fields.next(),
                fields.next(),
                joinedChips.isEmpty() ? List.of() : List.of(joinedChips.split("\n", -1)),
                fields.next(),
                fields.next(),
                fields.next(),
                fields.next(),
                Integer.parseInt(fields.next()));
    }

    /** Returns what {@link #take} reads. */
    public List<String> fields() {
        return List.of(
                String.join("\n", chips), symbol, target, minChip, function, ir, method, file, Integer.toString(line));
    }

    /** Returns whether Kiln wrote the IR, around the user's assembly. */
    boolean isAssembly() {
        return function.equals(symbol);
    }

    Diagnostic error(String problem) {
        return Diagnostic.error(subject() + problem).at(file, line, 0);
    }

    Diagnostic warning(String problem) {
        return Diagnostic.warning(subject() + problem).at(file, line, 0);
    }

    private String subject() {
        return "the @TargetCode of " + method + " for " + target + " ";
    }
}
