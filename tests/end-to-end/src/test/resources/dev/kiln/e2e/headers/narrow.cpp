// half, or with BFLOAT bfloat16, against CUDA's host functions.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include "record.h"

#ifdef BFLOAT
#define NAMED(before, after) before##bfloat16##after
typedef nv_bfloat16 One;
typedef nv_bfloat162 Two;
typedef __nv_bfloat16_raw Raw;
typedef half Other;
#else
#define NAMED(before, after) before##half##after
typedef half One;
typedef half2 Two;
typedef __half_raw Raw;
typedef nv_bfloat16 Other;
#endif

// Where CUDA has a function only on the device, the vendor's side spells its documented meaning.
#ifdef __KILN__
#define EITHER(device, host) device
#else
#define EITHER(device, host) host
// The sum is exact in 113 bits, or so lopsided that only the sign of the small part counts.
static One fused(One a, One b, One c) {
  __float128 product = double(float(a)) * float(b), sum = product + float(c);
  double near = sum, lost = sum != near ? sum - near : sum == product ? float(c) : sum == float(c) ? product : 0;
  return One(isfinite(near) && near != 0 && lost != 0 ? nextafter(near, lost * INFINITY) : near);
}
#endif

#define FROM(name, x) RECORD(NAMED(name, _rn)(x)), RECORD(One(x))
#define DIRECTED(name, x) RECORD(NAMED(name, _rz)(x)), RECORD(NAMED(name, _rd)(x)), RECORD(NAMED(name, _ru)(x))
#define TO(name, Integer) RECORD(NAMED(__, 2##name##_rz)(a)), RECORD((Integer)a)
#define ROUNDED(mode, function) RECORD(EITHER(NAMED(__, 2short##mode)(a), NAMED(__, 2short_rz)(function(float(a)))))
#define MATH(name) RECORD(EITHER(h##name(a), One(name(double(float(a))))))

CODE __attribute__((noinline)) void integer(Log &log, long long n) {
  FROM(__short2, short(n)), FROM(__ushort2, (unsigned short)n), FROM(__int2, int(n)), FROM(__uint2, unsigned(n));
  FROM(__ll2, n), FROM(__ull2, (unsigned long long)n);
#ifndef BFLOAT
  DIRECTED(__short2, short(n)), DIRECTED(__int2, int(n)), DIRECTED(__ll2, n), DIRECTED(__ull2, (unsigned long long)n);
#endif
}

CODE __attribute__((noinline)) void unary(Log &log, double x) {
  One a = x, b = a;
  RECORD(a), RECORD(NAMED(__double2, )(x)), FROM(__float2, float(x)), DIRECTED(__float2, float(x));
  TO(char, signed char), TO(uchar, unsigned char), TO(short, short), TO(ushort, unsigned short);
  TO(int, int), TO(uint, unsigned), TO(ll, long long), TO(ull, unsigned long long);
  ROUNDED(_rn, rintf), ROUNDED(_rd, floorf), ROUNDED(_ru, ceilf);
  RECORD(bool(a)), RECORD(Other(a)), RECORD(One(Raw(a))), RECORD(__hisnan(a) ? 0 : NAMED(__, _as_short)(a));
  RECORD(-a), RECORD(+a), RECORD(int(sizeof(-a))), RECORD(__hneg(a)), RECORD(__habs(a)), RECORD(__hisinf(a));
  RECORD(b++), RECORD(++b), RECORD(b--), RECORD(--b);
  MATH(floor), MATH(ceil), MATH(trunc), MATH(rint), MATH(sqrt);
  volatile One shared;
  shared = Raw(a);
  RECORD(One(Raw(shared)));
}

#define ARITHMETIC(op, name) \
  RECORD(a op b), RECORD(name(a, b)), RECORD(c = a, c op##= b), RECORD(u op v), RECORD(w = u, w op##= v)
#define VARIANTS(name) \
  RECORD(name##_sat(a, b)), RECORD(name##_rn(a, b)), RECORD(name##2(u, v)), RECORD(name##2_sat(u, v)), RECORD(name##2_rn(u, v))
#define TEST(name) \
  RECORD(__h##name(a, b)), RECORD(__h##name##2(u, v)), RECORD(__hb##name##2(u, v)), RECORD(__h##name##2_mask(u, v))
#define COMPARISON(op, name) RECORD(a op b), RECORD(u op v), TEST(name), TEST(name##u)

CODE __attribute__((noinline)) void binary(Log &log, One a, One b) {
  One c;
  Two u(a, One(2)), v = {b, a}, w;
  ARITHMETIC(+, __hadd), VARIANTS(__hadd);
  ARITHMETIC(-, __hsub), VARIANTS(__hsub);
  ARITHMETIC(*, __hmul), VARIANTS(__hmul);
  ARITHMETIC(/, __hdiv), RECORD(__h2div(u, v));
  COMPARISON(==, eq);
  COMPARISON(!=, ne);
  COMPARISON(<, lt);
  COMPARISON(<=, le);
  COMPARISON(>, gt);
  COMPARISON(>=, ge);
  RECORD(__hmin(a, b)), RECORD(__hmax(a, b)), RECORD(__hmin2(u, v)), RECORD(__hmax2(u, v));
  // Of two zeros, CUDA's host code for bfloat16 takes the first, though its manual says that -0 is less.
  if (float(a) != 0 || float(b) != 0) RECORD(__hmin_nan(a, b)), RECORD(__hmax_nan(a, b)), RECORD(__hmin2_nan(u, v)), RECORD(__hmax2_nan(u, v));
  RECORD(EITHER(__hfma(a, b, a), fused(a, b, a))), RECORD(EITHER(__hfma(a, One(1.5), b), fused(a, One(1.5), b)));
  RECORD(-v), RECORD(__habs2(v)), RECORD(__hisnan2(v)), RECORD(w = v, w++), RECORD(--w);
  RECORD(NAMED(__low2, 2)(v)), RECORD(NAMED(__high2, 2)(v)), RECORD(__lowhigh2highlow(v));
  RECORD(NAMED(__lows2, 2)(u, v)), RECORD(NAMED(__highs2, 2)(u, v)), RECORD(NAMED(__, 22float2)(v));
}

CODE void record(Log &log) {
  // Ties, and values that are ties only after a first rounding, for each type; then the ends of their ranges.
  const double numbers[] = {0, -0.0, 1, 2, -2.5, 0.1, 3.5, 300.75, 1 + 0x1p-11, 1 + 0x1p-10, 1 + 0x1p-11 + 0x1p-40,
                            1 + 0x1p-8, 1 + 0x1p-7, 1 + 0x3p-7, -1 - 0x1p-8 - 0x1p-40, 65504, -65520, 1e10, -3.4e38, 1e300,
                            0x1p-24, -0x1p-26, 1e-30, -1e-40, -INFINITY, NAN};
  const long long integers[] = {0, -1, 257, 2049, -2051, 32767, 65519, 65520, (1 << 30) + (1 << 22) + 1, -(1ll << 31),
                                (1ll << 60) + (1ll << 52) + 1, -(1ll << 62) * 2, 0x7fffffffffffffff};
  RECORD(int(sizeof(One))), RECORD(int(alignof(One))), RECORD(int(sizeof(Two))), RECORD(int(alignof(Two)));
  for (long long n : integers) integer(log, unseen(n));
  for (double x : numbers) {
    unary(log, unseen(x));
    for (double y : numbers) binary(log, One(unseen(x)), One(unseen(y)));
  }
}
