/** Rewrites IR that a GPU back end cannot select into IR that it can. */
package dev.kiln.llvm.legalize;
