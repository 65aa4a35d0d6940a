/** Writes LLVM IR as SPIR-V, one scalar at a time. What it does not know, it refuses. */
package dev.kiln.opencl.translate;
