#include <hip/hip_runtime.h>

// Adds up the lanes that call it, whichever they are.
__device__ __noinline__ int sum(int value) {
  int total = 0;
  for (auto rest = __ballot(true); rest; rest &= rest - 1) total += __shfl(value, __ffsll(rest) - 1);
  return total;
}

extern "C" __global__ void lanes(int *count, int *out) {
  int t = threadIdx.x;
  for (int old = 0, seen; (seen = atomicCAS(count, old, old + 1)) != old;) old = seen;
  out[3 * t] = sum(t);
  if (t % 3 == 0) out[3 * t + 1] = sum(t);
  for (int round = 0; round < t % 4; round++) out[3 * t + 2] += __shfl_down(t, 1);
}

// The lanes with the first one's key leave together, and the others go round again.
extern "C" __global__ void match(int *peers) {
  int key = threadIdx.x % 4;
  for (;;) {
    if (__shfl(key, __ffsll(__ballot(true)) - 1) == key) {
      peers[threadIdx.x] = __ballot(true);
      break;
    }
  }
}
