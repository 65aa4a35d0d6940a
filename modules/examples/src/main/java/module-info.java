/** Example kernels written in Java. */
module dev.kiln.examples {}
