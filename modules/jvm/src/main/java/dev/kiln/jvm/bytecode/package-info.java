/** Reads a kernel's class files, to learn what it reaches and where its loops are. */
package dev.kiln.jvm.bytecode;
