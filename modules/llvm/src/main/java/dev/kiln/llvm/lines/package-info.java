/** Reading line information, for targets that write it in a form of their own. */
package dev.kiln.llvm.lines;
