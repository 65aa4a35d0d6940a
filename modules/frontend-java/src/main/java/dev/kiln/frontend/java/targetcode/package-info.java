/** Methods that carry IR or assembly for a target. A call holds both ways, and each compile then picks one. */
package dev.kiln.frontend.java.targetcode;
