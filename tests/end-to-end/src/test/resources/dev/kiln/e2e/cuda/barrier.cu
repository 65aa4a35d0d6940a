// Clang refuses a __shared__ variable that has a constructor, so only nvcc compiles this.
#include <cuda/barrier>

template <class T> __device__ T fromOtherEnd(T value) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ T values[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  values[threadIdx.x] = value;
  barrier.arrive_and_wait();
  return values[blockDim.x - 1 - threadIdx.x];
}

namespace rows {
template <class T> __global__ void reverse(T *x, T offset) { x[threadIdx.x] = fromOtherEnd(x[threadIdx.x]) + offset; }
template __global__ void reverse(float *, float);
}

extern "C" __global__ void reverseLongs(long long *x, bool negate, long long offset) {
  x[threadIdx.x] = (negate ? -1 : 1) * fromOtherEnd(x[threadIdx.x]) + offset;
}

static __global__ void reverseInts(int *x) { x[threadIdx.x] = fromOtherEnd(x[threadIdx.x]); }
void launch(int *x) { reverseInts<<<1, 64>>>(x); }
