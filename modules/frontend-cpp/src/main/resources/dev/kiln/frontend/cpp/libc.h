// The part of the C library that a kernel may call, and then the rest: the machine's, or enough for simple host code.
#pragma once

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) noexcept;
__device__ void free(void *) noexcept;
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t) __attribute__((noreturn));
}
__KILN_LIBC void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
__KILN_LIBC void *memset(void *to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

static __KILN_DEVICE void __assert_fail(const char *test, const char *file, unsigned line, const char *function) {
#ifdef __KILN_AMD__
  __builtin_trap();
#else
  __assertfail(test, file, line, function, 1);
#endif
}

__KILN_DEVICE void *operator new(size_t bytes) { return malloc(bytes); }
__KILN_DEVICE void *operator new[](size_t bytes) { return malloc(bytes); }
__KILN_DEVICE void operator delete(void *memory) noexcept { free(memory); }
__KILN_DEVICE void operator delete[](void *memory) noexcept { free(memory); }
__KILN_DEVICE void *operator new(size_t, void *place) noexcept { return place; }
__KILN_DEVICE void *operator new[](size_t, void *place) noexcept { return place; }
__KILN_DEVICE void operator delete(void *, void *) noexcept {}
__KILN_DEVICE void operator delete[](void *, void *) noexcept {}
extern "C" __device__ inline __attribute__((used, nodebug)) void __cxa_pure_virtual() { __builtin_trap(); }
__KILN_LIBC long clock() { return clock64(); }

typedef long clock_t;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

#ifdef __KILN_SYSTEM_HEADERS__
#include <assert.h>
// In C++20, math.h makes std::lerp global. Many kernels define their own, which the vendors' default of C++17 allows.
#include <cmath>
namespace std { void __kiln_no_lerp(); }
#define lerp __kiln_no_lerp
#include <math.h>
#undef lerp
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#else
#define __KILN_INTEGERS(bits, T) \
  typedef signed T int##bits##_t; \
  typedef unsigned T uint##bits##_t; \
  namespace std { using ::int##bits##_t; using ::uint##bits##_t; }
__KILN_INTEGERS(8, char) __KILN_INTEGERS(16, short) __KILN_INTEGERS(32, int)
#ifdef __KILN_LONG_LONG__
__KILN_INTEGERS(64, long long)
#else
__KILN_INTEGERS(64, long)
#endif
__KILN_INTEGERS(ptr, long) __KILN_INTEGERS(max, long)
#define INT8_MAX SCHAR_MAX
#define INT8_MIN SCHAR_MIN
#define UINT8_MAX UCHAR_MAX
#define INT16_MAX SHRT_MAX
#define INT16_MIN SHRT_MIN
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define INT64_MIN LONG_MIN
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL

#define INFINITY __builtin_inff()
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define NAN __builtin_nanf("")
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX INT_MAX
extern "C" {
extern struct FILE *stdout, *stderr;
int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int puts(const char *);
void *malloc(size_t) noexcept;
void *calloc(size_t, size_t) noexcept;
void free(void *) noexcept;
int atoi(const char *);
int rand();
void srand(unsigned);
void exit(int) __attribute__((noreturn));
void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((noreturn));
}
namespace std {
using ::size_t; using ::ptrdiff_t; using ::printf; using ::fprintf; using ::malloc; using ::free; using ::exit;
using ::memcpy; using ::memset;
}
#include "assertion.h"
#endif
