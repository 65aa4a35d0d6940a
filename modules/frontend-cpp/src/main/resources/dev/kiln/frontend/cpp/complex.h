// cuComplex.h and hip_complex.h. A complex number is a vector of two, so HIP's * and / act lane by lane, as in ROCm 6.
#pragma once
#pragma clang system_header

namespace __kiln {
// Both are first scaled by a power of two, so that the squares neither overflow nor vanish.
template <class _Pair> __KILN_BOTH _Pair quotient(_Pair a, _Pair b) {
  int exponent = 0;
  frexp(fmax(fabs(b.x), fabs(b.y)), &exponent);
  auto ax = ldexp(a.x, -exponent), ay = ldexp(a.y, -exponent), bx = ldexp(b.x, -exponent), by = ldexp(b.y, -exponent);
  auto square = bx * bx + by * by;
  return {(ax * bx + ay * by) / square, (ay * bx - ax * by) / square};
}
template <class _Pair> __KILN_BOTH decltype(_Pair::x) magnitude(_Pair z) {
  int exponent = 0;
  frexp(fmax(fabs(z.x), fabs(z.y)), &exponent);
  auto x = ldexp(z.x, -exponent), y = ldexp(z.y, -exponent);
  return ldexp(sqrt(x * x + y * y), exponent);
}
}

// Z is the complex type, R its real type, and f the suffix of its functions.
#define __KILN_COMPLEX(api, Z, R, f) \
  typedef R##2 Z; \
  __KILN_WEAK Z make_##Z(R x, R y) { return {x, y}; } \
  __KILN_WEAK R api##Creal##f(Z z) { return z.x; } \
  __KILN_WEAK R api##Cimag##f(Z z) { return z.y; } \
  __KILN_WEAK Z api##Conj##f(Z z) { return {z.x, -z.y}; } \
  __KILN_WEAK R api##Cabs##f(Z z) { return __kiln::magnitude(z); } \
  __KILN_WEAK R api##Csqabs##f(Z z) { return z.x * z.x + z.y * z.y; } \
  __KILN_WEAK Z api##Cadd##f(Z a, Z b) { return {a.x + b.x, a.y + b.y}; } \
  __KILN_WEAK Z api##Csub##f(Z a, Z b) { return {a.x - b.x, a.y - b.y}; } \
  __KILN_WEAK Z api##Cmul##f(Z a, Z b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  __KILN_WEAK Z api##Cdiv##f(Z a, Z b) { return __kiln::quotient(a, b); } \
  __KILN_WEAK Z api##Cfma##f(Z a, Z b, Z c) { return {a.x * b.x + c.x - a.y * b.y, a.y * b.x + c.y + a.x * b.y}; }
#define __KILN_COMPLEX_API(api) \
  __KILN_COMPLEX(api, api##FloatComplex, float, f) \
  __KILN_COMPLEX(api, api##DoubleComplex, double, ) \
  typedef float2 api##Complex; \
  __KILN_WEAK float2 make_##api##Complex(float x, float y) { return {x, y}; } \
  __KILN_WEAK double2 api##ComplexFloatToDouble(float2 z) { return {z.x, z.y}; } \
  __KILN_WEAK float2 api##ComplexDoubleToFloat(double2 z) { return {float(z.x), float(z.y)}; }
__KILN_COMPLEX_API(cu)
__KILN_COMPLEX_API(hip)
