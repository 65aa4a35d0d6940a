/** Finds the fastest of a kernel's choices, and remembers it. */
package dev.kiln.runtime.tune;
