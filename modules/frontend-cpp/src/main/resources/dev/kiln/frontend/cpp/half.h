// The scalar part of cuda_fp16.h and hip_fp16.h, and half2 with its arithmetic.
#pragma once

typedef struct __half {
  _Float16 __value;
  __half() = default;
  template <class T> requires __kiln::number<T> || __is_same(T, _Float16) __KILN_BOTH constexpr __half(T x) : __value(x) {}
  __KILN_BOTH constexpr operator float() const { return __value; }
} half;
typedef struct alignas(4) __half2 { __half x, y; } half2;

__KILN_BOTH __half __float2half(float x) { return x; }
__KILN_BOTH __half __float2half_rn(float x) { return x; }
__KILN_BOTH __half __double2half(double x) { return x; }
__KILN_BOTH __half __int2half_rn(int x) { return x; }
__KILN_BOTH float __half2float(__half x) { return x; }
__KILN_BITS(__half_as_short, __half, short)
__KILN_BITS(__half_as_ushort, __half, unsigned short)
__KILN_BITS(__short_as_half, short, __half)
__KILN_BITS(__ushort_as_half, unsigned short, __half)
__KILN_BOTH __half2 make_half2(__half x, __half y) { return {x, y}; }
__KILN_BOTH __half2 __halves2half2(__half x, __half y) { return {x, y}; }
__KILN_BOTH __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
__KILN_BOTH __half2 __float2half2_rn(float x) { return {x, x}; }
__KILN_BOTH __half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
__KILN_BOTH float2 __half22float2(__half2 v) { return {v.x, v.y}; }
__KILN_BOTH __half __low2half(__half2 v) { return v.x; }
__KILN_BOTH __half __high2half(__half2 v) { return v.y; }
__KILN_BOTH float __low2float(__half2 v) { return v.x; }
__KILN_BOTH float __high2float(__half2 v) { return v.y; }

// Only two halves give a half. A half with another number is computed as float.
#define __KILN_HALF_OPERATOR(op, name) \
  __KILN_BOTH __half name(__half a, __half b) { return _Float16(a.__value op b.__value); } \
  __KILN_BOTH __half2 name##2(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
  template <class T> requires __is_same(T, __half) __KILN_BOTH T operator op(T a, T b) { return name(a, b); } \
  __KILN_BOTH __half2 operator op(__half2 a, __half2 b) { return name##2(a, b); } \
  __KILN_BOTH __half &operator op##=(__half &a, __half b) { return a = name(a, b); } \
  __KILN_BOTH __half2 &operator op##=(__half2 &a, __half2 b) { return a = name##2(a, b); }
__KILN_HALF_OPERATOR(+, __hadd)
__KILN_HALF_OPERATOR(-, __hsub)
__KILN_HALF_OPERATOR(*, __hmul)
__KILN_HALF_OPERATOR(/, __hdiv)

#define __KILN_HALF_TEST(op, name) __KILN_BOTH bool name(__half a, __half b) { return a.__value op b.__value; }
__KILN_HALF_TEST(==, __heq) __KILN_HALF_TEST(<, __hlt) __KILN_HALF_TEST(<=, __hle)
__KILN_HALF_TEST(>, __hgt) __KILN_HALF_TEST(>=, __hge)

#define __KILN_HALF_MATH(name, function) __KILN_DEVICE __half name(__half x) { return function(float(x)); }
__KILN_HALF_MATH(__hneg, -) __KILN_HALF_MATH(__habs, fabsf) __KILN_HALF_MATH(hsqrt, sqrtf) __KILN_HALF_MATH(hrsqrt, rsqrtf)
__KILN_HALF_MATH(hexp, expf) __KILN_HALF_MATH(hlog, logf) __KILN_HALF_MATH(hsin, sinf) __KILN_HALF_MATH(hcos, cosf)
__KILN_DEVICE __half __hmin(__half a, __half b) { return fminf(a, b); }
__KILN_DEVICE __half __hmax(__half a, __half b) { return fmaxf(a, b); }
__KILN_DEVICE __half __hfma(__half a, __half b, __half c) { return __builtin_elementwise_fma(a.__value, b.__value, c.__value); }
__KILN_DEVICE __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
__KILN_DEVICE __half atomicAdd(__half *address, __half value) { return atomicAdd(&address->__value, value.__value); }
