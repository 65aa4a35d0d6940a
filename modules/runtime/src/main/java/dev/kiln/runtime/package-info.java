/** Runs kernels: devices, streams, events, buffers and launches. Start at {@code Devices}. */
package dev.kiln.runtime;
