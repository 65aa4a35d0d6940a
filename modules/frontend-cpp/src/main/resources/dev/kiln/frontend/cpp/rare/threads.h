// Ways for threads to share data that few kernels use.
#pragma once

// These pass the L1 cache by, as a volatile access does.
template <class T> __KILN_DEVICE T __ldcv(const T *address) {
  using Word = _BitInt(8 * (alignof(T) < 8 ? alignof(T) : 8));
  struct { Word words[sizeof(T) / sizeof(Word)]; } copy;
  for (size_t i = 0; i < sizeof(T) / sizeof(Word); i++) copy.words[i] = ((const volatile Word *)address)[i];
  return __builtin_bit_cast(T, copy);
}
template <class T> __KILN_DEVICE T __ldcg(const T *address) { return __ldcv(address); }

template <class Mask, class T> __KILN_DEVICE __kiln_lanes __match_all_sync(Mask mask, T value, int *all) {
  auto lanes = __match_any_sync(mask, value);
  *all = lanes == __ballot_sync(mask, true);
  return *all ? lanes : 0;
}

// It may sleep for any time up to twice the request.
__KILN_RARE_DEVICE void __nanosleep(unsigned nanoseconds) {
#if defined(__KILN_NVIDIA__) && __CUDA_ARCH__ >= 700
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
#endif
}

// AMD's names for a choice between its fast and its careful instruction. The careful one serves both.
#define __KILN_SAFE_AND_UNSAFE(name) \
  template <class T> __KILN_DEVICE T safeAtomic##name(T *address, __kiln::as<T> value) { return atomic##name(address, value); } \
  template <class T> __KILN_DEVICE T unsafeAtomic##name(T *address, __kiln::as<T> value) { return atomic##name(address, value); }
__KILN_SAFE_AND_UNSAFE(Add) __KILN_SAFE_AND_UNSAFE(Min) __KILN_SAFE_AND_UNSAFE(Max)
__KILN_RARE_DEVICE void atomicAddNoRet(float *address, float value) { atomicAdd(address, value); }
