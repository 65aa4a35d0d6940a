package dev.kiln.frontend.mlir.syntax;

/** MLIR text with holes, each written as a name in {@code ${...}}. Immutable. */
public record Template(String text) {
    /** Fills each hole of this name. */
    public Template with(String hole, Object value) {
        return new Template(text.replace("${" + hole + "}", value.toString()));
    }

    @Override
    public String toString() {
        return text;
    }
}
