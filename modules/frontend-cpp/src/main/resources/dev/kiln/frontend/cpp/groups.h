// The part of cooperative_groups.h that needs no special launch: the block, tiles of up to 32 threads, and grid ranks.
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

struct grid_group {
  static __KILN_DEVICE size_t block_rank() { return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static __KILN_DEVICE size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
  static __KILN_DEVICE size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static __KILN_DEVICE size_t size() { return num_blocks() * thread_block::size(); }
  static __KILN_DEVICE size_t num_threads() { return size(); }
  static __device__ void sync() __attribute__((unavailable("Kiln has no cooperative launch. Split the kernel in two")));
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
__KILN_DEVICE grid_group this_grid() { return {}; }

#define __KILN_COMBINER(name, value) \
  template <class T> struct name { __KILN_DEVICE T operator()(T a, T b) const { return value; } };
__KILN_COMBINER(plus, a + b) __KILN_COMBINER(less, b < a ? b : a) __KILN_COMBINER(greater, a < b ? b : a)
__KILN_COMBINER(bit_and, a & b) __KILN_COMBINER(bit_or, a | b) __KILN_COMBINER(bit_xor, a ^ b)

template <unsigned N, class T, class Combine> __KILN_DEVICE T reduce(thread_block_tile<N> tile, T value, Combine combine) {
  for (int bits = N / 2; bits > 0; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
  return value;
}
}
