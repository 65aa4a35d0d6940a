/** Code generation for AMD GPUs. */
module dev.kiln.rocdl {}
