/** What the target and the driver agree on. */
package dev.kiln.opencl.abi;
