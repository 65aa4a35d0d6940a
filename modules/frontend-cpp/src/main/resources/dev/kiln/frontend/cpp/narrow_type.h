// What the classes of half and bfloat16 have in common, and the rounding that they need.
// These headers are read after the user's macros, such as T and N, so template parameters have reserved names.
#pragma once

namespace __kiln {
// Rounds to float, to the odd neighbour if inexact. Rounding that again gives what one rounding would.
template <class _Number> __KILN_BOTH constexpr float to_odd(_Number x) {
  if constexpr (sizeof(_Number) <= 2 || __is_same(_Number, float)) {
    return x;
  } else if constexpr (__is_floating_point(_Number)) {
    float near = x;
    if (near == x || x != x) return near;
    return __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, near) - (x < 0 ? near < x : near > x)) | 1);
  } else {
    unsigned long long size = x < 0 ? 0ull - x : x, lost = size >> 24 ? (1ull << (40 - __builtin_clzll(size))) - 1 : 0;
    float kept = (size | ((size & lost) + lost)) & ~lost;
    return x < 0 ? -kept : kept;
  }
}

// Rounds towards zero and clamps. NaN gives 0, or for 64 bits the top bit alone, as on NVIDIA's chips.
template <class _Integer> __KILN_BOTH constexpr _Integer saturate(float x) {
  constexpr bool sign = _Integer(-1) < 0;
  constexpr _Integer most = ~0ull >> (64 - 8 * sizeof(_Integer) + sign), least = sign ? -most - 1 : 0;
  if (x != x) return sizeof(_Integer) == 8 ? 1ull << 63 : 0;
  return x >= float(most) ? most : x <= float(least) ? least : _Integer(x);
}
}

// The members for volatile objects are templates, so that the class stays trivially copyable.
#define __KILN_NARROW_MEMBERS(Self, Raw) \
  typedef Self __narrow; \
  Self() = default; \
  __KILN_BOTH constexpr Self(Raw raw) : __value(__builtin_bit_cast(decltype(__value), raw)) {} \
  template <class _Other, __kiln::when<!__is_same(typename _Other::__narrow, Self)> = 0> \
  __KILN_BOTH explicit constexpr Self(_Other other) : Self(float(other)) {} \
  template <class _Same, __kiln::when<__is_same(_Same, Self)> = 0> \
  __KILN_BOTH Self(const volatile _Same &other) : __value(other.__value) {} \
  __KILN_WEAK void operator=(Self other) volatile { __value = other.__value; } \
  __KILN_BOTH operator float() const volatile { return Self(*this); } \
  __KILN_BOTH operator Raw() const { return __builtin_bit_cast(Raw, __value); } \
  __KILN_WEAK operator Raw() const volatile { return Self(*this); } \
  template <class _Integer, __kiln::when<__is_integral(_Integer) && !__is_same(_Integer, bool)> = 0> \
  __KILN_BOTH explicit constexpr operator _Integer() const { return __kiln::saturate<_Integer>(operator float()); }

// In C++20 a plain struct can be made with parentheses.
#if __cplusplus >= 202002L
#define __KILN_PAIR_CONSTRUCTORS(Pair, Lane)
#else
#define __KILN_PAIR_CONSTRUCTORS(Pair, Lane) \
  Pair() = default; \
  __KILN_BOTH constexpr Pair(Lane x, Lane y) : x(x), y(y) {}
#endif
#define __KILN_PAIR(Pair, Lane) \
  struct alignas(4) Pair { \
    Lane x, y; \
    __KILN_PAIR_CONSTRUCTORS(Pair, Lane) \
  }; \
  struct alignas(4) Pair##_raw { \
    unsigned short x, y; \
    Pair##_raw() = default; \
    __KILN_BOTH constexpr Pair##_raw(unsigned short x, unsigned short y) : x(x), y(y) {} \
    __KILN_BOTH Pair##_raw(Pair pair) { __builtin_memcpy(this, &pair, 4); } \
    __KILN_BOTH operator Pair() const { return __builtin_bit_cast(Pair, *this); } \
  };
