// The functions whose names start with two underscores: fast math, rounding, bits and loads.
#pragma once

// The C library declares some of these names for the host. Only NVIDIA's are approximate.
#ifdef __KILN_NVIDIA__
static __KILN_DEVICE float __expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504f); }
static __KILN_DEVICE float __exp10f(float x) { return __nvvm_ex2_approx_f(x * 3.32192809f); }
static __KILN_DEVICE float __log2f(float x) { return __nvvm_lg2_approx_f(x); }
static __KILN_DEVICE float __powf(float x, float y) { return __nvvm_ex2_approx_f(y * __log2f(x)); }
static __KILN_DEVICE float __sinf(float x) { return __nvvm_sin_approx_f(x); }
static __KILN_DEVICE float __cosf(float x) { return __nvvm_cos_approx_f(x); }
__KILN_DEVICE float __fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
#else
static __KILN_DEVICE float __expf(float x) { return expf(x); }
static __KILN_DEVICE float __exp10f(float x) { return exp10f(x); }
static __KILN_DEVICE float __log2f(float x) { return log2f(x); }
static __KILN_DEVICE float __powf(float x, float y) { return powf(x, y); }
static __KILN_DEVICE float __sinf(float x) { return sinf(x); }
static __KILN_DEVICE float __cosf(float x) { return cosf(x); }
__KILN_DEVICE float __fdividef(float x, float y) { return x / y; }
#endif
static __KILN_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
static __KILN_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
static __KILN_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
static __KILN_DEVICE float __tanhf(float x) { return tanhf(x); }
static __KILN_DEVICE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x); *cosine = __cosf(x); }
__KILN_DEVICE float fdividef(float x, float y) { return x / y; }
__KILN_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// Each of these rounds once, and is never fused with its neighbour.
#define __KILN_ROUNDED(T, name, parameters, value) \
  __KILN_DEVICE T name##_rn parameters { _Pragma("clang fp contract(off)") return value; }
#define __KILN_ARITHMETIC(T, prefix) \
  __KILN_ROUNDED(T, prefix##add, (T x, T y), x + y) \
  __KILN_ROUNDED(T, prefix##sub, (T x, T y), x - y) \
  __KILN_ROUNDED(T, prefix##mul, (T x, T y), x * y) \
  __KILN_ROUNDED(T, prefix##div, (T x, T y), x / y) \
  __KILN_ROUNDED(T, prefix##rcp, (T x), 1 / x) \
  __KILN_ROUNDED(T, prefix##sqrt, (T x), sqrt(x))
__KILN_ARITHMETIC(float, __f)
__KILN_ARITHMETIC(double, __d)
__KILN_ROUNDED(float, __frsqrt, (float x), rsqrt(double(x)))
__KILN_ROUNDED(float, __fmaf, (float x, float y, float z), fmaf(x, y, z))
__KILN_ROUNDED(double, __fma, (double x, double y, double z), fma(x, y, z))
__KILN_ROUNDED(float, __double2float, (double x), x)

// A conversion to an integer clamps, and gives 0 for NaN.
#define __KILN_CONVERT(T, bits, name, I, llvm) \
  __device__ I __kiln_##T##2##name(T) __asm__("llvm." llvm ".f" #bits); \
  __KILN_DEVICE I __##T##2##name##_rz(T x) { return __kiln_##T##2##name(x); } \
  __KILN_DEVICE I __##T##2##name##_rn(T x) { return __kiln_##T##2##name(rint(x)); } \
  __KILN_DEVICE I __##T##2##name##_rd(T x) { return __kiln_##T##2##name(floor(x)); } \
  __KILN_DEVICE I __##T##2##name##_ru(T x) { return __kiln_##T##2##name(ceil(x)); } \
  __KILN_DEVICE T __##name##2##T##_rn(I x) { return x; }
#define __KILN_CONVERSIONS(T, bits) \
  __KILN_CONVERT(T, bits, int, int, "fptosi.sat.i32") \
  __KILN_CONVERT(T, bits, uint, unsigned, "fptoui.sat.i32") \
  __KILN_CONVERT(T, bits, ll, long long, "fptosi.sat.i64") \
  __KILN_CONVERT(T, bits, ull, unsigned long long, "fptoui.sat.i64")
__KILN_CONVERSIONS(float, 32)
__KILN_CONVERSIONS(double, 64)

#define __KILN_BITS(name, From, To) __KILN_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
__KILN_BITS(__float_as_int, float, int)
__KILN_BITS(__float_as_uint, float, unsigned)
__KILN_BITS(__int_as_float, int, float)
__KILN_BITS(__uint_as_float, unsigned, float)
__KILN_BITS(__double_as_longlong, double, long long)
__KILN_BITS(__longlong_as_double, long long, double)
__KILN_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__KILN_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__KILN_DEVICE double __hiloint2double(int high, int low) { return __longlong_as_double((long long)high << 32 | unsigned(low)); }

__KILN_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__KILN_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__KILN_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__KILN_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
__KILN_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__KILN_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__KILN_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__KILN_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__KILN_DEVICE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
__KILN_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
__KILN_DEVICE long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
__KILN_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }
__KILN_DEVICE int __mul24(int x, int y) { return unsigned(x << 8 >> 8) * unsigned(y << 8 >> 8); }
__KILN_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__KILN_DEVICE unsigned __sad(int x, int y, unsigned z) { return unsigned(max(x, y)) - min(x, y) + z; }
__KILN_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z) { return max(x, y) - min(x, y) + z; }
__KILN_DEVICE int __hadd(int x, int y) { return ((long long)x + y) >> 1; }
__KILN_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return ((unsigned long long)high << 32 | low) << (by & 31) >> 32;
}
__KILN_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return ((unsigned long long)high << 32 | low) >> (by & 31);
}
__KILN_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}
template <class T> __KILN_DEVICE T __dp4a(T x, __kiln::as<T> y, __kiln::as<T> sum) {
  for (int up = 0; up < 32; up += 8) sum = unsigned(sum) + unsigned((x << up >> 24) * (y << up >> 24));
  return sum;
}

// The cache hints are dropped. Programs count on __ldcg and __ldcv to pass the L1 cache by: see rare/threads.h.
#define __KILN_LOAD(name) template <class T> __KILN_DEVICE T name(const T *address) { return *address; }
#define __KILN_STORE(name) template <class T> __KILN_DEVICE void name(T *address, __kiln::as<T> value) { *address = value; }
__KILN_LOAD(__ldg) __KILN_LOAD(__ldca) __KILN_LOAD(__ldcs) __KILN_LOAD(__ldlu)
__KILN_STORE(__stwb) __KILN_STORE(__stcg) __KILN_STORE(__stcs)
__KILN_DEVICE void __trap() { __builtin_trap(); }
__KILN_DEVICE long long clock64() { return __builtin_readcyclecounter(); }
