/** The methods that are not compiled from their bytecode: a table from each to its handler and its effects. */
package dev.kiln.frontend.java.intrinsic;
