// Each block fills one tile with its elements' places, and stores it by TMA.
struct alignas(128) TensorMap { unsigned long long opaque[16]; };

extern "C" __global__ void store(float scale, const __grid_constant__ TensorMap map, float shift) {
  __shared__ __attribute__((aligned(128))) float tile[8][32];
  int column = blockIdx.x * 32, row = blockIdx.y * 8;
  tile[threadIdx.y][threadIdx.x] = (row + threadIdx.y) * scale + column + threadIdx.x + shift;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    unsigned long long from;
    asm("cvta.to.shared.u64 %0, %1;" : "=l"(from) : "l"(tile));
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 :: "l"(&map), "r"(column), "r"(row), "l"(from) : "memory");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  }
}
