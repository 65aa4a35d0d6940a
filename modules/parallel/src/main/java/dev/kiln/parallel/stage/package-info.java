/** A pipeline's stages, and the work that each kind of result queues. */
package dev.kiln.parallel.stage;
