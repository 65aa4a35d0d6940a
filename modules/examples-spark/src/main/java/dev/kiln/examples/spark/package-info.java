/** The generated filter on Apache Spark: compiled once by the driver, and run by every executor. */
@NullMarked
package dev.kiln.examples.spark;

import org.jspecify.annotations.NullMarked;
