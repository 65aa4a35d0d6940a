/** The CUDA driver. */
module dev.kiln.cuda {}
