/** AMD's forms of the tile library. It is kernel code: the Java front end reads these classes, and none is loaded. */
package dev.kiln.rocdl.tile;
