/** A SPIR-V module as it is built, and its binary and text forms. Nothing here knows LLVM. */
package dev.kiln.opencl.spirv;
