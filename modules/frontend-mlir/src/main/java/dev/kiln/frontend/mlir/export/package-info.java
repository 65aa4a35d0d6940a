/** Makes the lowered {@code gpu.module}s into the one module that {@code mlir-translate} turns into Kiln's LLVM IR. */
package dev.kiln.frontend.mlir.export;
