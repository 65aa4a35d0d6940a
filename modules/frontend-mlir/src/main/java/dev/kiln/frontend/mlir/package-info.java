/** Lowers {@code gpu.module}s to LLVM IR with the user's own {@code mlir-opt} and {@code mlir-translate}. */
package dev.kiln.frontend.mlir;
