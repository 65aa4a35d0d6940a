// float4 and its kin, and dim3. CUDA's vectors are plain structs. With __KILN_HIP_VECTORS__ they are AMD's classes.
#pragma once

#ifdef __KILN_HIP_VECTORS__
// One value fills every lane. Only a zero may do so implicitly, as in float4 sum = {0}.
#ifdef __KILN_RARE__
#define __KILN_FROM_ZERO(V) constexpr V(int x) __attribute__((enable_if(x == 0, "it is not zero"))) : V(0, 0) {}
#else
#define __KILN_FROM_ZERO(V)
#endif
#define __KILN_CONSTRUCTORS(V, fill, parameters, lanes) \
  V() = default; \
  constexpr V parameters : __KILN_LIST lanes {} \
  template <class U, class = decltype(decltype(x)(*(U *)0))> explicit constexpr V(U x) : V fill {} \
  __KILN_FROM_ZERO(V)
#define __KILN_LIST(...) __VA_ARGS__
#else
#define __KILN_CONSTRUCTORS(...)
#endif

// The alignment of double4 decides the layout of a struct that the host fills, so it follows the target.
#if defined(__KILN_HIP_VECTORS__) && defined(__KILN_AMD__)
#define __KILN_WIDEST 32
#else
#define __KILN_WIDEST 16
#endif

#define __KILN_VECTORS(name, T) \
  struct name##1 { \
    T x; \
    typedef name##1 __vector; \
  }; \
  struct alignas(2 * sizeof(T)) name##2 { \
    T x, y; \
    typedef name##2 __vector; \
    __KILN_CONSTRUCTORS(name##2, (x, x), (T x, T y), (x(x), y(y))) \
  }; \
  struct name##3 { \
    T x, y, z; \
    typedef name##3 __vector; \
    __KILN_CONSTRUCTORS(name##3, (x, x, x), (T x, T y, T z = 0), (x(x), y(y), z(z))) \
  }; \
  struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : __KILN_WIDEST) name##4 { \
    T x, y, z, w; \
    typedef name##4 __vector; \
    __KILN_CONSTRUCTORS(name##4, (x, x, x, x), (T x, T y, T z = 0, T w = 0), (x(x), y(y), z(z), w(w))) \
  }; \
  __KILN_BOTH constexpr name##1 make_##name##1(T x) { return {x}; } \
  __KILN_BOTH constexpr name##2 make_##name##2(T x, T y) { return {x, y}; } \
  __KILN_BOTH constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  __KILN_BOTH constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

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
