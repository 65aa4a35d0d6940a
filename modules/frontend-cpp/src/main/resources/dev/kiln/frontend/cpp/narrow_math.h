// The common functions of a 16-bit float. narrow.h includes this, and explains the macros.

__KILN_WEAK __KILN_ONE __KILN_NAMED(__double2, )(double x) { return x; }
__KILN_WEAK __KILN_ONE __KILN_NAMED(__int2, _rn)(int x) { return x; }
__KILN_WEAK int __KILN_NAMED(__, 2int_rn)(__KILN_ONE x) { return __float2int_rn(x); }
__KILN_WEAK int __KILN_NAMED(__, 2int_rz)(__KILN_ONE x) { return __float2int_rz(x); }
__KILN_WEAK short __KILN_NAMED(__, _as_short)(__KILN_ONE x) { return __builtin_bit_cast(short, x); }
__KILN_WEAK unsigned short __KILN_NAMED(__, _as_ushort)(__KILN_ONE x) { return __builtin_bit_cast(short, x); }
__KILN_WEAK __KILN_ONE __KILN_NAMED(__short_as_, )(short x) { return __builtin_bit_cast(__KILN_ONE, x); }
__KILN_WEAK __KILN_ONE __KILN_NAMED(__ushort_as_, )(unsigned short x) { return __builtin_bit_cast(__KILN_ONE, x); }

__KILN_WEAK __KILN_TWO __KILN_NAMED(make_, 2)(__KILN_ONE x, __KILN_ONE y) { return {x, y}; }
__KILN_WEAK __KILN_TWO __KILN_NAMED(__halves2, 2)(__KILN_ONE x, __KILN_ONE y) { return {x, y}; }
__KILN_WEAK __KILN_TWO __KILN_NAMED(__float2, 2_rn)(float x) { return {x, x}; }
__KILN_WEAK __KILN_TWO __KILN_BROADCAST(__KILN_ONE x) { return {x, x}; }
__KILN_WEAK __KILN_ONE __KILN_NAMED(__low2, )(__KILN_TWO v) { return v.x; }
__KILN_WEAK __KILN_ONE __KILN_NAMED(__high2, )(__KILN_TWO v) { return v.y; }
__KILN_WEAK float __low2float(__KILN_TWO v) { return v.x; }
__KILN_WEAK float __high2float(__KILN_TWO v) { return v.y; }

#define __KILN_NARROW_TEST(name, test) \
  __KILN_WEAK bool name(__KILN_ONE x, __KILN_ONE y) { \
    auto a = __KILN_OPERAND(x), b = __KILN_OPERAND(y); \
    return test; \
  }
__KILN_NARROW_TEST(__heq, a == b) __KILN_NARROW_TEST(__hlt, a < b) __KILN_NARROW_TEST(__hle, a <= b)
__KILN_NARROW_TEST(__hne, a < b || a > b) __KILN_NARROW_TEST(__hgt, a > b) __KILN_NARROW_TEST(__hge, a >= b)
__KILN_WEAK bool __hisnan(__KILN_ONE x) { return !__heq(x, x); }
__KILN_WEAK int __hisinf(__KILN_ONE x) { return __builtin_isinf_sign(float(x)); }

#define __KILN_UNARY(name, pair, function) \
  __KILN_WEAK __KILN_ONE name(__KILN_ONE x) { return function(float(x)); } \
  __KILN_WEAK __KILN_TWO pair(__KILN_TWO v) { return {name(v.x), name(v.y)}; }
#define __KILN_FROM_LIBC(name) __KILN_UNARY(h##name, h2##name, name##f)
__KILN_UNARY(__hneg, __hneg2, -) __KILN_UNARY(__habs, __habs2, fabsf) __KILN_UNARY(hrcp, h2rcp, 1 /)
__KILN_FROM_LIBC(sqrt) __KILN_FROM_LIBC(rsqrt) __KILN_FROM_LIBC(sin) __KILN_FROM_LIBC(cos) __KILN_FROM_LIBC(tanh)
__KILN_FROM_LIBC(exp) __KILN_FROM_LIBC(exp2) __KILN_FROM_LIBC(log) __KILN_FROM_LIBC(log2)
__KILN_FROM_LIBC(floor) __KILN_FROM_LIBC(ceil) __KILN_FROM_LIBC(trunc) __KILN_FROM_LIBC(rint)

#define __KILN_PAIRWISE(pair, name) \
  __KILN_WEAK __KILN_TWO pair(__KILN_TWO a, __KILN_TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __KILN_PAIRWISE3(pair, name) \
  __KILN_WEAK __KILN_TWO pair(__KILN_TWO a, __KILN_TWO b, __KILN_TWO c) { return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)}; }
// -0 is less than +0. The vendors' instructions know that, but LLVM does not promise it.
#if defined(__KILN_NVIDIA__) || defined(__KILN_AMD__)
__KILN_WEAK __KILN_ONE __hmin(__KILN_ONE a, __KILN_ONE b) { return fminf(a, b); }
__KILN_WEAK __KILN_ONE __hmax(__KILN_ONE a, __KILN_ONE b) { return fmaxf(a, b); }
#else
__KILN_WEAK __KILN_ONE __hmin(__KILN_ONE a, __KILN_ONE b) { return __hisnan(a) || __hlt(b, a) || (__heq(a, b) && __builtin_bit_cast(short, b) < 0) ? b : a; }
__KILN_WEAK __KILN_ONE __hmax(__KILN_ONE a, __KILN_ONE b) { return __hisnan(a) || __hgt(b, a) || (__heq(a, b) && __builtin_bit_cast(short, a) < 0) ? b : a; }
#endif
__KILN_PAIRWISE(__hmin2, __hmin) __KILN_PAIRWISE(__hmax2, __hmax) __KILN_PAIRWISE3(__hfma2, __hfma)

// Each lane is atomic by itself, as on the vendors' chips.
template <class = void> __KILN_DEVICE __KILN_TWO atomicAdd(__KILN_TWO *address, __KILN_TWO v) {
  return {atomicAdd(&address->x, v.x), atomicAdd(&address->y, v.y)};
}
