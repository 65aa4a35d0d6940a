// The cooperative groups whose members are known only at run time, scans, and copies by a group.
#pragma once

namespace cooperative_groups {
// Some lanes of one warp, ranked from the lowest.
class coalesced_group {
  unsigned long long lanes;
  __KILN_DEVICE int lane_of(unsigned rank) const {
    auto rest = lanes;
    for (unsigned skipped = 0; skipped < rank % size(); skipped++) rest &= rest - 1;
    return __builtin_ctzll(rest);
  }

public:
  __KILN_DEVICE explicit coalesced_group(unsigned long long lanes) : lanes(lanes) {}
  __KILN_DEVICE unsigned long long __mask() const { return lanes; }
  __KILN_DEVICE unsigned size() const { return __popcll(lanes); }
  __KILN_DEVICE unsigned num_threads() const { return size(); }
  __KILN_DEVICE unsigned thread_rank() const { return __popcll(lanes & ((1ull << __lane_id()) - 1)); }
  __KILN_DEVICE void sync() const { __syncwarp(lanes); }
  __KILN_DEVICE int any(int vote) const { return (__ballot_sync(lanes, vote) & lanes) != 0; }
  __KILN_DEVICE int all(int vote) const { return !any(!vote); }
  __KILN_DEVICE __kiln_lanes ballot(int vote) const {
    __kiln_lanes votes = __ballot_sync(lanes, vote), ranks = 0, rank = 1;
    for (auto rest = lanes; rest; rest &= rest - 1, rank *= 2) ranks |= votes & rest & -rest ? rank : 0;
    return ranks;
  }
  template <class _Type> __KILN_DEVICE _Type shfl(_Type value, unsigned rank) const { return __shfl_sync(lanes, value, lane_of(rank)); }
  template <class _Type> __KILN_DEVICE _Type shfl_up(_Type value, unsigned by) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
  }
  template <class _Type> __KILN_DEVICE _Type shfl_down(_Type value, unsigned by) const {
    return shfl(value, thread_rank() + (by < size() - thread_rank() ? by : 0));
  }
};

// Any of the others, except the grid.
class thread_group {
  // None stands for the whole block.
  coalesced_group lanes{0};

public:
  __KILN_DEVICE thread_group(thread_block) {}
  template <class _Group, class = decltype(&_Group::__mask)> __KILN_DEVICE thread_group(_Group group) : lanes(group.__mask()) {}
  __KILN_DEVICE unsigned size() const { return lanes.size() ? lanes.size() : thread_block::size(); }
  __KILN_DEVICE unsigned num_threads() const { return size(); }
  __KILN_DEVICE unsigned thread_rank() const { return lanes.size() ? lanes.thread_rank() : thread_block::thread_rank(); }
  __KILN_DEVICE void sync() const { lanes.size() ? lanes.sync() : thread_block::sync(); }
};

__KILN_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__KILN_DEVICE thread_block_tile<1> this_thread() { return {}; }
template <class _Group, class _Label> __KILN_DEVICE coalesced_group labeled_partition(_Group parent, _Label label) {
  return coalesced_group(__match_any_sync(parent.__mask(), label));
}
template <class _Group> __KILN_DEVICE coalesced_group binary_partition(_Group parent, bool label) {
  return coalesced_group(__ballot_sync(parent.__mask(), true) & parent.__mask() & (__ballot_sync(parent.__mask(), label) ^ (label - 1ull)));
}
__KILN_DEVICE coalesced_group tiled_partition(coalesced_group parent, unsigned size) {
  return labeled_partition(parent, parent.thread_rank() / size);
}
__KILN_DEVICE thread_group tiled_partition(thread_block, unsigned size) {
  if (size == 0 || size > warpSize || (size & (size - 1))) __trap();
  return coalesced_group(~0ull >> (64 - size) << (__lane_id() & -size));
}
template <unsigned _Size, class _Parent> __KILN_DEVICE thread_group tiled_partition(thread_block_tile<_Size, _Parent>, unsigned size) {
  return tiled_partition(thread_block(), size);
}

template <class _Group, class _Type, class _Combine = plus<_Type>>
__KILN_DEVICE _Type inclusive_scan(_Group group, _Type value, _Combine combine = {}) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    _Type before = group.shfl_up(value, by);
    if (by <= group.thread_rank()) value = combine(before, value);
  }
  return value;
}
template <class _Group, class _Type, class _Combine = plus<_Type>>
__KILN_DEVICE _Type exclusive_scan(_Group group, _Type value, _Combine combine = {}) {
  _Type before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() ? before : _Type{};
}
template <class _Type, class _Combine> __KILN_DEVICE _Type reduce(coalesced_group group, _Type value, _Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}
}
