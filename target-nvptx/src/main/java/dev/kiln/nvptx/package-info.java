/** The {@code nvptx} target: LLVM IR to PTX. */
package dev.kiln.nvptx;
