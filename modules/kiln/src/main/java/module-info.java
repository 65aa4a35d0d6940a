/** The entry class, with every plug-in. */
module dev.kiln {}
