/** A filter that a query engine builds from lambdas at run time, and runs over Apache Arrow columns. */
@NullMarked
package dev.kiln.examples.arrow;

import org.jspecify.annotations.NullMarked;
