/** Base test classes for target and driver plug-ins. */
module dev.kiln.conformance {}
