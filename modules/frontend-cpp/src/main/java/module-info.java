/** CUDA and HIP C++ as kernels. */
module dev.kiln.frontend.cpp {}
