/** The functions on {@code float} that {@code java.util.function} lacks. */
package dev.kiln.parallel.function;
