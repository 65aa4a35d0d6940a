/** Rewrites textual IR from newer LLVM releases, and refuses text that would hurt LLVM's parser. No native code. */
package dev.kiln.llvm.compat;
