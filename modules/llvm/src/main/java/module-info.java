/** The LLVM pipeline that targets share. */
module dev.kiln.llvm {}
