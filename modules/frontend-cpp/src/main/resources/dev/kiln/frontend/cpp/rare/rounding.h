// Arithmetic and conversions that round towards zero, down or up. Each rounds to nearest, finds on which side the
// exact value lies, and then moves by one step if it must.
#pragma once

namespace __kiln {
enum mode { rz, rd, ru };

// Takes the nearest value, and a number with the sign of exact - nearest, or NaN if the result is exact.
template <mode how, class T> __KILN_BOTH T directed(T nearest, double lost) {
  bool negative = __builtin_signbit(double(nearest));
  bool up = how == ru || (how == rz && negative);
  if (!(up ? lost > 0 : lost < 0)) return nearest;
  using Bits = _BitInt(8 * sizeof(T));
  return __builtin_bit_cast(T, Bits(__builtin_bit_cast(Bits, nearest) + (up != negative ? 1 : -1)));
}
template <class T, mode how, class Wide> __KILN_BOTH T narrowed(Wide x) {
  T nearest = x;
  return directed<how>(nearest, (x > Wide(nearest)) - (x < Wide(nearest)));
}
template <mode how, class T, class Integer> __KILN_BOTH T from_integer(Integer x) {
  T nearest = x;
  bool beyond = nearest >= T(Integer(1) << (8 * sizeof x - 2)) * (Integer(-1) < 0 ? 2 : 4);
  return directed<how>(nearest, beyond ? -1 : (x > Integer(nearest)) - (x < Integer(nearest)));
}
template <class T> __KILN_BOTH T clamped(T x) { return float(x) > 1 ? T(1) : float(x) > 0 ? x : T(0); }

// What rounding x + y loses, exactly. Overflow loses an infinity.
template <class T> __KILN_BOTH T lost_by_adding(T x, T y) {
#pragma clang fp contract(off)
  T sum = x + y;
  return fabs(x) > fabs(y) ? y - (sum - x) : x - (sum - y);
}
template <mode how, class T> __KILN_DEVICE T add_directed(T x, T y) {
#pragma clang fp contract(off)
  // Rounding down, opposites add up to -0.
  return directed<how>(how == rd ? -(-x - y) : x + y, lost_by_adding(x, y));
}
// These take the exponents out first, or a small remainder would vanish.
template <mode how, class T> __KILN_DEVICE T mul_directed(T x, T y) {
#pragma clang fp contract(off)
  int a, b;
  T nearest = x * y, left = frexp(x, &a), right = frexp(y, &b);
  return directed<how>(nearest, fma(left, right, -ldexp(nearest, -a - b)));
}
template <mode how, class T> __KILN_DEVICE T div_directed(T x, T y) {
  int a, b;
  T nearest = x / y, left = frexp(x, &a), right = frexp(y, &b);
  return directed<how>(nearest, fma(-ldexp(nearest, b - a), right, left) * right);
}
template <mode how, class T> __KILN_DEVICE T sqrt_directed(T x) {
  int a;
  T nearest = sqrt(x), scaled = frexp(nearest, &a);
  return directed<how>(nearest, fma(-scaled, scaled, ldexp(x, -2 * a)));
}
template <mode how> __KILN_DEVICE float fma_directed(float x, float y, float z) {
  return narrowed<float, how>(add_directed<how>(double(x) * y, double(z)));
}
}

#ifdef __KILN_NVIDIA__
#define __KILN_DIRECTED(function, how, ptx, s) __nvvm_##function##_##ptx##_##s
#else
#define __KILN_DIRECTED(function, how, ptx, s) __kiln::function##_directed<__kiln::how>
#endif
#define __KILN_FROM_INTEGER(name, Integer, T, how) \
  __KILN_WEAK T __##name##2##T##_##how(Integer x) { return __kiln::from_integer<__kiln::how, T>(x); }
#define __KILN_DIRECTED_TYPE(T, s, how, ptx) \
  __KILN_WEAK T __##s##add_##how(T x, T y) { return __KILN_DIRECTED(add, how, ptx, s)(x, y); } \
  __KILN_WEAK T __##s##sub_##how(T x, T y) { return __KILN_DIRECTED(add, how, ptx, s)(x, -y); } \
  __KILN_WEAK T __##s##mul_##how(T x, T y) { return __KILN_DIRECTED(mul, how, ptx, s)(x, y); } \
  __KILN_WEAK T __##s##div_##how(T x, T y) { return __KILN_DIRECTED(div, how, ptx, s)(x, y); } \
  __KILN_WEAK T __##s##rcp_##how(T x) { return __KILN_DIRECTED(div, how, ptx, s)(T(1), x); } \
  __KILN_WEAK T __##s##sqrt_##how(T x) { return __KILN_DIRECTED(sqrt, how, ptx, s)(x); } \
  __KILN_FROM_INTEGER(ll, long long, T, how) __KILN_FROM_INTEGER(ull, unsigned long long, T, how)
#define __KILN_MODE(how, ptx) \
  __KILN_DIRECTED_TYPE(float, f, how, ptx) __KILN_DIRECTED_TYPE(double, d, how, ptx) \
  __KILN_FROM_INTEGER(int, int, float, how) __KILN_FROM_INTEGER(uint, unsigned, float, how) \
  __KILN_WEAK float __fmaf_##how(float x, float y, float z) { return __KILN_DIRECTED(fma, how, ptx, f)(x, y, z); } \
  __KILN_WEAK float __double2float_##how(double x) { return __kiln::narrowed<float, __kiln::how>(x); }
__KILN_MODE(rz, rz) __KILN_MODE(rd, rm) __KILN_MODE(ru, rp)
