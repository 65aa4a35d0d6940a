/** The HIP driver. */
module dev.kiln.hip {}
