/** What the tile library, and the targets' forms of it, need of the compiler. */
package dev.kiln.gpu.forms;
