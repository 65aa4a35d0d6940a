// cuRAND, cooperative groups, libcu++ and cache hints in a kernel, beside host code that uses cuBLAS.
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#include <cublas_v2.h>
#include <cuda/atomic>
#include <curand_kernel.h>

namespace cg = cooperative_groups;

__global__ void draw(unsigned *drawn, unsigned *sums, unsigned *total) {
  curandStatePhilox4_32_10_t state;
  curand_init(7, threadIdx.x, 0, &state);
  __stcs(drawn + threadIdx.x, curand(&state) % 1000);
  unsigned mine = __ldcg(drawn + threadIdx.x);
  sums[threadIdx.x] = cg::inclusive_scan(cg::tiled_partition<32>(cg::this_thread_block()), mine);
  cuda::atomic_ref<unsigned, cuda::thread_scope_device>(*total).fetch_add(mine);
}

float dot(cublasHandle_t handle, const float *x, int n) {
  float result;
  cublasSdot(handle, max(n, 1), x, 1, x, 1, &result);
  return isfinite(result) ? result : 0;
}
