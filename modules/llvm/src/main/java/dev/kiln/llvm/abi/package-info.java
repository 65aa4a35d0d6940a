/** Finds the kernels, and settles their parameters, launch bounds and calling convention. */
package dev.kiln.llvm.abi;
