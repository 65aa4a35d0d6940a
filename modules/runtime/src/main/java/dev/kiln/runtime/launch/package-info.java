/** Checks a grid and arguments against a kernel, packs them, and queues the launch. */
package dev.kiln.runtime.launch;
