/** One compile: the order of its steps, its native state, and the checks between the steps. */
package dev.kiln.llvm.pipeline;
