/** Reading and rewriting the inside of functions, for the shared steps and the host device alone. */
package dev.kiln.llvm.edit;
