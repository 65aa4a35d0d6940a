/** The kernels of pipelines, which are generic in their elements and take the fused stages as one object. */
package dev.kiln.parallel.kernel;
