/** A stable radix sort, which orders keys by one byte in each pass, from the lowest. */
package dev.kiln.parallel.sort;
