/** Turns the methods that a kernel reaches into portable IR, and refuses what a device cannot do. */
package dev.kiln.frontend.java.translate;
