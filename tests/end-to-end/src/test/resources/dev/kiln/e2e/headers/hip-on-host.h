// Lets a current clang build HIP 5's headers for the host, with the device functions of half.
#define __AMDGCN_WAVEFRONT_SIZE 64
#define __llvm_amdgcn_rcp_f16(x) (x)
#define __llvm_amdgcn_rcp_2f16(x) (x)
#include <hip/hip_runtime.h>
#include <ostream>
#undef __device__
#define __device__ __attribute__((host, device))
