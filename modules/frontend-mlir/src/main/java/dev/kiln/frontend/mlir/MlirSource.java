package dev.kiln.frontend.mlir;

import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's text, checked against the limits, and what can be told from it with no tool. */
final class MlirSource {
    /** What the tools call the source. */
    static final String COPY = "kiln-input.mlir";

    private static final int MAX_NESTING = 1000;

    private final String name;
    private final String text;
    private final String masked;

    MlirSource(KernelModule module) {
        name = module.name();
        text = module.text();
        masked = Syntax.mask(text);
        if (text.indexOf(0) >= 0) {
            throw error(
                    text.indexOf(0), "this is binary data, not MLIR text. If it is bytecode, print it with mlir-opt");
        }
        for (int at = 0, depth = 0; at < masked.length(); at++) {
            depth = Math.max(0, depth + Syntax.nesting(masked, at));
            if (depth > MAX_NESTING) {
                throw error(
                        at, "brackets are nested too deeply: the limit is " + MAX_NESTING + " levels. Flatten them");
            }
        }
    }

    String text() {
        return text;
    }

    /** Returns whether the text holds this word anywhere, as an operation's name in either of its forms would. */
    boolean mentions(String word) {
        return text.contains(word);
    }

    /** Returns each {@code #nvvm.target} and {@code #rocdl.target} once, in the order written. */
    List<TargetAttribute> attachedTargets() {
        Set<TargetAttribute> targets = new LinkedHashSet<>();
        for (int at = masked.indexOf('#'); at >= 0; at = masked.indexOf('#', at + 1)) {
            int end = Syntax.afterSymbol(masked, at);
            String word = masked.substring(at, end);
            if (word.equals("#nvvm.target") || word.equals("#rocdl.target")) {
                end = masked.startsWith("<", end) ? Syntax.afterBrackets(masked, end) : end;
                try {
                    targets.add(TargetAttribute.parse(withoutComments(at, end)));
                } catch (InvalidTargetException e) {
                    throw error(at, String.valueOf(e.getMessage()));
                }
            }
        }
        return List.copyOf(targets);
    }

    private String withoutComments(int from, int to) {
        var result = new StringBuilder();
        boolean quoted = false;
        for (int at = from; at < to; at++) {
            quoted ^= masked.charAt(at) == '"';
            result.append(quoted ? text.charAt(at) : masked.charAt(at));
        }
        return result.toString();
    }

    /** Places a message where a printed operation says that it came from. */
    Diagnostic errorAt(String operation, String message) {
        Matcher place = Pattern.compile('"' + COPY + "\":(\\d{1,9}):(\\d{1,9})").matcher(operation);
        int line = 0;
        int column = 0;
        while (place.find()) {
            line = Integer.parseInt(place.group(1));
            column = Integer.parseInt(place.group(2));
        }
        return Diagnostic.error(message).at(name, line, column);
    }

    CompileException error(String message) {
        return new CompileException(List.of(Diagnostic.error(message).at(name, 0, 0)));
    }

    private CompileException error(int offset, String message) {
        int line = 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
        int column = offset - text.lastIndexOf('\n', offset - 1);
        return new CompileException(List.of(Diagnostic.error(message).at(name, line, column)));
    }
}
