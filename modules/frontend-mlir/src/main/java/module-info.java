/** MLIR gpu modules as kernels. */
module dev.kiln.frontend.mlir {}
