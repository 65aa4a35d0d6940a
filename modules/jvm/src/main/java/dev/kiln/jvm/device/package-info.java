/** The driver: its memory and streams, and the kernels that it finds in a module. */
package dev.kiln.jvm.device;
