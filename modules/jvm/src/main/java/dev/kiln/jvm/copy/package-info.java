/** Rewritten copies of a program's classes, for a kernel whose own bytecode does not tell the device enough. */
package dev.kiln.jvm.copy;
