// HIP's half and its older bfloat16. No NaN is here: AMD's tests treat it otherwise than AMD's manual says.
#include <hip/hip_runtime.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include "record.h"

// The members of HIP 5's half2 are bits.
template <class T> CODE T readable(T x) { return x; }
CODE float2 readable(half2 v) { return __half22float2(v); }
#undef RECORD
#define RECORD(...) log.put(__LINE__, readable((__VA_ARGS__)))

template <class T> CODE __attribute__((noinline)) void operators(Log &log, T a, T b) {
  T c;
  RECORD(a + b), RECORD(a - b), RECORD(a * b), RECORD(a / b), RECORD(-a), RECORD(+a);
  RECORD(c = a, c += b), RECORD(c -= a), RECORD(c *= b), RECORD(c = a, c /= b);
  RECORD(c = a, c++), RECORD(++c), RECORD(c--), RECORD(--c);
  RECORD(a == b), RECORD(a != b), RECORD(a < b), RECORD(a > b), RECORD(a <= b), RECORD(a >= b);
}

CODE void record(Log &log) {
  const float numbers[] = {1, 2, -2.5, 0.1, 300.75, 1 + 0x1p-11, 1 + 0x3p-8, 0x1p-24};
  for (float x : numbers) {
    x = unseen(x);
    RECORD(hip_bfloat16(x).data), RECORD(hip_bfloat16(x, hip_bfloat16::truncate)), RECORD(hip_bfloat16::round_to_bfloat16(x));
    RECORD(half(__half_raw{3})), RECORD(__half_raw(half(x)).x), RECORD(int(half(x)));
    for (float y : numbers) {
      half a = x, b = y;
      half2 u = __floats2half2_rn(x, 2), v = __halves2half2(b, a);
      operators(log, a, b);
      operators(log, u, v);
      operators(log, hip_bfloat16(x), hip_bfloat16(y));
      RECORD(__hlt2(u, v)), RECORD(__hge2(u, v)), RECORD(__hbne2(u, v)), RECORD(__hble2(u, v));
      RECORD(__hadd_sat(a, b)), RECORD(__hmul2_sat(u, v)), RECORD(__h2div(u, v)), RECORD(__lows2half2(u, v));
    }
  }
}
