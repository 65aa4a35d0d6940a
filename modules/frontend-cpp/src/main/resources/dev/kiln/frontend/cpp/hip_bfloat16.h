// hip_bfloat16.h: AMD's older bfloat16, whose bits are public. It converts to float, but from float only on request.
#pragma once
#pragma clang system_header
#include <__kiln/bfloat.h>

struct hip_bfloat16 {
  unsigned short data;
  enum truncate_t { truncate };
  hip_bfloat16() = default;
  __KILN_BOTH explicit constexpr hip_bfloat16(float x) : data(__nv_bfloat16(x).__value) {}
  __KILN_BOTH explicit constexpr hip_bfloat16(float x, truncate_t) : data(x != x ? 0x7fff : __builtin_bit_cast(unsigned, x) >> 16) {}
  __KILN_BOTH constexpr operator float() const { return __builtin_bit_cast(float, unsigned(data) << 16); }
  __KILN_BOTH hip_bfloat16 &operator=(float x) { return *this = hip_bfloat16(x); }
  template <class... _Mode> static __KILN_BOTH hip_bfloat16 round_to_bfloat16(float x, _Mode... mode) { return hip_bfloat16(x, mode...); }
};

#define __KILN_OLD_BFLOAT_OPERATOR(op) \
  __KILN_WEAK hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) { return hip_bfloat16(float(a) op float(b)); } \
  __KILN_WEAK hip_bfloat16 &operator op##=(hip_bfloat16 &a, hip_bfloat16 b) { return a = a op b; }
__KILN_OLD_BFLOAT_OPERATOR(+) __KILN_OLD_BFLOAT_OPERATOR(-) __KILN_OLD_BFLOAT_OPERATOR(*) __KILN_OLD_BFLOAT_OPERATOR(/)
__KILN_WEAK hip_bfloat16 operator+(hip_bfloat16 x) { return x; }
__KILN_WEAK hip_bfloat16 operator-(hip_bfloat16 x) { return hip_bfloat16(-float(x)); }
__KILN_WEAK hip_bfloat16 &operator++(hip_bfloat16 &x) { return x = x + 1.f; }
__KILN_WEAK hip_bfloat16 &operator--(hip_bfloat16 &x) { return x = x - 1.f; }
__KILN_WEAK hip_bfloat16 operator++(hip_bfloat16 &x, int) { hip_bfloat16 old = x; ++x; return old; }
__KILN_WEAK hip_bfloat16 operator--(hip_bfloat16 &x, int) { hip_bfloat16 old = x; --x; return old; }
