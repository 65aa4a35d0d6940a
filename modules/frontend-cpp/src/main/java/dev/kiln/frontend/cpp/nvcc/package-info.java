/** The route through NVIDIA's compiler, which gives PTX. */
package dev.kiln.frontend.cpp.nvcc;
