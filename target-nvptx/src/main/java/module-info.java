/** Code generation for NVIDIA GPUs. */
module dev.kiln.nvptx {}
