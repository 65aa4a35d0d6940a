/** Devices, streams, buffers and launches. */
module dev.kiln.runtime {}
