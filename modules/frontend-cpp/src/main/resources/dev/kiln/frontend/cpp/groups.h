// The part of cooperative_groups.h that needs no special launch: the block, tiles within a warp, and grid ranks.
// It is read after the user's macros, such as T and N, so template parameters have reserved names.
#pragma once
#pragma clang system_header

namespace cooperative_groups {
struct thread_block {
  static __KILN_DEVICE void sync() { __syncthreads(); }
  static __KILN_DEVICE unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  static __KILN_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static __KILN_DEVICE unsigned num_threads() { return size(); }
  static __KILN_DEVICE dim3 group_index() { return blockIdx; }
  static __KILN_DEVICE dim3 thread_index() { return threadIdx; }
  static __KILN_DEVICE dim3 group_dim() { return blockDim; }
  static __KILN_DEVICE dim3 dim_threads() { return blockDim; }
};

struct grid_group {
  static __KILN_DEVICE size_t block_rank() { return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static __KILN_DEVICE size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
  static __KILN_DEVICE size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static __KILN_DEVICE size_t size() { return num_blocks() * thread_block::size(); }
  static __KILN_DEVICE size_t num_threads() { return size(); }
  static __device__ void sync() __attribute__((unavailable("Kiln has no cooperative launch. Split the kernel in two")));
};

#ifdef __KILN_WAVE64__
constexpr unsigned __widest_tile = 64;
#else
constexpr unsigned __widest_tile = 32;
#endif

template <unsigned _Size, class _Parent = void> class thread_block_tile {
  static_assert(_Size > 0 && _Size <= __widest_tile && (_Size & (_Size - 1)) == 0,
                "a tile has 1, 2, 4, 8, 16 or 32 threads, or 64 on a chip whose waves always do");
  static __KILN_DEVICE unsigned first() { return __lane_id() & -_Size; }

public:
  // The size of the parent less one, if it is a tile too.
  unsigned __parent_mask = ~0u;
  static __KILN_DEVICE unsigned long long __mask() { return ~0ull >> (64 - _Size) << first(); }
  template <class _Other> __KILN_DEVICE operator thread_block_tile<_Size, _Other>() const { return {__parent_mask}; }

  static __KILN_DEVICE constexpr unsigned size() { return _Size; }
  static __KILN_DEVICE constexpr unsigned num_threads() { return _Size; }
  static __KILN_DEVICE unsigned thread_rank() { return __lane_id() % _Size; }
  __KILN_DEVICE unsigned meta_group_rank() const { return (thread_block::thread_rank() & __parent_mask) / _Size; }
  __KILN_DEVICE unsigned meta_group_size() const { return min(__parent_mask, thread_block::size() - 1) / _Size + 1; }
  static __KILN_DEVICE void sync() { __syncwarp(__mask()); }
  typedef decltype(__builtin_choose_expr(_Size > 32, 0ull, 0u)) __votes;
  static __KILN_DEVICE __votes __mine(unsigned long long lanes) { return (lanes & __mask()) >> first(); }
  static __KILN_DEVICE __votes ballot(int vote) { return __mine(__ballot_sync(__mask(), vote)); }
  template <class _Type> static __KILN_DEVICE __votes match_any(_Type value) { return __mine(__match_any_sync(__mask(), value)); }
  static __KILN_DEVICE int any(int vote) { return ballot(vote) != 0; }
  static __KILN_DEVICE int all(int vote) { return ballot(!vote) == 0; }
  template <class _Type> static __KILN_DEVICE _Type shfl(_Type value, int rank) { return __shfl_sync(__mask(), value, rank, _Size); }
  template <class _Type> static __KILN_DEVICE _Type shfl_up(_Type value, int by) { return __shfl_up_sync(__mask(), value, by, _Size); }
  template <class _Type> static __KILN_DEVICE _Type shfl_down(_Type value, int by) { return __shfl_down_sync(__mask(), value, by, _Size); }
  template <class _Type> static __KILN_DEVICE _Type shfl_xor(_Type value, int bits) { return __shfl_xor_sync(__mask(), value, bits, _Size); }
};

__KILN_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _Size> __KILN_DEVICE thread_block_tile<_Size> tiled_partition(thread_block) { return {}; }
template <unsigned _Size, unsigned _Outer, class _Parent>
__KILN_DEVICE thread_block_tile<_Size> tiled_partition(thread_block_tile<_Outer, _Parent>) {
  static_assert(_Size <= _Outer, "a tile cannot be larger than its parent");
  return {_Outer - 1};
}
template <class _Group> __KILN_DEVICE void sync(const _Group &group) { group.sync(); }
__KILN_DEVICE grid_group this_grid() { return {}; }

#define __KILN_COMBINER(name, value) \
  template <class _Type> struct name { __KILN_DEVICE _Type operator()(_Type a, _Type b) const { return value; } };
__KILN_COMBINER(plus, a + b) __KILN_COMBINER(less, b < a ? b : a) __KILN_COMBINER(greater, a < b ? b : a)
__KILN_COMBINER(bit_and, a & b) __KILN_COMBINER(bit_or, a | b) __KILN_COMBINER(bit_xor, a ^ b)

template <unsigned _Size, class _Parent, class _Type, class _Combine>
__KILN_DEVICE _Type reduce(thread_block_tile<_Size, _Parent> tile, _Type value, _Combine combine) {
  for (int bits = _Size / 2; bits > 0; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
  return value;
}
}

#ifdef __KILN_RARE__
#include <__kiln/rare/groups.h>
#endif
