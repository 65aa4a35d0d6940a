/** The copies of a kernel's methods, one for each combination of argument types and constants. */
package dev.kiln.frontend.java.specialize;
