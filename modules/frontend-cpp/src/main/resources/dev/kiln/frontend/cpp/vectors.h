// float4 and its kin, with the sizes and alignments that NVIDIA gives them, and dim3.
#pragma once

#define __KILN_VECTORS(name, T) \
  struct name##1 { T x; }; \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  struct name##3 { T x, y, z; }; \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  __KILN_BOTH constexpr name##1 make_##name##1(T x) { return {x}; } \
  __KILN_BOTH constexpr name##2 make_##name##2(T x, T y) { return {x, y}; } \
  __KILN_BOTH constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  __KILN_BOTH constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; } \
  template <> inline constexpr bool __kiln_is_vector<name##2> = true; \
  template <> inline constexpr bool __kiln_is_vector<name##3> = true; \
  template <> inline constexpr bool __kiln_is_vector<name##4> = true;

template <class T> inline constexpr bool __kiln_is_vector = false;
__KILN_VECTORS(char, signed char)
__KILN_VECTORS(uchar, unsigned char)
__KILN_VECTORS(short, short)
__KILN_VECTORS(ushort, unsigned short)
__KILN_VECTORS(int, int)
__KILN_VECTORS(uint, unsigned)
__KILN_VECTORS(long, long)
__KILN_VECTORS(ulong, unsigned long)
__KILN_VECTORS(longlong, long long)
__KILN_VECTORS(ulonglong, unsigned long long)
__KILN_VECTORS(float, float)
__KILN_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __KILN_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __KILN_BOTH constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __KILN_BOTH constexpr operator uint3() const { return {x, y, z}; }
};

// HIP's vectors have arithmetic, lane by lane. CUDA's have none.
#ifdef __HIPCC__
#define __KILN_LANEWISE(op) \
  template <class V> requires __kiln_is_vector<V> __KILN_BOTH V &operator op##=(V &a, V b) { \
    a.x op##= b.x; \
    a.y op##= b.y; \
    if constexpr (requires { a.z; }) a.z op##= b.z; \
    if constexpr (requires { a.w; }) a.w op##= b.w; \
    return a; \
  } \
  template <class V> requires __kiln_is_vector<V> __KILN_BOTH V &operator op##=(V &a, decltype(V::x) b) { \
    return a op##= __kiln_splat<V>(b); \
  } \
  template <class V> requires __kiln_is_vector<V> __KILN_BOTH V operator op(V a, V b) { return a op##= b; } \
  template <class V> requires __kiln_is_vector<V> __KILN_BOTH V operator op(V a, decltype(V::x) b) { return a op##= b; } \
  template <class V> requires __kiln_is_vector<V> __KILN_BOTH V operator op(decltype(V::x) a, V b) { \
    return __kiln_splat<V>(a) op b; \
  }

template <class V> __KILN_BOTH V __kiln_splat(decltype(V::x) value) {
  V all{value, value};
  if constexpr (requires { all.z; }) all.z = value;
  if constexpr (requires { all.w; }) all.w = value;
  return all;
}
__KILN_LANEWISE(+)
__KILN_LANEWISE(-)
__KILN_LANEWISE(*)
__KILN_LANEWISE(/)
#endif
