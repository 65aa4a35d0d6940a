// The conversions and operators of a 16-bit float, read once for half and once for bfloat16. The includer defines:
//   __KILN_ONE, __KILN_TWO      the type, and a pair of it
//   __KILN_NAMED(before, after) a name with "half" or "bfloat16" in the middle
//   __KILN_BROADCAST            the name of the function that makes a pair of one value
//   __KILN_OPERAND(x)           x as the type that its arithmetic is done in
//   __KILN_NARROW_MATH          if narrow_math.h is wanted at the first try

__KILN_BOTH __KILN_ONE __KILN_NAMED(__float2, )(float x) { return x; }
__KILN_BOTH __KILN_ONE __KILN_NAMED(__float2, _rn)(float x) { return x; }
__KILN_BOTH float __KILN_NAMED(__, 2float)(__KILN_ONE x) { return x; }
__KILN_WEAK __KILN_TWO __KILN_NAMED(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__KILN_WEAK __KILN_TWO __KILN_NAMED(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
__KILN_WEAK float2 __KILN_NAMED(__, 22float2)(__KILN_TWO v) { return {v.x, v.y}; }

// Only two of the type give the type. With another number it is computed as float, as comparisons are.
#define __KILN_EXACTLY template <class _Type, __kiln::when<__is_same(_Type, __KILN_ONE)> = 0> __KILN_BOTH _Type
#define __KILN_NARROW_OPERATOR(op, name) \
  __KILN_WEAK __KILN_ONE name(__KILN_ONE a, __KILN_ONE b) { return __KILN_OPERAND(a) op __KILN_OPERAND(b); } \
  __KILN_WEAK __KILN_TWO name##2(__KILN_TWO a, __KILN_TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
  __KILN_EXACTLY operator op(_Type a, _Type b) { return name(a, b); } \
  __KILN_WEAK __KILN_TWO operator op(__KILN_TWO a, __KILN_TWO b) { return name##2(a, b); } \
  __KILN_WEAK __KILN_ONE &operator op##=(__KILN_ONE &a, __KILN_ONE b) { return a = name(a, b); } \
  __KILN_WEAK __KILN_TWO &operator op##=(__KILN_TWO &a, __KILN_TWO b) { return a = name##2(a, b); }
__KILN_NARROW_OPERATOR(+, __hadd)
__KILN_NARROW_OPERATOR(-, __hsub)
__KILN_NARROW_OPERATOR(*, __hmul)
__KILN_NARROW_OPERATOR(/, __hdiv)
__KILN_EXACTLY operator+(_Type x) { return x; }
__KILN_EXACTLY operator-(_Type x) { return -__KILN_OPERAND(x); }

#if defined(__KILN_NARROW_MATH) || defined(__KILN_RARE__)
#include "narrow_math.h"
#endif
#ifdef __KILN_RARE__
#include "rare/narrow.h"
#endif

#undef __KILN_ONE
#undef __KILN_TWO
#undef __KILN_NAMED
#undef __KILN_BROADCAST
#undef __KILN_OPERAND
#undef __KILN_NARROW_MATH
