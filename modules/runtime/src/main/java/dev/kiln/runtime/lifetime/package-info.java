/** The lowest layer: whether a device is open or lost, and when the native objects that users hold are disposed of. */
package dev.kiln.runtime.lifetime;
