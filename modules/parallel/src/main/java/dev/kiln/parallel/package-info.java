/** Pipelines over buffers, which start at {@link dev.kiln.parallel.Parallel}, and collectives for kernels. */
package dev.kiln.parallel;
