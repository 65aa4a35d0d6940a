// For a clang that has no vendor's headers.
#ifdef __AMDGCN__
#define THREAD __builtin_amdgcn_workitem_id_x()
#define BLOCK __builtin_amdgcn_workgroup_id_x()
#define BARRIER() (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
                   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
#define BARRIER() __syncthreads()
#endif

template <class T> __attribute__((device)) T magnitude(const T &x) { return __builtin_fabsf(x); }

extern "C" __attribute__((global, launch_bounds(256))) void block_sum(const float *x, float *out, int n) {
  __attribute__((shared)) float part[256];
  int t = THREAD, i = BLOCK * 256 + t;
  float value = i < n ? x[i] : 0;
  part[t] = magnitude(value);
  for (int half = 128; half > 0; half /= 2) {
    BARRIER();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) out[BLOCK] = part[0];
}
