/** The driver {@code opencl}. */
package dev.kiln.opencl.device;
