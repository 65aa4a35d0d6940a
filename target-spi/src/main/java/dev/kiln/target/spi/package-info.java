/**
 * The services that plug-ins provide. Each is found through {@link java.util.ServiceLoader}, is shared by all threads,
 * and must load no native library until it is asked to compile.
 */
package dev.kiln.target.spi;
