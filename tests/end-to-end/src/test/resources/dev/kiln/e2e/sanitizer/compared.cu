// Six mistakes that NVIDIA's compute-sanitizer can find too, each with its repair. The class Case explains the comments.

// INVALID_ACCESS: out of bounds | thread (127, 0, 0) of block (1, 0, 0) writes 4 bytes | byte 1024 of the buffer of parameter 1
extern "C" __global__ void shiftTooFar(int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 256) {
    out[i + 1] = in[i]; // here
  }
}

// correct
extern "C" __global__ void shift(int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < 256) {
    out[i + 1] = in[i];
  }
}

// RACE: shared memory | the shared array sums
extern "C" __global__ void reduceWithoutBarrier(int *in, int *out) {
  __shared__ int sums[128];
  int t = threadIdx.x;
  sums[t] = in[blockIdx.x * 128 + t];
  __syncthreads();
  for (int step = 64; step > 0; step /= 2) {
    if (t < step) {
      int other = sums[t + step]; // here
      sums[t] += other;           // here
    }
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

// correct
extern "C" __global__ void reduce(int *in, int *out) {
  __shared__ int sums[128];
  int t = threadIdx.x;
  sums[t] = in[blockIdx.x * 128 + t];
  __syncthreads();
  for (int step = 64; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

// INVALID_ACCESS: byte 512 of the dynamic shared memory, which has 512 bytes
extern "C" __global__ void stageWideValues(int *in, int *out) {
  extern __shared__ long long wide[];
  int t = threadIdx.x;
  wide[t] = in[t]; // here
  __syncthreads();
  out[blockIdx.x * 128 + t] = wide[t % 64];
}

// correct
extern "C" __global__ void stageValues(int *in, int *out) {
  extern __shared__ int narrow[];
  int t = threadIdx.x;
  narrow[t] = in[t];
  __syncthreads();
  out[blockIdx.x * 128 + t] = narrow[127 - t];
}

// INVALID_ACCESS: misaligned | reads 16 bytes | multiple of 16
extern "C" __global__ void loadQuadsAnywhere(int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int4 quad = *reinterpret_cast<int4 *>(in + i / 2); // here
  out[i] = quad.x + quad.y + quad.z + quad.w;
}

// correct
extern "C" __global__ void loadQuads(int *in, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int4 quad = reinterpret_cast<int4 *>(in)[i / 4];
  out[i] = quad.x + quad.y + quad.z + quad.w;
}

// UNINITIALIZED_READ: byte 0 of the shared array bins
extern "C" __global__ void countWithoutClearing(int *in, int *out) {
  __shared__ int bins[16];
  int t = threadIdx.x;
  atomicAdd(&bins[in[t] % 16], 1); // here
  __syncthreads();
  if (t < 16) atomicAdd(&out[t], bins[t]);
}

// correct
extern "C" __global__ void count(int *in, int *out) {
  __shared__ int bins[16];
  int t = threadIdx.x;
  if (t < 16) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[in[t] % 16], 1);
  __syncthreads();
  if (t < 16) atomicAdd(&out[t], bins[t]);
}

// RACE: the shared array lanes
extern "C" __global__ void swapLanesWithoutSync(int *in, int *out) {
  __shared__ int lanes[128];
  int t = threadIdx.x;
  lanes[t] = in[t];                         // here
  out[blockIdx.x * 128 + t] = lanes[t ^ 1]; // here
}

// correct
extern "C" __global__ void swapLanes(int *in, int *out) {
  __shared__ int lanes[128];
  int t = threadIdx.x;
  lanes[t] = in[t];
  __syncwarp();
  out[blockIdx.x * 128 + t] = lanes[t ^ 1];
}
