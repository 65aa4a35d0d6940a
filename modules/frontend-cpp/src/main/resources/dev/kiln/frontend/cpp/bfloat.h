// The common part of cuda_bf16.h and hip_bf16.h. Each operation is done in float, and then rounded.
// It is read after the user's macros, such as T and N, so template parameters have reserved names.
#pragma once

typedef struct __nv_bfloat16 {
  unsigned short __bits;
  __nv_bfloat16() = default;
  template <__kiln::number _Type> __KILN_BOTH constexpr __nv_bfloat16(_Type number) {
    float x = number;
    unsigned bits = __builtin_bit_cast(unsigned, x);
    __bits = x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  __KILN_BOTH constexpr operator float() const { return __builtin_bit_cast(float, unsigned(__bits) << 16); }
} nv_bfloat16, __hip_bfloat16;
typedef struct alignas(4) __nv_bfloat162 { nv_bfloat16 x, y; } nv_bfloat162, __hip_bfloat162;

__KILN_BOTH nv_bfloat16 __float2bfloat16(float x) { return x; }
__KILN_BOTH nv_bfloat16 __float2bfloat16_rn(float x) { return x; }
__KILN_BOTH float __bfloat162float(nv_bfloat16 x) { return x; }
__KILN_BOTH nv_bfloat162 __floats2bfloat162_rn(float x, float y) { return {x, y}; }
__KILN_BOTH nv_bfloat162 __float22bfloat162_rn(float2 v) { return {v.x, v.y}; }
__KILN_BOTH float2 __bfloat1622float2(nv_bfloat162 v) { return {v.x, v.y}; }

#define __KILN_BFLOAT_OPERATOR(op, name) \
  __KILN_BOTH nv_bfloat16 name(nv_bfloat16 a, nv_bfloat16 b) { return float(a) op float(b); } \
  __KILN_BOTH nv_bfloat162 name##2(nv_bfloat162 a, nv_bfloat162 b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
  __KILN_BOTH nv_bfloat162 operator op(nv_bfloat162 a, nv_bfloat162 b) { return name##2(a, b); } \
  template <class _Type> requires __is_same(_Type, nv_bfloat16) __KILN_BOTH _Type operator op(_Type a, _Type b) { return name(a, b); } \
  __KILN_BOTH nv_bfloat16 &operator op##=(nv_bfloat16 &a, nv_bfloat16 b) { return a = name(a, b); }
__KILN_BFLOAT_OPERATOR(+, __hadd)
__KILN_BFLOAT_OPERATOR(-, __hsub)
__KILN_BFLOAT_OPERATOR(*, __hmul)
__KILN_BFLOAT_OPERATOR(/, __hdiv)
