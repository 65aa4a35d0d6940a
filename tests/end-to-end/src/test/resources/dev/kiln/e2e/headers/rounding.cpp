// The intrinsics that round towards zero, down and up, against the processor's own modes.
#include "record.h"

#ifdef __KILN__
#define MODES(name, plain, ...) RECORD(name##_rz(__VA_ARGS__)), RECORD(name##_rd(__VA_ARGS__)), RECORD(name##_ru(__VA_ARGS__))
#else
#include <fenv.h>
#define MODE(mode, plain) fesetround(mode), RECORD(unseen(plain)), fesetround(FE_TONEAREST)
#define MODES(name, plain, ...) MODE(FE_TOWARDZERO, plain), MODE(FE_DOWNWARD, plain), MODE(FE_UPWARD, plain)
#endif

#define ARITHMETIC(prefix, x, y) \
  MODES(prefix##add, x + y, x, y), MODES(prefix##sub, x - y, x, y), MODES(prefix##mul, x * y, x, y), \
  MODES(prefix##div, x / y, x, y), MODES(prefix##rcp, 1 / x, x), MODES(prefix##sqrt, sqrt(x), x)

CODE __attribute__((noinline)) void pair(Log &log, double x, double y) {
  float a = x, b = y;
  ARITHMETIC(__f, a, b);
  ARITHMETIC(__d, x, y);
  MODES(__fmaf, fmaf(a, b, a), a, b, a), MODES(__fmaf, fmaf(a, a, b), a, a, b);
  MODES(__double2float, float(x), x);
}

CODE void record(Log &log) {
  const double numbers[] = {0, -0.0, 1, -1, 3, 0.1, -1e-20, 1e-44, 3e38, -3.4e38, 1.7e308, -3e-160, 5e-324, INFINITY, NAN};
  const long long integers[] = {0, -1, (1 << 24) + 1, -(1 << 25) - 3, 0x7fffffff, 0x7fffffffffffffff, -(1ll << 62) * 2};
  for (double x : numbers) {
    for (double y : numbers) pair(log, unseen(x), unseen(y));
  }
  for (long long n : integers) {
    int i = n = unseen(n);
    unsigned long long u = n;
    MODES(__int2float, float(i), i), MODES(__uint2float, float(unsigned(i)), i);
    MODES(__ll2float, float(n), n), MODES(__ll2double, double(n), n);
    if (u) MODES(__ull2float, float(u), u), MODES(__ull2double, double(u), u);
  }
}
