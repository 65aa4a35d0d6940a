/**
 * Decoders for the compression schemes of fatbins and offload bundles. The zstd libraries for the JVM use native code or
 * {@code sun.misc.Unsafe}: either makes the JDK print a warning, and neither is bounds-checked on untrusted input.
 */
package dev.kiln.object.common.compress;
