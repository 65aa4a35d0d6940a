/** Line information: where the sources are, and the metadata that says so. */
package dev.kiln.frontend.java.lines;
