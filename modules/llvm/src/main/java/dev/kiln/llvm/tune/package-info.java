/** What Kiln does for the speed of code whose author has no pragmas, vector types or intrinsics, around LLVM's optimiser. */
package dev.kiln.llvm.tune;
