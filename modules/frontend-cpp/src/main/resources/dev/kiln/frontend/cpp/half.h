// The common part of cuda_fp16.h and hip_fp16.h.
// It is read after the user's macros, such as T and N, so template parameters have reserved names.
#pragma once

typedef struct __half {
  _Float16 __value;
  __half() = default;
  template <class _Type> requires __kiln::number<_Type> || __is_same(_Type, _Float16) __KILN_BOTH constexpr __half(_Type x) : __value(x) {}
  __KILN_BOTH constexpr operator float() const { return __value; }
} half;
typedef struct alignas(4) __half2 { __half x, y; } half2;

__KILN_BOTH __half __float2half(float x) { return x; }
__KILN_BOTH __half __float2half_rn(float x) { return x; }
__KILN_BOTH __half __double2half(double x) { return x; }
__KILN_BOTH __half __int2half_rn(int x) { return x; }
__KILN_BOTH float __half2float(__half x) { return x; }
__KILN_DEVICE int __half2int_rn(__half x) { return __float2int_rn(x); }
__KILN_DEVICE int __half2int_rz(__half x) { return __float2int_rz(x); }
__KILN_BITS(__half_as_short, __half, short)
__KILN_BITS(__half_as_ushort, __half, unsigned short)
__KILN_BITS(__short_as_half, short, __half)
__KILN_BITS(__ushort_as_half, unsigned short, __half)
__KILN_BOTH __half2 make_half2(__half x, __half y) { return {x, y}; }
__KILN_BOTH __half2 __half2half2(__half x) { return {x, x}; }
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
  template <class _Type> requires __is_same(_Type, __half) __KILN_BOTH _Type operator op(_Type a, _Type b) { return name(a, b); } \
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
__KILN_BOTH bool __hne(__half a, __half b) { return __hlt(a, b) || __hgt(a, b); }
__KILN_BOTH bool __hisnan(__half x) { return !__heq(x, x); }
__KILN_BOTH int __hisinf(__half x) { return __builtin_isinf_sign(float(x)); }

#define __KILN_HALF_MATH(name, pair, function) \
  __KILN_DEVICE __half name(__half x) { return function(float(x)); } \
  __KILN_DEVICE __half2 pair(__half2 v) { return {name(v.x), name(v.y)}; }
#define __KILN_HALF_LIBC(name) __KILN_HALF_MATH(h##name, h2##name, name##f)
__KILN_HALF_MATH(__hneg, __hneg2, -) __KILN_HALF_MATH(__habs, __habs2, fabsf) __KILN_HALF_MATH(hrcp, h2rcp, 1 /)
__KILN_HALF_LIBC(sqrt) __KILN_HALF_LIBC(rsqrt) __KILN_HALF_LIBC(sin) __KILN_HALF_LIBC(cos) __KILN_HALF_LIBC(tanh)
__KILN_HALF_LIBC(exp) __KILN_HALF_LIBC(exp2) __KILN_HALF_LIBC(log) __KILN_HALF_LIBC(log2)
__KILN_HALF_LIBC(floor) __KILN_HALF_LIBC(ceil) __KILN_HALF_LIBC(trunc) __KILN_HALF_LIBC(rint)
#define __KILN_HALF_EXTREME(name) \
  __KILN_DEVICE __half __h##name(__half a, __half b) { return f##name##f(a, b); } \
  __KILN_DEVICE __half2 __h##name##2(__half2 a, __half2 b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; }
__KILN_HALF_EXTREME(min) __KILN_HALF_EXTREME(max)
__KILN_DEVICE __half __hfma(__half a, __half b, __half c) { return __builtin_elementwise_fma(a.__value, b.__value, c.__value); }
__KILN_DEVICE __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
__KILN_DEVICE __half atomicAdd(__half *address, __half value) { return atomicAdd(&address->__value, value.__value); }
__KILN_DEVICE __half2 atomicAdd(__half2 *address, __half2 v) { return {atomicAdd(&address->x, v.x), atomicAdd(&address->y, v.y)}; }
