/** Compiles GPU kernels to loops over their threads. */
package dev.kiln.host.codegen;
