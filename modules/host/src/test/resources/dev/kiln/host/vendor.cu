// One block of 128 threads uses each vendor's own builtins. Row r of the output is the result of one of them.
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))

#ifdef __AMDGCN__
DEVICE int thread() { return __builtin_amdgcn_workitem_id_x(); }
DEVICE int size() { return __builtin_amdgcn_workgroup_size_x(); }
DEVICE int blocks() { return __builtin_amdgcn_grid_size_x() / size(); }
DEVICE int lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
DEVICE int down(int value, int delta) {
  return __builtin_amdgcn_ds_bpermute(4 * (lane() % 16 + delta < 16 ? lane() + delta : lane()), value);
}
DEVICE int first(int value) { return __builtin_amdgcn_readfirstlane(value); }
DEVICE int votes(bool vote) { return __builtin_popcountll(__builtin_amdgcn_ballot_w64(vote)); }
extern "C" DEVICE int __ockl_wgred_add_i32(int);
DEVICE int count(bool vote) { return __ockl_wgred_add_i32(vote); }
DEVICE float root(float x) { return 1 / __builtin_amdgcn_rsqf(x); }
DEVICE int fetch(const int *p) { return __builtin_nontemporal_load(p); }
#else
DEVICE int thread() { return __nvvm_read_ptx_sreg_tid_x(); }
DEVICE int size() { return __nvvm_read_ptx_sreg_ntid_x(); }
DEVICE int blocks() { return __nvvm_read_ptx_sreg_nctaid_x(); }
DEVICE int lane() { return __nvvm_read_ptx_sreg_laneid(); }
DEVICE void barrier() {
  __nvvm_membar_gl();
  __syncthreads();
}
DEVICE int down(int value, int delta) { return __nvvm_shfl_sync_down_i32(~0u, value, delta, 16 << 8 | 31); }
DEVICE int first(int value) { return __nvvm_shfl_sync_idx_i32(~0u, value, 0, 31); }
DEVICE int votes(bool vote) { return __builtin_popcount(__nvvm_vote_ballot_sync(__nvvm_activemask(), vote)); }
DEVICE int count(bool vote) { return __nvvm_bar0_popc(vote); }
DEVICE float root(float x) { return 1 / __nvvm_rsqrt_approx_f(x); }
DEVICE int fetch(const int *p) { return __nvvm_ldg_i(p); }
#endif

struct Scale {
  char unused;
  int factors[3];
};

__attribute__((constant)) int table[2] = {1000, 2000};
extern SHARED int dynamic[];

DEVICE int scaled(Scale scale, int t) { return scale.factors[t % 3]++; }

// The last rounds have no barrier, as in code written for warps that move in lockstep.
DEVICE void finish(volatile int *part, int t) {
  for (int half = 32; half > 0; half /= 2) part[t] += part[t + half];
}

extern "C" __attribute__((global)) void vendor(int *out, const int *in, Scale scale) {
  SHARED int part[128];
  int t = thread();
  int x = fetch(in + t);
  int local[4] = {x, x + 1, x + 2, x + 3};
  part[t] = x;
  dynamic[127 - t] = x;
  barrier();
  if (t < 64) part[t] += part[t + 64];
  barrier();
  if (t < 32) finish(part, t);
  barrier();
  int rows[] = {
      size() + blocks(), lane(), down(x, 3), first(x), x % 4 == 0 ? votes(x % 8 == 0) : -1, count(x % 3 == 0),
      (int)(root(x * x + 1.0f) + 0.25f), part[0], dynamic[t], local[x & 3], scaled(scale, t) + table[t & 1]};
  for (int row = 0; row < 11; row++) out[128 * row + t] = rows[row];
}
