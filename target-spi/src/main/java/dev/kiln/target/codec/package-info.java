/** Values as bytes: the {@code .kiln} format, cache keys and entries, and what a child process is sent. */
package dev.kiln.target.codec;
