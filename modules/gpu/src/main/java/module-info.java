/** What Java kernels are compiled against. */
module dev.kiln.gpu {}
