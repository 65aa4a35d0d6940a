// The rest of the functions of a 16-bit float. ../narrow.h includes this, and explains the macros.

#define __KILN_ROUNDED_FROM(name, Number) \
  __KILN_WEAK __KILN_ONE __KILN_NAMED(name, _rz)(Number x) { return __kiln::narrowed<__KILN_ONE, __kiln::rz>(__kiln::to_odd(x)); } \
  __KILN_WEAK __KILN_ONE __KILN_NAMED(name, _rd)(Number x) { return __kiln::narrowed<__KILN_ONE, __kiln::rd>(__kiln::to_odd(x)); } \
  __KILN_WEAK __KILN_ONE __KILN_NAMED(name, _ru)(Number x) { return __kiln::narrowed<__KILN_ONE, __kiln::ru>(__kiln::to_odd(x)); }
#define __KILN_ROUNDED_TO(name, Integer, function) \
  __KILN_WEAK Integer __KILN_NAMED(__, name)(__KILN_ONE x) { return __kiln::saturate<Integer>(function(float(x))); }
#define __KILN_NARROW_INTEGER(name, Integer) \
  __KILN_WEAK __KILN_ONE __KILN_NAMED(__##name##2, _rn)(Integer x) { return x; } \
  __KILN_ROUNDED_FROM(__##name##2, Integer) \
  __KILN_ROUNDED_TO(2##name##_rn, Integer, rintf) __KILN_ROUNDED_TO(2##name##_rz, Integer, ) \
  __KILN_ROUNDED_TO(2##name##_rd, Integer, floorf) __KILN_ROUNDED_TO(2##name##_ru, Integer, ceilf)
__KILN_NARROW_INTEGER(short, short) __KILN_NARROW_INTEGER(ushort, unsigned short) __KILN_NARROW_INTEGER(uint, unsigned)
__KILN_NARROW_INTEGER(ll, long long) __KILN_NARROW_INTEGER(ull, unsigned long long)
__KILN_ROUNDED_FROM(__float2, float) __KILN_ROUNDED_FROM(__int2, int)
__KILN_ROUNDED_TO(2int_rd, int, floorf) __KILN_ROUNDED_TO(2int_ru, int, ceilf)
__KILN_ROUNDED_TO(2char_rz, signed char, ) __KILN_ROUNDED_TO(2uchar_rz, unsigned char, )

__KILN_WEAK __KILN_TWO __KILN_NAMED(__low2, 2)(__KILN_TWO v) { return {v.x, v.x}; }
__KILN_WEAK __KILN_TWO __KILN_NAMED(__high2, 2)(__KILN_TWO v) { return {v.y, v.y}; }
__KILN_WEAK __KILN_TWO __KILN_NAMED(__lows2, 2)(__KILN_TWO a, __KILN_TWO b) { return {a.x, b.x}; }
__KILN_WEAK __KILN_TWO __KILN_NAMED(__highs2, 2)(__KILN_TWO a, __KILN_TWO b) { return {a.y, b.y}; }
__KILN_WEAK __KILN_TWO __lowhigh2highlow(__KILN_TWO v) { return {v.y, v.x}; }

// _sat clamps to [0, 1], and _rn is never fused with its neighbour.
#define __KILN_VARIANTS(op, name) \
  __KILN_WEAK __KILN_ONE name##_sat(__KILN_ONE a, __KILN_ONE b) { return __kiln::clamped(name(a, b)); } \
  __KILN_WEAK __KILN_ONE name##_rn(__KILN_ONE a, __KILN_ONE b) { \
    _Pragma("clang fp contract(off)") return __KILN_OPERAND(a) op __KILN_OPERAND(b); \
  } \
  __KILN_PAIRWISE(name##2_sat, name##_sat) __KILN_PAIRWISE(name##2_rn, name##_rn)
__KILN_VARIANTS(+, __hadd) __KILN_VARIANTS(-, __hsub) __KILN_VARIANTS(*, __hmul)
__KILN_WEAK __KILN_ONE __hfma_sat(__KILN_ONE a, __KILN_ONE b, __KILN_ONE c) { return __kiln::clamped(__hfma(a, b, c)); }
__KILN_WEAK __KILN_ONE __hmin_nan(__KILN_ONE a, __KILN_ONE b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmin(a, b); }
__KILN_WEAK __KILN_ONE __hmax_nan(__KILN_ONE a, __KILN_ONE b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmax(a, b); }
__KILN_WEAK __KILN_ONE __hfma_relu(__KILN_ONE a, __KILN_ONE b, __KILN_ONE c) { return __hmax_nan(__hfma(a, b, c), 0); }
__KILN_PAIRWISE(__h2div, __hdiv) __KILN_PAIRWISE(__hmin2_nan, __hmin_nan) __KILN_PAIRWISE(__hmax2_nan, __hmax_nan)
__KILN_PAIRWISE3(__hfma2_sat, __hfma_sat) __KILN_PAIRWISE3(__hfma2_relu, __hfma_relu)
// a * b + c, where each pair is a complex number.
__KILN_WEAK __KILN_TWO __hcmadd(__KILN_TWO a, __KILN_TWO b, __KILN_TWO c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}
__KILN_FROM_LIBC(exp10) __KILN_FROM_LIBC(log10) __KILN_UNARY(htanh_approx, h2tanh_approx, tanhf)

// A test that ends in u also holds for NaN. Of pairs, a test gives 1 or 0 in each lane, a mask, or whether both hold.
__KILN_NARROW_TEST(__hequ, !(a < b || a > b)) __KILN_NARROW_TEST(__hltu, !(a >= b)) __KILN_NARROW_TEST(__hleu, !(a > b))
__KILN_NARROW_TEST(__hneu, a != b) __KILN_NARROW_TEST(__hgtu, !(a <= b)) __KILN_NARROW_TEST(__hgeu, !(a < b))
#define __KILN_PAIR_TEST(name) \
  __KILN_PAIRWISE(__h##name##2, __h##name) \
  __KILN_WEAK bool __hb##name##2(__KILN_TWO a, __KILN_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  __KILN_WEAK unsigned __h##name##2_mask(__KILN_TWO a, __KILN_TWO b) { \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u; \
  }
__KILN_PAIR_TEST(eq) __KILN_PAIR_TEST(ne) __KILN_PAIR_TEST(lt) __KILN_PAIR_TEST(le) __KILN_PAIR_TEST(gt) __KILN_PAIR_TEST(ge)
__KILN_PAIR_TEST(equ) __KILN_PAIR_TEST(neu) __KILN_PAIR_TEST(ltu) __KILN_PAIR_TEST(leu) __KILN_PAIR_TEST(gtu) __KILN_PAIR_TEST(geu)
__KILN_WEAK __KILN_TWO __hisnan2(__KILN_TWO v) { return {__hisnan(v.x), __hisnan(v.y)}; }
__KILN_WEAK __KILN_TWO __hisinf2(__KILN_TWO v) { return {__hisinf(v.x) != 0, __hisinf(v.y) != 0}; }

// NVIDIA's comparisons hold when both lanes do. AMD's != is the opposite of ==, and of half, so are >= and <= of < and >.
#define __KILN_PAIR_OPERATOR(op, test) __KILN_WEAK bool operator op(__KILN_TWO a, __KILN_TWO b) { return test; }
__KILN_PAIR_OPERATOR(==, __hbeq2(a, b)) __KILN_PAIR_OPERATOR(<, __hblt2(a, b)) __KILN_PAIR_OPERATOR(>, __hbgt2(a, b))
#ifdef __KILN_HIP__
__KILN_PAIR_OPERATOR(!=, !(a == b))
__KILN_PAIR_OPERATOR(>=, __is_same(decltype(a.x.__value), _Float16) ? !(a < b) : __hbge2(a, b))
__KILN_PAIR_OPERATOR(<=, __is_same(decltype(a.x.__value), _Float16) ? !(a > b) : __hble2(a, b))
#else
__KILN_PAIR_OPERATOR(!=, __hbneu2(a, b)) __KILN_PAIR_OPERATOR(>=, __hbge2(a, b)) __KILN_PAIR_OPERATOR(<=, __hble2(a, b))
#endif

__KILN_WEAK __KILN_TWO operator+(__KILN_TWO v) { return v; }
__KILN_WEAK __KILN_TWO operator-(__KILN_TWO v) { return __hneg2(v); }
#define __KILN_STEP(op, assign, Type, ...) \
  __KILN_WEAK Type &operator op(Type &x) { return x assign __VA_ARGS__; } \
  __KILN_WEAK Type operator op(Type &x, int) { Type old = x; op x; return old; }
__KILN_STEP(++, +=, __KILN_ONE, 1) __KILN_STEP(++, +=, __KILN_TWO, {1, 1})
__KILN_STEP(--, -=, __KILN_ONE, 1) __KILN_STEP(--, -=, __KILN_TWO, {1, 1})
