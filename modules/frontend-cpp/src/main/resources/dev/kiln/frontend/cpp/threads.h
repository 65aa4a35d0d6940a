// Indices, barriers, fences, votes and shuffles.
#pragma once

#define __KILN_AXIS(operation, axis) \
  static __device__ unsigned __##axis() __asm__("kiln." #operation "." #axis) __attribute__((const)); \
  __declspec(property(get = __##axis)) unsigned axis;
#define __KILN_INDEX(name, operation) \
  struct __kiln_##operation { \
    __KILN_AXIS(operation, x) __KILN_AXIS(operation, y) __KILN_AXIS(operation, z) \
    __KILN_DEVICE operator dim3() const { return {x, y, z}; } \
    __KILN_DEVICE operator uint3() const { return {x, y, z}; } \
  }; \
  static constexpr __kiln_##operation name{};
__KILN_INDEX(threadIdx, thread_id)
__KILN_INDEX(blockIdx, block_id)
__KILN_INDEX(blockDim, block_dim)
__KILN_INDEX(gridDim, grid_dim)

namespace __kiln {
__device__ void barrier() __asm__("kiln.barrier");
__device__ int lane() __asm__("kiln.lane_id");
__device__ int lanes() __asm__("kiln.subgroup_size");
__device__ unsigned long long ballot(bool) __asm__("kiln.ballot");
__device__ int read_lane(int, int) __asm__("kiln.shuffle.idx");
__device__ int read_up(int, int) __asm__("kiln.shuffle.up");
__device__ int read_down(int, int) __asm__("kiln.shuffle.down");
__device__ int read_xor(int, int) __asm__("kiln.shuffle.xor");

// Moves a value of any type, 32 bits at a time.
template <class T, class Move> __KILN_DEVICE T by_words(T value, Move move) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  if constexpr (sizeof(T) <= 4) words[0] = move(words[0]);
  else for (int &word : words) word = move(word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}
// Across a whole subgroup the portable shuffle keeps the own value by itself, and the choice folds away.
template <int (*read)(int, int), class T> __KILN_DEVICE T shuffle(T value, int operand, int width, bool inside) {
  return by_words(value, [=](int word) __attribute__((always_inline)) {
    int other = read(word, operand);
    return inside | (width == lanes()) ? other : word;
  });
}
}

// Clang has a built-in of this name, for NVIDIA alone.
#define __syncthreads __kiln_syncthreads
__KILN_DEVICE void __syncthreads() { __kiln::barrier(); }
__KILN_DEVICE unsigned __lane_id() { return __kiln::lane(); }
__KILN_DEVICE unsigned long long __ballot(int vote) { return __kiln::ballot(vote); }
__KILN_DEVICE int __any(int vote) { return __kiln::ballot(vote) != 0; }
__KILN_DEVICE int __all(int vote) { return __kiln::ballot(!vote) == 0; }

template <class T> __KILN_DEVICE T __shfl(T value, int source, int width = __kiln::lanes()) {
  return __kiln::shuffle<__kiln::read_lane>(value, (__kiln::lane() & -width) | (source & (width - 1)), width, true);
}
template <class T> __KILN_DEVICE T __shfl_up(T value, unsigned delta, int width = __kiln::lanes()) {
  return __kiln::shuffle<__kiln::read_up>(value, delta, width, delta <= unsigned(__kiln::lane() & (width - 1)));
}
template <class T> __KILN_DEVICE T __shfl_down(T value, unsigned delta, int width = __kiln::lanes()) {
  return __kiln::shuffle<__kiln::read_down>(value, delta, width, delta < unsigned(width - (__kiln::lane() & (width - 1))));
}
template <class T> __KILN_DEVICE T __shfl_xor(T value, int bits, int width = __kiln::lanes()) {
  int self = __kiln::lane();
  return __kiln::shuffle<__kiln::read_xor>(value, bits, width, unsigned(self ^ bits) < unsigned((self & -width) + width));
}

#ifdef __KILN_NVIDIA__
// NVIDIA's lanes run apart, so the masks matter.
constexpr int warpSize = 32;

#define __KILN_SHUFFLE(name, mode, clamp) \
  template <class T> __KILN_DEVICE T name##_sync(unsigned mask, T value, int operand, int width = 32) { \
    return __kiln::by_words(value, [=](int word) __attribute__((always_inline)) { \
      return __nvvm_shfl_sync_##mode##_i32(mask, word, operand, (32 - width) << 8 | clamp); \
    }); \
  }
