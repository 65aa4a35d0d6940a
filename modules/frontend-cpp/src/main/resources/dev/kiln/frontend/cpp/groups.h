// The part of cooperative_groups.h that needs no special launch: the block, tiles of up to 32 threads, and grid ranks.
// It is read after the user's macros, such as T and N, so template parameters have reserved names.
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

template <unsigned _Size> class thread_block_tile {
  static_assert(_Size > 0 && _Size <= 32 && (_Size & (_Size - 1)) == 0, "a tile has 1, 2, 4, 8, 16 or 32 threads");
  static __KILN_DEVICE unsigned first() { return __lane_id() & -_Size; }
  static __KILN_DEVICE unsigned long long mask() { return ((1ull << _Size) - 1) << first(); }

public:
  static __KILN_DEVICE constexpr unsigned size() { return _Size; }
  static __KILN_DEVICE constexpr unsigned num_threads() { return _Size; }
  static __KILN_DEVICE unsigned thread_rank() { return __lane_id() % _Size; }
  static __KILN_DEVICE unsigned meta_group_rank() { return thread_block::thread_rank() / _Size; }
  static __KILN_DEVICE unsigned meta_group_size() { return (thread_block::size() + _Size - 1) / _Size; }
  static __KILN_DEVICE void sync() { __syncwarp(mask()); }
  static __KILN_DEVICE unsigned ballot(int vote) { return (__ballot_sync(mask(), vote) & mask()) >> first(); }
  static __KILN_DEVICE int any(int vote) { return ballot(vote) != 0; }
  static __KILN_DEVICE int all(int vote) { return ballot(!vote) == 0; }
  template <class _Type> static __KILN_DEVICE _Type shfl(_Type value, int rank) { return __shfl_sync(mask(), value, rank, _Size); }
  template <class _Type> static __KILN_DEVICE _Type shfl_up(_Type value, int by) { return __shfl_up_sync(mask(), value, by, _Size); }
  template <class _Type> static __KILN_DEVICE _Type shfl_down(_Type value, int by) { return __shfl_down_sync(mask(), value, by, _Size); }
  template <class _Type> static __KILN_DEVICE _Type shfl_xor(_Type value, int bits) { return __shfl_xor_sync(mask(), value, bits, _Size); }
};

__KILN_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _Size> __KILN_DEVICE thread_block_tile<_Size> tiled_partition(thread_block) { return {}; }
template <class _Group> __KILN_DEVICE void sync(const _Group &group) { group.sync(); }
__KILN_DEVICE grid_group this_grid() { return {}; }

#define __KILN_COMBINER(name, value) \
  template <class _Type> struct name { __KILN_DEVICE _Type operator()(_Type a, _Type b) const { return value; } };
__KILN_COMBINER(plus, a + b) __KILN_COMBINER(less, b < a ? b : a) __KILN_COMBINER(greater, a < b ? b : a)
__KILN_COMBINER(bit_and, a & b) __KILN_COMBINER(bit_or, a | b) __KILN_COMBINER(bit_xor, a ^ b)

template <unsigned _Size, class _Type, class _Combine> __KILN_DEVICE _Type reduce(thread_block_tile<_Size> tile, _Type value, _Combine combine) {
  for (int bits = _Size / 2; bits > 0; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
  return value;
}
}
