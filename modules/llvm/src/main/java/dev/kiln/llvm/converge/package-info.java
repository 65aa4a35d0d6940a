/** Makes threads meet where the source says that they do, whatever the hardware's scheduler would have done. */
package dev.kiln.llvm.converge;
