/** The IR behind the native methods of {@code dev.kiln.nvptx.tile}. */
package dev.kiln.nvptx.matrix;
