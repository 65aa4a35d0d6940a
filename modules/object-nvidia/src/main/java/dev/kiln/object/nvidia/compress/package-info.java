/**
 * Decoders for the two compression schemes of fatbins. The zstd libraries for the JVM use native code or
 * {@code sun.misc.Unsafe}: either makes the JDK print a warning, and neither is bounds-checked on untrusted input.
 */
package dev.kiln.object.nvidia.compress;
