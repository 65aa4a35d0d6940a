// The kernels of the examples and of HandWrittenKernels in CUDA C++, step for step. An array's length follows its pointer.

constexpr int BLOCK = 256;
constexpr int WARP = 32;

__device__ inline int globalId() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int globalSize() { return gridDim.x * blockDim.x; }

extern "C" __global__ void saxpy(float a, const float* x, int, float* y, int length) {
    int i = globalId();
    if (i < length) y[i] += a * x[i];
}

extern "C" __global__ void __launch_bounds__(BLOCK) sum(const float* values, int length, float* total, int) {
    __shared__ float sums[BLOCK];
    float sum = 0;
#pragma unroll 4
    for (int i = globalId(); i < length; i += globalSize()) sum += values[i];
    for (int delta = WARP / 2; delta > 0; delta /= 2) sum += __shfl_down_sync(~0u, sum, delta);
    if (threadIdx.x % WARP == 0) sums[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < BLOCK / WARP; warp++) sum += sums[warp];
        atomicAdd(total, sum);
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK) scanBlocks(int* values, int length, int* totals, int) {
    __shared__ int sums[BLOCK];
    int i = globalId();
    int t = threadIdx.x;
    int sum = i < length ? values[i] : 0;
    for (int distance = 1; distance < BLOCK; distance *= 2) {
        sums[t] = sum;
        __syncthreads();
        if (t >= distance) sum += sums[t - distance];
        __syncthreads();
    }
    if (i < length) values[i] = sum;
    if (t == BLOCK - 1) totals[blockIdx.x] = sum;
}

extern "C" __global__ void __launch_bounds__(BLOCK) addTotals(int* values, int length, const int* totals, int) {
    int i = globalId();
    if (blockIdx.x > 0 && i < length) values[i] += totals[blockIdx.x - 1];
}

extern "C" __global__ void __launch_bounds__(256) count(const unsigned char* data, int length, int* counts, int) {
    __shared__ int bins[256];
    int t = threadIdx.x;
    bins[t] = 0;
    __syncthreads();
    for (int i = globalId(); i < length; i += globalSize()) atomicAdd(&bins[data[i]], 1);
    __syncthreads();
    atomicAdd(&counts[t], bins[t]);
}

extern "C" __global__ void __launch_bounds__(256) multiply(int n, const float* a, int, const float* b, int, float* c, int) {
    constexpr int TILE = 16;
    __shared__ float tileA[TILE * TILE];
    __shared__ float tileB[TILE * TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int column = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        float fromA = row < n && start + x < n ? a[row * n + start + x] : 0;
        float fromB = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        tileA[y * TILE + x] = fromA;
        tileB[y * TILE + x] = fromB;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum = fmaf(tileA[y * TILE + k], tileB[k * TILE + x], sum);
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

extern "C" __global__ void __launch_bounds__(BLOCK) accelerate(const float* bodies, int length, float* accelerations, int) {
    __shared__ float tile[4 * BLOCK];
    int count = length / 4;
    int i = globalId();
    const float* self = bodies + 4 * min(i, count - 1);
    float3 position = {self[0], self[1], self[2]};
    float3 sum = {0, 0, 0};
    for (int start = 0; start < length; start += 4 * BLOCK) {
        for (int part = 0; part < 4; part++) {
            int k = part * BLOCK + threadIdx.x;
            tile[k] = start + k < length ? bodies[start + k] : 0;
        }
        __syncthreads();
        for (int other = 0; other < BLOCK; other++) {
            float x = tile[4 * other] - position.x;
            float y = tile[4 * other + 1] - position.y;
            float z = tile[4 * other + 2] - position.z;
            float inverse = 1.0f / sqrtf(fmaf(x, x, fmaf(y, y, fmaf(z, z, 0.01f))));
            float scale = tile[4 * other + 3] * inverse * inverse * inverse;
            sum = {fmaf(x, scale, sum.x), fmaf(y, scale, sum.y), fmaf(z, scale, sum.z)};
        }
        __syncthreads();
    }
    if (i < count) {
        accelerations[3 * i] = sum.x;
        accelerations[3 * i + 1] = sum.y;
        accelerations[3 * i + 2] = sum.z;
    }
}

// Philox4x32-10 and the Box-Muller method, with CUDA's own logf and cospif.
__device__ inline float gaussian(unsigned long long seed, unsigned long long counter) {
    unsigned a = counter, b = counter >> 32, c = 0, d = 0;
    for (unsigned round = 0; round < 10; round++) {
        unsigned long long first = a * 0xd2511f53ull, second = c * 0xcd9e8d57ull;
        a = unsigned(second >> 32) ^ b ^ (unsigned(seed) + round * 0x9e3779b9u);
        b = second;
        c = unsigned(first >> 32) ^ d ^ (unsigned(seed >> 32) + round * 0xbb67ae85u);
        d = first;
    }
    return sqrtf(-2.0f * logf(float(a >> 1 | 1) * 0x1p-31f)) * cospif(float(b >> 8) * 0x1p-23f);
}

extern "C" __global__ void simulate(float spot, float strike, float rate, float volatility, float years,
                                    long long seed, int paths, float* sums, int length) {
    int i = globalId();
    if (i < length) {
        float drift = (rate - 0.5f * volatility * volatility) * years;
        float sum = 0;
        for (int path = 0; path < paths; path++) {
            float shock = gaussian(seed, (long long) i * paths + path);
            float gain = spot * expf(drift + volatility * sqrtf(years) * shock) - strike;
            sum += gain > 0 ? gain : 0;
        }
        sums[i] = sum;
    }
}

extern "C" __global__ void blur(int width, int height, const int* source, int, int* blurred, int) {
    constexpr int WEIGHTS[] = {1, 4, 6, 4, 1};
    int x = globalId();
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int red = 0, green = 0, blue = 0;
    for (int dy = 0; dy < 5; dy++) {
        int row = min(max(y + dy - 2, 0), height - 1) * width;
        for (int dx = 0; dx < 5; dx++) {
            int pixel = source[row + min(max(x + dx - 2, 0), width - 1)];
            int weight = WEIGHTS[dy] * WEIGHTS[dx];
            red += weight * (pixel >> 16 & 0xff);
            green += weight * (pixel >> 8 & 0xff);
            blue += weight * (pixel & 0xff);
        }
    }
    blurred[y * width + x] = red / 256 << 16 | green / 256 << 8 | blue / 256;
}
