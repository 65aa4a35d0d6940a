/** The CPU as a target and a device. */
module dev.kiln.host {}
