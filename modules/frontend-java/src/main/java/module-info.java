/** Java methods as kernels. */
module dev.kiln.frontend.java {}
