// cuda_bf16.h and hip_bf16.h: the types. Their functions are in narrow.h. Each is done in float, and then rounded.
#pragma once
#pragma clang system_header
#include <__kiln/narrow_type.h>

struct __nv_bfloat16_raw { unsigned short x; };

struct __nv_bfloat16 {
  unsigned short __value;
  template <__KILN_NUMBER(_Type)> __KILN_BOTH constexpr __nv_bfloat16(_Type number) : __value(0x7fff) {
    float x = __kiln::to_odd(number);
    unsigned bits = __builtin_bit_cast(unsigned, x);
    if (x == x) __value = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  __KILN_BOTH constexpr operator float() const { return __builtin_bit_cast(float, unsigned(__value) << 16); }
  __KILN_NARROW_MEMBERS(__nv_bfloat16, __nv_bfloat16_raw)
};
__KILN_PAIR(__nv_bfloat162, __nv_bfloat16)
typedef __nv_bfloat16 nv_bfloat16, __hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;
typedef __nv_bfloat16_raw __hip_bfloat16_raw;
typedef __nv_bfloat162_raw __hip_bfloat162_raw;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#define __KILN_ONE __nv_bfloat16
#define __KILN_TWO __nv_bfloat162
#define __KILN_NAMED(before, after) before##bfloat16##after
#define __KILN_BROADCAST __bfloat162bfloat162
#define __KILN_OPERAND(x) float(x)

#ifdef __KILN_RARE__
// The product is exact in float. What the sum loses is kept as an odd last bit, so that the result rounds once.
__KILN_WEAK nv_bfloat16 __hfma(nv_bfloat16 a, nv_bfloat16 b, nv_bfloat16 c) {
#pragma clang fp contract(off)
  float product = float(a) * float(b), sum = __builtin_fmaf(a, b, c), lost = __kiln::lost_by_adding(product, float(c));
  unsigned bits = __builtin_bit_cast(unsigned, sum);
  if (lost < 0 || lost > 0) bits = (bits - ((lost < 0) != (sum < 0))) | 1;
  return __builtin_bit_cast(float, bits);
}

template <class = void> __KILN_DEVICE nv_bfloat16 atomicAdd(nv_bfloat16 *address, nv_bfloat16 value) {
  nv_bfloat16 old = *address;
  for (;;) {
    unsigned short seen = atomicCAS(&address->__value, old.__value, nv_bfloat16(float(old) + float(value)).__value);
    if (seen == old.__value) return old;
    old.__value = seen;
  }
}
#endif
#include <__kiln/narrow.h>
