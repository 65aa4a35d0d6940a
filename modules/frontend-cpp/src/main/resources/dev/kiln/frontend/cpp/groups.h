// The part of cooperative_groups.h that stays within a block: the block itself, and tiles of up to 32 threads.
#pragma once

namespace cooperative_groups {
struct thread_block {
  static __KILN_DEVICE void sync() { __syncthreads(); }
  static __KILN_DEVICE unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  static __KILN_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static __KILN_DEVICE unsigned num_threads() { return size(); }
  static __KILN_DEVICE dim3 group_index() { return blockIdx; }
  static __KILN_DEVICE dim3 thread_index() { return threadIdx; }
  static __KILN_DEVICE dim3 group_dim() { return blockDim; }
};

template <unsigned N> class thread_block_tile {
  static_assert(N > 0 && N <= 32 && (N & (N - 1)) == 0, "a tile has 1, 2, 4, 8, 16 or 32 threads");
  static __KILN_DEVICE unsigned first() { return __lane_id() & -N; }
  static __KILN_DEVICE unsigned long long mask() { return ((1ull << N) - 1) << first(); }

public:
  static __KILN_DEVICE constexpr unsigned size() { return N; }
  static __KILN_DEVICE constexpr unsigned num_threads() { return N; }
  static __KILN_DEVICE unsigned thread_rank() { return __lane_id() % N; }
  static __KILN_DEVICE unsigned meta_group_rank() { return thread_block::thread_rank() / N; }
  static __KILN_DEVICE unsigned meta_group_size() { return (thread_block::size() + N - 1) / N; }
  static __KILN_DEVICE void sync() { __syncwarp(mask()); }
  static __KILN_DEVICE unsigned ballot(int vote) { return (__ballot_sync(mask(), vote) & mask()) >> first(); }
  static __KILN_DEVICE int any(int vote) { return ballot(vote) != 0; }
  static __KILN_DEVICE int all(int vote) { return ballot(!vote) == 0; }
  template <class T> static __KILN_DEVICE T shfl(T value, int rank) { return __shfl_sync(mask(), value, rank, N); }
  template <class T> static __KILN_DEVICE T shfl_up(T value, int by) { return __shfl_up_sync(mask(), value, by, N); }
  template <class T> static __KILN_DEVICE T shfl_down(T value, int by) { return __shfl_down_sync(mask(), value, by, N); }
  template <class T> static __KILN_DEVICE T shfl_xor(T value, int bits) { return __shfl_xor_sync(mask(), value, bits, N); }
};

__KILN_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned N> __KILN_DEVICE thread_block_tile<N> tiled_partition(thread_block) { return {}; }
template <class Group> __KILN_DEVICE void sync(const Group &group) { group.sync(); }
}
