/** Rewrites, in a parsed module, what newer LLVM releases can compile for a back end and LLVM 20 cannot. */
package dev.kiln.llvm.backport;
