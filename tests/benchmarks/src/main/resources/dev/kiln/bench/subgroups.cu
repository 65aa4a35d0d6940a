// SubgroupKernels, with the full mask that a CUDA programmer would write.
#define KERNEL extern "C" __global__ void
#define ARRAYS const float *x, int x_length, float *y, int y_length
#define GLOBAL_ID int(blockIdx.x * blockDim.x + threadIdx.x)

static __device__ float sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
  return value;
}

static __device__ void stir(const float *x, float *y) {
  float value = x[GLOBAL_ID];
  for (int round = 0; round < 64; round++) value = sum(value) * 0.03125f;
  y[GLOBAL_ID] = value;
}

KERNEL together(ARRAYS) { stir(x, y); }

KERNEL afterReturn(ARRAYS) {
  if (GLOBAL_ID < y_length) stir(x, y);
}

KERNEL rows(ARRAYS) {
  int lane = threadIdx.x % 32;
  for (int row = GLOBAL_ID / 32; row < y_length; row += gridDim.x * blockDim.x / 32) {
    float value = 0;
    for (int column = lane; column < 100; column += 32) value += x[row * 100 + column];
    value = sum(value);
    if (lane == 0) y[row] = value;
  }
}

KERNEL inBranch(ARRAYS) {
  __shared__ float sums[32];
  int t = threadIdx.x;
  float own = x[GLOBAL_ID];
  float value = sum(own);
  if (t % 32 == 0) sums[t / 32] = value;
  __syncthreads();
  if (t < 32) {
    value = sum(t < 8 ? sums[t] : 0);
    if (t == 0) sums[8] = value;
  }
  __syncthreads();
  y[GLOBAL_ID] = own / sums[8];
}
