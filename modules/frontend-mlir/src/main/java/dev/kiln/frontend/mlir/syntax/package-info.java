/** MLIR's generic form, as {@code mlir-opt} prints it: read into a tree of operations, and printed again. */
package dev.kiln.frontend.mlir.syntax;
