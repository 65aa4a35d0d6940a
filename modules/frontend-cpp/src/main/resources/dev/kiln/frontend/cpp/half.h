// cuda_fp16.h and hip_fp16.h: the types. Their functions are in narrow.h.
#pragma once
#pragma clang system_header
#include <__kiln/narrow_type.h>

// Braces give AMD's a number, and NVIDIA's the bits.
#ifdef __KILN_HIP__
struct __half_raw { union { _Float16 data; unsigned short x; }; };
#else
struct __half_raw { unsigned short x; };
#endif

struct __half {
  _Float16 __value;
  template <class _Type, __kiln::when<__is_arithmetic(_Type) || __is_enum(_Type) || __is_same(_Type, _Float16)> = 0>
  __KILN_BOTH constexpr __half(_Type x) : __value(x) {}
  __KILN_BOTH constexpr operator float() const { return __value; }
  __KILN_NARROW_MEMBERS(__half, __half_raw)
};
__KILN_PAIR(__half2, __half)
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

// With no instruction for it LLVM goes through float, and rounds twice. A double is wide enough.
__KILN_WEAK __half __hfma(__half a, __half b, __half c) {
#if defined(__KILN_NVIDIA__) || defined(__KILN_AMD__)
  return __builtin_elementwise_fma(a.__value, b.__value, c.__value);
#else
  return __kiln::to_odd(double(a.__value) * double(b.__value) + double(c.__value));
#endif
}
template <class = void> __KILN_DEVICE __half atomicAdd(__half *address, __half value) {
  return atomicAdd(&address->__value, value.__value);
}

#define __KILN_ONE __half
#define __KILN_TWO __half2
#define __KILN_NAMED(before, after) before##half##after
#define __KILN_BROADCAST __half2half2
#define __KILN_OPERAND(x) x.__value
#define __KILN_NARROW_MATH
#include <__kiln/narrow.h>
