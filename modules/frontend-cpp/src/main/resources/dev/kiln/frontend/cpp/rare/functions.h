// Math, bit and C library functions that few kernels call.
#pragma once

#define __KILN_RARE_DEVICE template <class = void> __KILN_DEVICE

#define __KILN_RARE_LIBRARY(name) \
  extern "C" __device__ float __KILN_SINGLE(name)(float); \
  extern "C" __device__ double __KILN_DOUBLE(name)(double); \
  __KILN_RARE_DEVICE float name##f(float x) { return __KILN_SINGLE(name)(x); } \
  __KILN_RARE_DEVICE double name(double x) { return __KILN_DOUBLE(name)(x); }
__KILN_RARE_LIBRARY(j0) __KILN_RARE_LIBRARY(j1)
__KILN_RARE_LIBRARY(y0) __KILN_RARE_LIBRARY(y1)

#define __KILN_RARE_DERIVED(T, S) \
  __KILN_RARE_DEVICE T normcdfinv##S(T x) { return T(-1.41421356237309504880) * erfcinv(2 * x); } \
  __KILN_RARE_DEVICE T norm4d##S(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); } \
  __KILN_RARE_DEVICE T rnorm4d##S(T x, T y, T z, T w) { return 1 / norm4d##S(x, y, z, w); } \
  __KILN_RARE_DEVICE T scalbln##S(T x, long n) { return ldexp(x, int(max(min(n, 9999), -9999))); } \
  __KILN_RARE_DEVICE int ilogb##S(T x) { \
    int exponent; \
    frexp(x, &exponent); \
    return x == 0 || x != x ? INT_MIN : isinf(x) ? INT_MAX : exponent - 1; \
  }
__KILN_RARE_DERIVED(float, f)
__KILN_RARE_DERIVED(double, )

__KILN_RARE_DEVICE int __rhadd(int x, int y) { return ((long long)x + y + 1) >> 1; }
__KILN_RARE_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return ((unsigned long long)x + y) >> 1; }
__KILN_RARE_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return ((unsigned long long)x + y + 1) >> 1; }
__KILN_RARE_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) {
  return by < 32 ? __funnelshift_l(low, high, by) : low;
}
__KILN_RARE_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) {
  return by < 32 ? __funnelshift_r(low, high, by) : high;
}
// AMD's. The position and the length wrap at the type's width.
#define __KILN_BIT_FIELDS(T, bits) \
  __KILN_RARE_DEVICE T __bitextract_u##bits(T x, unsigned from, unsigned length) { \
    return x >> from % bits & ((T)1 << length % bits) - 1; \
  } \
  __KILN_RARE_DEVICE T __bitinsert_u##bits(T x, T field, unsigned from, unsigned length) { \
    T mask = (((T)1 << length % bits) - 1) << from % bits; \
    return (x & ~mask) | (field << from % bits & mask); \
  }
__KILN_BIT_FIELDS(unsigned, 32) __KILN_BIT_FIELDS(unsigned long long, 64)

__KILN_RARE_DEVICE void abort() { __builtin_trap(); }

// libc.h hides the global name. This form loses to any that the file has.
#ifdef __cpp_lib_interpolate
template <class T, class... U, __kiln::when<(__is_same(T, U) && ...)> = 0> constexpr T lerp(T a, U... b) { return std::lerp(a, b...); }
#endif
