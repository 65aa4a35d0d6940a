/** Compiles CUDA and HIP C++ to LLVM IR with clang, and with Kiln's own headers in place of the vendors'. */
package dev.kiln.frontend.cpp;
