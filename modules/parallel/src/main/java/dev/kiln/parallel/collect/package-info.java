/** What the collectives and the pipelines' kernels are built from. */
package dev.kiln.parallel.collect;
