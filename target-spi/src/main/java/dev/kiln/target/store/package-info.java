/** The cache's files, in which the compiler keeps objects and the runtime the results of tuning. */
package dev.kiln.target.store;
