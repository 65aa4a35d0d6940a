// What orders two accesses, and what does not. The class Case explains the comments. in[i] is i, and out starts as zeros.

// RACE: global memory | of block (0, 0, 0) | of block (1, 0, 0) | No barrier orders two blocks
__global__ void barrierBetweenBlocks(int *in, int *out) {
  if (blockIdx.x == 0) out[threadIdx.x] = 1; // here
  __syncthreads();
  if (blockIdx.x == 1) in[threadIdx.x] = out[threadIdx.x]; // here
}

// RACE: thread (0, 0, 0) of block (0, 0, 0) reads
__global__ void writeAfterEveryBlockHasRead(int *in, int *out) {
  out[blockIdx.x * 128 + threadIdx.x] = in[0]; // here
  __syncthreads();
  if (blockIdx.x == 1 && threadIdx.x == 127) in[0] = 5; // here
}

// RACE: writes
__global__ void storeDifferentValues(int *in, int *out) {
  out[0] = threadIdx.x / 100; // here
}

// correct
__global__ void storeOneValue(int *in, int *out) {
  if (in[threadIdx.x] > 3) out[0] = 1;
}

// correct
__global__ void neighbouringBytes(int *in, int *out) {
  int i = blockIdx.x * 128 + threadIdx.x;
  if (i == 0) out[64] = 1;
  ((char *) out)[i] = i;
}

// RACE: byte 3
__global__ void byteWithinAWord(int *in, int *out) {
  if (blockIdx.x == 0 && threadIdx.x == 0) out[0] = 1; // here
  if (blockIdx.x == 0 && threadIdx.x == 1) in[0] = ((char *) out)[3]; // here
}

// RACE: writes atomically
__global__ void readWhileOthersAdd(int *in, int *out) {
  atomicAdd(out, 1); // here
  if (blockIdx.x == 1 && threadIdx.x == 127) in[0] = out[0]; // here
}

// correct
__global__ void swapLoop(int *in, int *out) {
  unsigned long long *address = (unsigned long long *) out, old = *address, assumed;
  do {
    assumed = old;
    old = atomicCAS(address, assumed, __double_as_longlong(1.5 + __longlong_as_double(assumed)));
  } while (assumed != old);
}

// correct
__global__ void lock(int *in, int *out) {
  while (atomicCAS(out, 0, 1) != 0) {}
  __threadfence();
  out[1]++;
  __threadfence();
  atomicExch(out, 0);
}

// RACE: thread (1, 0, 0)
__global__ void lockWithoutAcquire(int *in, int *out) {
  while (atomicCAS(out, 0, 1) != 0) {}
  out[1]++; // here
  __threadfence();
  atomicExch(out, 0);
}

// RACE: thread (1, 0, 0)
__global__ void lockWithoutRelease(int *in, int *out) {
  while (atomicCAS(out, 0, 1) != 0) {}
  __threadfence();
  out[1]++; // here
  atomicExch(out, 0);
}

// RACE: of block (1, 0, 0)
__global__ void lockWithBlockFences(int *in, int *out) {
  while (atomicCAS(out, 0, 1) != 0) {}
  __threadfence_block();
  out[1]++; // here
  __threadfence_block();
  atomicExch(out, 0);
}

// RACE: thread (1, 0, 0)
__global__ void twoLocks(int *in, int *out) {
  int *own = out + 2 + threadIdx.x % 2;
  while (atomicCAS(own, 0, 1) != 0) {}
  __threadfence();
  out[1]++; // here
  __threadfence();
  atomicExch(own, 0);
}

// correct
__global__ void lastBlockGathers(int *in, int *out) {
  __shared__ bool last;
  in[blockIdx.x * 128 + threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicAdd(out, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (last) out[1 + threadIdx.x] = in[127 - threadIdx.x];
  if (last && threadIdx.x == 0) out[0] = 0;
}

// RACE: No barrier orders two blocks
__global__ void lastBlockGathersTooMuch(int *in, int *out) {
  __shared__ bool last;
  in[blockIdx.x * 128 + threadIdx.x] = 1; // here
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicAdd(out, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (last) out[1 + threadIdx.x] = in[127 - threadIdx.x]; // here
}

// correct
__global__ void waitForALaterBlock(int *in, int *out) {
  volatile int *flag = out;
  if (blockIdx.x == 1 && threadIdx.x == 5) {
    in[0] = 7;
    __threadfence();
    *flag = 1;
  } else if (blockIdx.x == 0 && threadIdx.x == 0) {
    while (*flag == 0) {}
    __threadfence();
    out[1] = in[0];
  }
}

// RACE: of block (0, 0, 0) reads
__global__ void waitWithoutAtomics(int *in, int *out) {
  if (blockIdx.x == 1 && threadIdx.x == 0) out[0] = 1; // here
  while (blockIdx.x == 0 && threadIdx.x == 0 && out[0] == 0) {} // here
}

// correct
__global__ void acquireAndRelease(int *in, int *out) {
  while (__atomic_exchange_n(out, 1, __ATOMIC_ACQUIRE) != 0) {}
  out[1]++;
  __atomic_store_n(out, 0, __ATOMIC_RELEASE);
}

// RACE: the shared array lanes
__global__ void warpBarrierBetweenWarps(int *in, int *out) {
  __shared__ int lanes[128];
  lanes[threadIdx.x] = 1; // here
  __syncwarp();
  out[blockIdx.x * 128 + threadIdx.x] = lanes[threadIdx.x ^ 32]; // here
}

// correct
__global__ void voteBetweenFences(int *in, int *out) {
  __shared__ int lanes[128];
  lanes[threadIdx.x] = 1;
  __threadfence_block();
  __ballot_sync(~0u, true);
  __threadfence_block();
  out[blockIdx.x * 128 + threadIdx.x] = lanes[threadIdx.x ^ 16];
}

// RACE: the shared array lanes
__global__ void shuffleShowsNoWrites(int *in, int *out) {
  __shared__ int lanes[128];
  lanes[threadIdx.x] = 1; // here
  int other = __shfl_xor_sync(~0u, threadIdx.x, 1);
  out[blockIdx.x * 128 + threadIdx.x] = lanes[other]; // here
}

// correct
__global__ void shuffleEndsReads(int *in, int *out) {
  __shared__ int lanes[128];
  lanes[threadIdx.x] = threadIdx.x;
  __syncthreads();
  lanes[threadIdx.x ^ 2] = __shfl_xor_sync(~0u, lanes[threadIdx.x], 1);
}

// RACE: the shared array lanes
__global__ void readsAfterAShuffle(int *in, int *out) {
  __shared__ int lanes[129];
  lanes[threadIdx.x + 1] = 1;
  __syncthreads();
  int value = __shfl_xor_sync(~0u, 1, 1);
  value += threadIdx.x % 32 < 31 ? lanes[threadIdx.x + 1] : 0; // here
  lanes[threadIdx.x] = value; // here
  out[blockIdx.x * 128 + threadIdx.x] = __shfl_xor_sync(~0u, value, 1);
}

// correct
__global__ void volatileWarpReduction(int *in, int *out) {
  __shared__ int sums[128];
  int t = threadIdx.x;
  sums[t] = in[t];
  out[blockIdx.x * 128 + t] = __syncthreads_count(t < 3);
  volatile int *lanes = sums;
  for (int step = 32; t < 32 && step > 0; step /= 2) lanes[t] += lanes[t + step];
}
