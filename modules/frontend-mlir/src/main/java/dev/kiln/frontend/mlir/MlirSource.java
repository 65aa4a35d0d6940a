package dev.kiln.frontend.mlir;

import dev.kiln.frontend.mlir.syntax.Document;
import dev.kiln.frontend.mlir.syntax.Lexer;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The user's text, checked against the limits, and the places in it. */
final class MlirSource {
    /** What the tools call the source. */
    static final String COPY = "kiln-input.mlir";

    private static final int MAX_NESTING = 1000;

    private final String name;
    private final String text;

    MlirSource(KernelModule module) {
        name = module.name();
        text = module.text();
        if (text.indexOf(0) >= 0) {
            throw error(
                    text.indexOf(0), "this is binary data, not MLIR text. If it is bytecode, print it with mlir-opt");
        }
        int depth = 0;
        for (var in = new Lexer(text); !in.atEnd(); in.next()) {
            depth = Math.max(0, depth + in.nesting());
            if (depth > MAX_NESTING) {
                throw error(
                        in.offset(),
                        "brackets are nested too deeply: the limit is " + MAX_NESTING + " levels. Flatten them");
            }
        }
    }

    String text() {
        return text;
    }

    /**
     * Returns each {@code #nvvm.target} and {@code #rocdl.target} once, in the order written. They are needed to look
     * in the cache, so no tool may run for them.
     */
    List<TargetAttribute> attachedTargets() {
        Set<TargetAttribute> targets = new LinkedHashSet<>();
        for (var in = new Lexer(text); !in.atEnd(); ) {
            int start = in.offset();
            String token = in.next();
            if (token.equals(Vendor.NVIDIA.targetAttribute()) || token.equals(Vendor.AMD.targetAttribute())) {
                try {
                    targets.add(TargetAttribute.parse(in.sees("<") ? token + in.nextGroup() : token));
                } catch (InvalidTargetException e) {
                    throw error(start, String.valueOf(e.getMessage()));
                }
            }
        }
        return List.copyOf(targets);
    }

    /** Places a message where an operation came from. */
    Diagnostic at(Diagnostic message, Document document, Operation operation) {
        return document.position(operation, COPY)
                .map(position -> message.at(name, position.line(), position.column()))
                .orElse(message.at(name, 0, 0));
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
