/**
 * Kernels that say what one block does with whole tiles, and so use a GPU's matrix units; and {@link Matrices}, the
 * ready-made product.
 *
 * <p>Every thread of a block must make each call on a tile, with the same arguments. A tile's sizes are constants. Tiles
 * exist only in a kernel, and never change: each operation gives a new one.
 */
package dev.kiln.tile;
