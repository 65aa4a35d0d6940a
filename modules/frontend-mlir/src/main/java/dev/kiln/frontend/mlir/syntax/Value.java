package dev.kiln.frontend.mlir.syntax;

/** An operand or a block's argument. The name has its {@code %}. */
public record Value(String name, Type type) {
    @Override
    public String toString() {
        return name;
    }
}
