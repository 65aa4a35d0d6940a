/** Rewrites, before lowering, the operations that MLIR's GPU conversions refuse or get wrong. */
package dev.kiln.frontend.mlir.expand;
