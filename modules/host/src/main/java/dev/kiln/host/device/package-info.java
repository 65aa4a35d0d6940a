/** Loads the host's objects, and runs them across the cores. */
package dev.kiln.host.device;
