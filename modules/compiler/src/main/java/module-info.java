/** Plug-in discovery, compiling for several targets, and caches. */
module dev.kiln.compiler {}
