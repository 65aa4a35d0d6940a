// A whole program, as it would be given to nvcc.
#include <cuda_runtime.h>
#include <cstdint>
#include <cmath>
#include <stdio.h>

namespace sums {
template <class T, unsigned Threads>
__global__ void __launch_bounds__(Threads) reduce(const T *__restrict__ x, T *total, int32_t n) {
  __shared__ T part[Threads];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? x[i] : T();
  for (unsigned half = Threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, part[0]);
}
}

int main() {
  float *x, *total, result;
  if (cudaMalloc(&x, 4096) != cudaSuccess || cudaMalloc((void **)&total, 4) != cudaSuccess) return 1;
  dim3 blockDim(128);
  sums::reduce<float, 128><<<8, blockDim>>>(x, total, 1024);
  cudaMemcpy(&result, total, 4, cudaMemcpyDeviceToHost);
  printf("%f %s\n", std::sqrt(result), cudaGetErrorString(cudaGetLastError()));
}
