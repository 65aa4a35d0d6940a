/** The routes through clang: with Kiln's own headers, or with a CUDA toolkit's. */
package dev.kiln.frontend.cpp.clang;
