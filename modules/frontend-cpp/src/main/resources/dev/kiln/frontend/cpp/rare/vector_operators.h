// HIP's arithmetic on vectors, lane by lane. A scalar is first converted to the lanes' type. CUDA has none of this.
#pragma once

namespace __kiln {
template <class _Vector> using vector = typename _Vector::__vector;
template <class _Vector> using lane_of = decltype(vector<_Vector>::x);
template <class _Vector> constexpr int width_of = sizeof(vector<_Vector>) / sizeof(_Vector::x);

// A lane of a vector, or a scalar as it is.
template <int _Lane, class _Vector, class _Type> __KILN_BOTH constexpr lane_of<_Vector> lane_at(const _Type &value) {
  if constexpr (!__is_class(_Type)) return value;
  else if constexpr (_Lane == 0 || _Lane >= width_of<_Vector>) return value.x;
  else if constexpr (_Lane == 1) return value.y;
  else if constexpr (_Lane == 2) return value.z;
  else return value.w;
}
#define __KILN_LANES(lane) __kiln::lane_at<lane, _Vector>(a), __kiln::lane_at<lane, _Vector>(b)
template <class _Vector, class _Left, class _Right, class _Operator>
__KILN_BOTH vector<_Vector> lanewise(_Left a, _Right b, _Operator apply) {
  vector<_Vector> result;
  result.x = apply(__KILN_LANES(0));
  if constexpr (width_of<_Vector> > 1) result.y = apply(__KILN_LANES(1));
  if constexpr (width_of<_Vector> > 2) result.z = apply(__KILN_LANES(2));
  if constexpr (width_of<_Vector> > 3) result.w = apply(__KILN_LANES(3));
  return result;
}
template <class _Vector, class _Other> __KILN_BOTH bool equal(_Vector a, _Other b) {
  auto same = [](lane_of<_Vector> x, lane_of<_Vector> y) { return x == y; };
  return same(__KILN_LANES(0)) && same(__KILN_LANES(1)) && same(__KILN_LANES(2)) && same(__KILN_LANES(3));
}

// A vector to the user's operators, and not to those below.
template <class _Vector> struct opaque : _Vector { static const int __vector = 0; };
}

// For a struct derived from a vector a template would beat the user's operator on the vector, so it stands back.
// A probe has no body: its size says whether the expression, of vectors v and a scalar s, has a meaning already.
#define __KILN_PROBE(probe, expression) \
  template <class _Vector, class _Lane> \
  __host__ __device__ auto __kiln_probe_##probe(_Vector *v, _Lane *s) -> decltype(void(expression), char()); \
  __host__ __device__ int __kiln_probe_##probe(void *, void *);
#define __KILN_VECTOR_FUNCTION(probe, expression) \
  __KILN_PROBE(probe, expression) \
  template <class _Vector, class _Result = __kiln::vector<_Vector>, __kiln::when<__is_same(_Vector, _Result) || \
      sizeof(__kiln_probe_##probe((__kiln::opaque<_Result> *)0, (__kiln::lane_of<_Result> *)0)) != 1> = 0> __KILN_BOTH

// The operands are two vectors, or a vector and a scalar in either order.
#define __KILN_LANEWISE(op, name) \
  struct __kiln_##name { \
    template <class _Lane> __KILN_BOTH _Lane operator()(_Lane a, _Lane b) const { return a op b; } \
  }; \
  __KILN_VECTOR_FUNCTION(name##_vv, *v op *v) _Result operator op(_Vector a, _Vector b) { return __kiln::lanewise<_Vector>(a, b, __kiln_##name()); } \
  __KILN_VECTOR_FUNCTION(name##_vs, *v op *s) _Result operator op(_Vector a, __kiln::lane_of<_Vector> b) { return __kiln::lanewise<_Vector>(a, b, __kiln_##name()); } \
  __KILN_VECTOR_FUNCTION(name##_sv, *s op *v) _Result operator op(__kiln::lane_of<_Vector> a, _Vector b) { return __kiln::lanewise<_Vector>(a, b, __kiln_##name()); } \
  __KILN_VECTOR_FUNCTION(name##_to_vv, *v op##= *v) _Result &operator op##=(_Vector &a, __kiln::vector<_Vector> b) { return (_Result &)a = __kiln::lanewise<_Vector>(a, b, __kiln_##name()); } \
  __KILN_VECTOR_FUNCTION(name##_to_vs, *v op##= *s) _Result &operator op##=(_Vector &a, __kiln::lane_of<_Vector> b) { return (_Result &)a = __kiln::lanewise<_Vector>(a, b, __kiln_##name()); }
__KILN_LANEWISE(+, add) __KILN_LANEWISE(-, subtract) __KILN_LANEWISE(*, multiply) __KILN_LANEWISE(/, divide)
__KILN_LANEWISE(%, remainder) __KILN_LANEWISE(&, and) __KILN_LANEWISE(|, or) __KILN_LANEWISE(^, xor)
__KILN_LANEWISE(<<, left) __KILN_LANEWISE(>>, right)

#define __KILN_EQUALITY(op, name) \
  __KILN_VECTOR_FUNCTION(name##_vv, *v op *v) bool operator op(_Vector a, _Vector b) { return __kiln::equal(a, b) op true; } \
  __KILN_VECTOR_FUNCTION(name##_vs, *v op *s) bool operator op(_Vector a, __kiln::lane_of<_Vector> b) { return __kiln::equal(a, b) op true; } \
  __KILN_VECTOR_FUNCTION(name##_sv, *s op *v) bool operator op(__kiln::lane_of<_Vector> a, _Vector b) { return __kiln::equal(b, a) op true; }
__KILN_EQUALITY(==, equal) __KILN_EQUALITY(!=, unequal)

__KILN_VECTOR_FUNCTION(negate, -*v) _Result operator-(_Vector a) { return a * -1; }
__KILN_VECTOR_FUNCTION(invert, ~*v) _Result operator~(_Vector a) { return a ^ -1; }
__KILN_VECTOR_FUNCTION(raise, ++*v) _Result &operator++(_Vector &a) { return a += 1; }
__KILN_VECTOR_FUNCTION(lower, --*v) _Result &operator--(_Vector &a) { return a -= 1; }
__KILN_VECTOR_FUNCTION(raise_after, (*v)++) _Result operator++(_Vector &a, int) { _Result old = a; ++a; return old; }
__KILN_VECTOR_FUNCTION(lower_after, (*v)--) _Result operator--(_Vector &a, int) { _Result old = a; --a; return old; }
