/** The kiln command. */
module dev.kiln.cli {}
