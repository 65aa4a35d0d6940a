#include <hip/hip_vector_types.h>
#include "record.h"

#define OPERATOR(op) RECORD(a op b), RECORD(a op 3), RECORD(c = a, c op##= b)

template <class V> CODE void arithmetic(Log &log, V a, V b) {
  V c(unseen(5)), zero{}, braces{unseen(2.5f)};
  RECORD(c), RECORD(zero), RECORD(braces), RECORD(V(a.y));
  OPERATOR(+);
  OPERATOR(-);
  OPERATOR(*);
  OPERATOR(/);
  RECORD(7 - b), RECORD(7 / b), RECORD(2 * a), RECORD(a * unseen(2.5)), RECORD(c = a, c += unseen(1.5f));
  RECORD(c++), RECORD(++c), RECORD(c--), RECORD(--c);
  RECORD(a == b), RECORD(a != b), RECORD(a == a), RECORD(a != a), RECORD(V(4) == 4), RECORD(4 != V(4));
  c = a, c.y += 1;
  RECORD(a == c), RECORD(a != c);
}

template <class V> CODE void bits(Log &log, V a, V b) {
  arithmetic(log, a, b);
  V c;
  OPERATOR(%);
  OPERATOR(&);
  OPERATOR(|);
  OPERATOR(^);
  OPERATOR(<<);
  OPERATOR(>>);
  RECORD(~a);
}

CODE void record(Log &log) {
  int n = unseen(9);
  arithmetic(log, float2(n, -0.25), float2{2, 3});
  arithmetic(log, float3(n, 0, -4), make_float3(2, 3, 8));
  arithmetic(log, double4{1e300, 0.1, 0, -4}, double4(n, 3, 5, 7));
  bits(log, int2(n, 100), int2(2, 3));
  bits(log, int4(n, 100, 0, 77), int4(2, 3, 4, 5));
  bits(log, uint3(n, 4000000000u, 1), uint3(2, 3, 4));
  bits(log, uchar4(n, 200, 255, 0), uchar4(2, 3, 4, 1));
  bits(log, longlong2(n, 1ll << 40), longlong2(2, 3));
  RECORD(-float4(n, 0, -1, 2)), RECORD(-int2(n, -1)), RECORD(int2(-n, n) / 2), RECORD(short2(-n, n) >> 1);
  RECORD((float1(n) * 2 + float1(1)).x);
  RECORD(float4(1, 2, 3, 4) == float4(1, 2, 0, 4)), RECORD(float4(1, 2, 3, 4) == float4(1, 2, 3, 0));
}
