/** The immutable values of a compile: source, target attribute, options, and the objects and binaries that result. */
package dev.kiln.target;
