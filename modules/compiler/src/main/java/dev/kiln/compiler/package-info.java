/** Compiles kernels for the installed targets, and caches the results. Start at {@link dev.kiln.compiler.Compiler}. */
package dev.kiln.compiler;
