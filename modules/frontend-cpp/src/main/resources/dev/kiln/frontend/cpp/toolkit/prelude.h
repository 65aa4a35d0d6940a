// What a file sees first on the toolkit route: clang's wrapper of the toolkit's headers, and what that leaves out.
#pragma once
#pragma clang system_header

#define __KILN__ 1

// CUDA 13.2 defines this in a header that the wrapper skips. From 2.42 on, glibc declares rsqrt too.
#include <features.h>
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42
#define _NV_RSQRT_SPECIFIER noexcept(true)
#else
#define _NV_RSQRT_SPECIFIER
#endif

#include <__clang_cuda_runtime_wrapper.h>

// nvcc includes these in every file.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// Source tests these for features, and would lose code in silence without them.
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// Clang would ignore these attributes, and the kernel would be launched wrongly.
#undef __cluster_dims__
#undef __block_size__
#undef __maxnreg__
#define __cluster_dims__(...) _Pragma("GCC error \"__cluster_dims__ needs nvcc\"")
#define __block_size__(...) _Pragma("GCC error \"__block_size__ needs nvcc\"")
#define __maxnreg__(...) _Pragma("GCC error \"__maxnreg__ needs nvcc\"")

// No host code runs, so a managed variable is a device's variable.
#undef __managed__
#define __managed__ __device__

// The loads and stores with cache hints. Clang has the rest of this header, and a toolkit's newer clang has them too.
#if __clang_major__ < 22
#define __ldg __kiln_unused_ldg
#define __funnelshift_l __kiln_unused_l
#define __funnelshift_lc __kiln_unused_lc
#define __funnelshift_r __kiln_unused_r
#define __funnelshift_rc __kiln_unused_rc
#undef __SM_32_INTRINSICS_HPP__
#include <sm_32_intrinsics.hpp>
#undef __ldg
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc
#endif

// nvcc gives host code min and max too.
#define __KILN_HOST_PAIR(result, first, second) __host__ result min(first, second); __host__ result max(first, second);
#define __KILN_HOST_PAIRS(wide, narrow) \
  __KILN_HOST_PAIR(narrow, narrow, narrow) __KILN_HOST_PAIR(wide, wide, wide) \
  __KILN_HOST_PAIR(wide, wide, narrow) __KILN_HOST_PAIR(wide, narrow, wide)
__KILN_HOST_PAIRS(unsigned, int)
__KILN_HOST_PAIRS(unsigned long, long)
__KILN_HOST_PAIRS(unsigned long long, long long)
__KILN_HOST_PAIRS(double, float)
