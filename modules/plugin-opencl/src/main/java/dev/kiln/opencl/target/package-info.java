/** The target {@code spirv}. */
package dev.kiln.opencl.target;