__KILN_DEVICE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
__KILN_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__KILN_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
__KILN_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
__KILN_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__KILN_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__KILN_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
#else
#if defined(__GFX8__) || defined(__GFX9__)
#define __KILN_WAVE64__
constexpr int warpSize = 64;
#else
// The target decides the size later. Each read of this variable becomes a call of kiln.subgroup_size.
extern const __device__ int warpSize __asm__("__kiln_warp_size");
#endif

#define __KILN_SHUFFLE(name, mode, clamp) \
  template <class T> __KILN_DEVICE T name##_sync(unsigned long long, T value, int operand, int width = __kiln::lanes()) { \
    return name(value, operand, width); \
  }
// A mask of 32 bits stands for each half of 64 lanes.
template <class Mask> __KILN_DEVICE unsigned long long __ballot_sync(Mask mask, int vote) {
  return __ballot(vote) & (sizeof(Mask) == 8 ? mask : unsigned(mask) * 0x100000001ull);
}
__KILN_DEVICE unsigned long long __activemask() { return __ballot(true); }

#ifdef __KILN_AMD__
#define __KILN_FENCE(scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope)
#else
#define __KILN_FENCE(scope) __atomic_thread_fence(__ATOMIC_SEQ_CST)
#endif
__KILN_DEVICE void __threadfence() { __KILN_FENCE("agent"); }
__KILN_DEVICE void __threadfence_system() { __KILN_FENCE(""); }

#ifdef __KILN_SANITIZE__
// The sanitizer must not take these two for fences that span the device.
namespace __kiln {
__device__ void block_fence() __asm__("llvm.nvvm.membar.cta");
__device__ void subgroup_barrier() __asm__("kiln.subgroup_barrier");
}
__KILN_DEVICE void __threadfence_block() { __kiln::block_fence(); }
__KILN_DEVICE void __syncwarp(unsigned long long = ~0ull) { __kiln::subgroup_barrier(); }
#else
__KILN_DEVICE void __threadfence_block() { __KILN_FENCE("workgroup"); }

// Where lanes are not in step, a vote is where they meet.
__KILN_DEVICE void __syncwarp(unsigned long long = ~0ull) {
  __KILN_FENCE("wavefront");
  __ballot(true);
  __KILN_FENCE("wavefront");
}
#endif

// The first barrier lets the readers of the previous count finish.
__KILN_DEVICE int __syncthreads_count(int vote) {
  __shared__ int count;
  __syncthreads();
  __atomic_store_n(&count, 0, __ATOMIC_RELAXED);
  __syncthreads();
  if (vote) __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  __syncthreads();
  return count;
}
#endif

__KILN_SHUFFLE(__shfl, idx, 31)
__KILN_SHUFFLE(__shfl_up, up, 0)
__KILN_SHUFFLE(__shfl_down, down, 31)
__KILN_SHUFFLE(__shfl_xor, bfly, 31)
template <class Mask> __KILN_DEVICE int __any_sync(Mask mask, int vote) { return __ballot_sync(mask, vote) != 0; }
template <class Mask> __KILN_DEVICE int __all_sync(Mask mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
__KILN_DEVICE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
__KILN_DEVICE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }

typedef decltype(__activemask()) __kiln_lanes;

// Each lane of the mask in turn shows its value to the others.
template <class Mask, class T, class Step> __KILN_DEVICE void __kiln_each_lane(Mask mask, T value, Step step) {
  for (auto rest = __ballot_sync(mask, true); rest; rest &= rest - 1) {
    int lane = __builtin_ctzll(rest);
    step(lane, __shfl_sync(mask, value, lane));
  }
}
template <class Mask, class T> __KILN_DEVICE __kiln_lanes __match_any_sync(Mask mask, T value) {
  __kiln_lanes lanes = 0;
  __kiln_each_lane(mask, value, [&](int lane, T other) { lanes |= (other == value ? 1ull : 0) << lane; });
  return lanes;
}
#define __KILN_REDUCE(name, combined) \
  template <class Mask, class T> __KILN_DEVICE T __reduce_##name##_sync(Mask mask, T value) { \
    T a = value; \
    __kiln_each_lane(mask, value, [&](int lane, T b) { if (lane != __kiln::lane()) a = combined; }); \
    return a; \
  }
__KILN_REDUCE(add, a + b) __KILN_REDUCE(min, b < a ? b : a) __KILN_REDUCE(max, b > a ? b : a)
__KILN_REDUCE(and, a & b) __KILN_REDUCE(or, a | b) __KILN_REDUCE(xor, a ^ b)
