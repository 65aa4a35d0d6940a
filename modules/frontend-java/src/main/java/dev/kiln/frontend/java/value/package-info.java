/** Java's values as IR operands: their types, their arithmetic and their form in memory. */
package dev.kiln.frontend.java.value;
