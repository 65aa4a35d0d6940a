// What a CUDA or HIP compiler declares before the first line of a file, in terms of portable IR.
// __KILN_NVIDIA__ or __KILN_AMD__ names the vendor, if the target has one. With __KILN_SYSTEM_HEADERS__ the machine's
// own C and C++ libraries serve the host code; without it, libc.h stands in for them.
// __KILN_HIP__ says that the source is HIP; clang defines __HIPCC__ for any source that is compiled for AMD.
// Every compile reads this, so what few files need waits in rare/, for a second try with __KILN_RARE__.
// Clang takes the headers as C++11 or later. Those that also have a vendor's name include others as <__kiln/NAME>.
#pragma once
#pragma clang system_header

#define __KILN__ 1
// The CUDA release whose PTX the bundled clang knows.
#ifdef __CUDACC__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 8
#define CUDA_VERSION 12080
#define CUDART_VERSION 12080
#endif
// The first HIP release with the _sync shuffles. A version from the command line stands.
#ifdef __KILN_HIP__
#ifndef HIP_VERSION_MAJOR
#define HIP_VERSION_MAJOR 6
#endif
#ifndef HIP_VERSION_MINOR
#define HIP_VERSION_MINOR 2
#endif
#ifndef HIP_VERSION_PATCH
#define HIP_VERSION_PATCH 0
#endif
#ifndef HIP_VERSION
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)
#endif
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#ifdef __KILN_NVIDIA__
#define __grid_constant__ __attribute__((grid_constant))
#else
#define __grid_constant__
#endif
#ifdef __KILN_AMD__
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#else
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#endif

#define __KILN_DEVICE inline __attribute__((device, always_inline, nodebug))
#define __KILN_BOTH inline __attribute__((host, device, always_inline, nodebug))
// A template loses to a plain function, so a file may bring its own definition of one of these.
#define __KILN_WEAK template <class = void> __KILN_BOTH
// A function that the C library has too. Host code is only checked, so with no such library one definition serves both.
#ifdef __KILN_SYSTEM_HEADERS__
#define __KILN_LIBC static __KILN_DEVICE
#else
#define __KILN_LIBC static __KILN_BOTH
#endif

namespace __kiln {
template <class T> struct same { using type = T; };
template <class T> using as = typename same<T>::type;
template <bool> struct only {};
template <> struct only<true> { using type = int; };
template <bool test> using when = typename only<test>::type;
#if __cplusplus >= 202002L
template <class T> concept number = __is_arithmetic(T) || __is_enum(T);
#define __KILN_NUMBER(T) __kiln::number T
#else
#define __KILN_NUMBER(T) class T, __kiln::when<__is_arithmetic(T) || __is_enum(T)> = 0
#endif
}

#include "compiler.h"
#include "vectors.h"
#include "threads.h"
#include "atomics.h"
#include "functions.h"
#include "intrinsics.h"
#include "libc.h"
#include "runtime.h"
#ifdef __KILN_HIP__
#include "hip_api.h"
#else
#include "cuda_api.h"
#endif
#ifdef __KILN_RARE__
#include "rare/rare.h"
#endif
