// The functions of math.h, with their C++ overloads, and CUDA's additions to them.
#pragma once

// The overloads of a function whose float and double forms exist. Any other mix of numbers is computed as double.
#define __KILN_OVERLOAD1(linkage, R, name) \
  linkage R name(float x) { return name##f(x); } \
  template <__KILN_NUMBER(T)> linkage double name(T x) { return name(double(x)); }
#define __KILN_OVERLOAD2(name) \
  __KILN_LIBC float name(float x, float y) { return name##f(x, y); } \
  template <__KILN_NUMBER(T), __KILN_NUMBER(U)> __KILN_LIBC double name(T x, U y) { return name(double(x), double(y)); }
#define __KILN_STD(name) namespace std { using ::name; using ::name##f; }

#define __KILN_DEFINE1(linkage, name, single, twice) \
  linkage float name##f(float x) { return single(x); } \
  linkage double name(double x) { return twice(x); } \
  __KILN_OVERLOAD1(linkage, float, name)
#define __KILN_DEFINE2(name, single, twice) \
  __KILN_LIBC float name##f(float x, float y) { return single(x, y); } \
  __KILN_LIBC double name(double x, double y) { return twice(x, y); } \
  __KILN_OVERLOAD2(name) __KILN_STD(name)

// These are LLVM intrinsics, which every target has.
#define __KILN_INTRINSIC1(name) __KILN_DEFINE1(__KILN_LIBC, name, __builtin_##name##f, __builtin_##name) __KILN_STD(name)
#define __KILN_INTRINSIC2(name) __KILN_DEFINE2(name, __builtin_##name##f, __builtin_##name)
__KILN_INTRINSIC1(sqrt) __KILN_INTRINSIC1(fabs) __KILN_INTRINSIC1(floor) __KILN_INTRINSIC1(ceil)
__KILN_INTRINSIC1(trunc) __KILN_INTRINSIC1(round) __KILN_INTRINSIC1(rint) __KILN_INTRINSIC1(nearbyint)
__KILN_INTRINSIC1(sin) __KILN_INTRINSIC1(cos) __KILN_INTRINSIC1(tan)
__KILN_INTRINSIC1(asin) __KILN_INTRINSIC1(acos) __KILN_INTRINSIC1(atan)
__KILN_INTRINSIC1(sinh) __KILN_INTRINSIC1(cosh) __KILN_INTRINSIC1(tanh)
__KILN_INTRINSIC1(exp) __KILN_INTRINSIC1(exp2) __KILN_INTRINSIC1(exp10)
__KILN_INTRINSIC1(log) __KILN_INTRINSIC1(log2) __KILN_INTRINSIC1(log10)
__KILN_INTRINSIC2(pow) __KILN_INTRINSIC2(atan2) __KILN_INTRINSIC2(fmod)
__KILN_INTRINSIC2(fmin) __KILN_INTRINSIC2(fmax) __KILN_INTRINSIC2(copysign)

// These come from the vendor's library. The host has libdevice's names.
#ifdef __KILN_AMD__
#define __KILN_SINGLE(name) __ocml_##name##_f32
#define __KILN_DOUBLE(name) __ocml_##name##_f64
#else
#define __KILN_SINGLE(name) __nv_##name##f
#define __KILN_DOUBLE(name) __nv_##name
#endif
#define __KILN_LIBRARY1(name) \
  extern "C" __device__ float __KILN_SINGLE(name)(float); \
  extern "C" __device__ double __KILN_DOUBLE(name)(double); \
  __KILN_DEFINE1(__KILN_LIBC, name, __KILN_SINGLE(name), __KILN_DOUBLE(name)) __KILN_STD(name)
#define __KILN_LIBRARY2(name) \
  extern "C" __device__ float __KILN_SINGLE(name)(float, float); \
  extern "C" __device__ double __KILN_DOUBLE(name)(double, double); \
  __KILN_DEFINE2(name, __KILN_SINGLE(name), __KILN_DOUBLE(name))
__KILN_LIBRARY1(asinh) __KILN_LIBRARY1(acosh) __KILN_LIBRARY1(atanh) __KILN_LIBRARY1(cbrt) __KILN_LIBRARY1(rcbrt)
__KILN_LIBRARY1(erf) __KILN_LIBRARY1(erfc) __KILN_LIBRARY1(erfinv) __KILN_LIBRARY1(erfcinv) __KILN_LIBRARY1(erfcx)
__KILN_LIBRARY1(expm1) __KILN_LIBRARY1(log1p) __KILN_LIBRARY1(logb) __KILN_LIBRARY1(lgamma) __KILN_LIBRARY1(tgamma)
__KILN_LIBRARY1(sinpi) __KILN_LIBRARY1(cospi)
__KILN_LIBRARY2(hypot) __KILN_LIBRARY2(remainder) __KILN_LIBRARY2(nextafter) __KILN_LIBRARY2(fdim)

// These are made of the others. S is the suffix of the name for T.
#define __KILN_DERIVED(T, S) \
  __KILN_LIBC T fma##S(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); } \
  __KILN_LIBC T ldexp##S(T x, int n) { return sizeof(T) == 4 ? __builtin_ldexpf(x, n) : __builtin_ldexp(x, n); } \
  __KILN_LIBC T scalbn##S(T x, int n) { return ldexp##S(x, n); } \
  __KILN_LIBC T frexp##S(T x, int *n) { return sizeof(T) == 4 ? __builtin_frexpf(x, n) : __builtin_frexp(x, n); } \
  __KILN_LIBC T modf##S(T x, T *whole) { *whole = trunc(x); return copysign(x == *whole ? T(0) : x - *whole, x); } \
  __KILN_LIBC long lround##S(T x) { return round(x); } \
  __KILN_LIBC long lrint##S(T x) { return rint(x); } \
  __KILN_LIBC long long llround##S(T x) { return round(x); } \
  __KILN_LIBC long long llrint##S(T x) { return rint(x); } \
  __KILN_LIBC void sincos##S(T x, T *sine, T *cosine) { *sine = sin(x); *cosine = cos(x); } \
  __KILN_LIBC void sincospi##S(T x, T *sine, T *cosine) { *sine = sinpi(x); *cosine = cospi(x); } \
  __KILN_LIBC T rhypot##S(T x, T y) { return 1 / hypot(x, y); } \
  __KILN_LIBC T norm3d##S(T x, T y, T z) { return hypot(hypot(x, y), z); } \
  __KILN_LIBC T rnorm3d##S(T x, T y, T z) { return 1 / norm3d##S(x, y, z); } \
  __KILN_LIBC T normcdf##S(T x) { return erfc(x * T(-0.70710678118654752440)) / 2; }
__KILN_DERIVED(double, )
__KILN_DERIVED(float, f)
__KILN_DERIVED(float, )
__KILN_LIBC float nanf(const char *) { return __builtin_nanf(""); }
__KILN_LIBC double nan(const char *) { return __builtin_nan(""); }
__KILN_STD(nan) __KILN_STD(fma) __KILN_STD(ldexp) __KILN_STD(scalbn) __KILN_STD(frexp) __KILN_STD(modf)
__KILN_STD(lround) __KILN_STD(lrint) __KILN_STD(llround) __KILN_STD(llrint)

#ifdef __KILN_NVIDIA__
#define __kiln_rsqrtf __nvvm_rsqrt_approx_f
#else
#define __kiln_rsqrtf 1 / __builtin_sqrtf
#endif
__KILN_DEFINE1(__KILN_LIBC, rsqrt, __kiln_rsqrtf, 1 / __builtin_sqrt)

// CUDA gives host code these too. Templates yield to a C library that has them.
#ifdef __KILN_SYSTEM_HEADERS__
#define __KILN_ON_HOST(name) template <class = void> float name##f(float); template <class = void> double name(double);
__KILN_ON_HOST(rsqrt) __KILN_ON_HOST(rcbrt) __KILN_ON_HOST(sinpi) __KILN_ON_HOST(cospi) __KILN_ON_HOST(normcdf)
__KILN_ON_HOST(erfinv) __KILN_ON_HOST(erfcinv)
#endif

#define __KILN_TEST(name) \
  __KILN_LIBC bool name(float x) { return __builtin_##name(x); } \
  __KILN_LIBC bool name(double x) { return __builtin_##name(x); } \
  namespace std { using ::name; }
__KILN_TEST(isnan) __KILN_TEST(isinf) __KILN_TEST(isfinite) __KILN_TEST(signbit)

__KILN_LIBC int abs(int x) { return x < 0 ? 0u - x : x; }
__KILN_LIBC long abs(long x) { return x < 0 ? 0ul - x : x; }
__KILN_LIBC long long abs(long long x) { return x < 0 ? 0ull - x : x; }
__KILN_LIBC float abs(float x) { return fabs(x); }
__KILN_LIBC double abs(double x) { return fabs(x); }
__KILN_LIBC long labs(long x) { return abs(x); }
__KILN_LIBC long long llabs(long long x) { return abs(x); }
namespace std { using ::abs; using ::labs; using ::llabs; }

// As with fmin and fmax, a NaN loses to a number.
#define __KILN_EXTREME(name) \
  template <__KILN_NUMBER(T), __KILN_NUMBER(U)> __KILN_BOTH auto name(T a, U b) -> decltype(+a + +b) { \
    decltype(+a + +b) x = a, y = b; \
    return __builtin_elementwise_##name(x, y); \
  } \
  __KILN_BOTH unsigned u##name(unsigned a, unsigned b) { return name(a, b); } \
  __KILN_BOTH long long ll##name(long long a, long long b) { return name(a, b); } \
  __KILN_BOTH unsigned long long ull##name(unsigned long long a, unsigned long long b) { return name(a, b); }
__KILN_EXTREME(min)
__KILN_EXTREME(max)
