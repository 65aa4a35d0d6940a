#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__constant__ int table[4] = {2, 3, 5, 7};
__device__ int counter = 40;

struct Affine { char tag; double scale; int offset; };

extern "C" __global__ void memory(Affine f, const float4 *x, double *out, __half *halves) {
  extern __shared__ float reversed[];
  uint3 thread = threadIdx;
  float4 v = x[thread.x];
  reversed[blockDim.x - 1 - thread.x] = v.x + v.w;
  __syncthreads();
  assert(f.tag == 1);
  out[thread.x] = reversed[thread.x] * f.scale + f.offset + table[thread.x % 4] + counter;
  halves[thread.x] = __hfma(__float2half(v.y), half(2), half(0.5f)) + half(1);
}

__global__ void atomics(int *i, unsigned *u, unsigned long long *wide, double *real) {
  int t = threadIdx.x;
  atomicAdd(i, 2);
  atomicSub(i + 1, 1);
  atomicMin(i + 2, -t);
  atomicMax(i + 3, t);
  atomicOr(i + 4, 1 << t % 8);
  atomicXor(i + 5, t == 3);
  if (atomicCAS(i + 6, 0, 9) == 0) atomicAdd_block(i + 7, 1);
  atomicAnd(i + 8, 0);
  atomicExch(i + 9, 4);
  atomicInc(u, 9);
  atomicDec(u + 1, 9);
  atomicMax(u + 2, t == 5 ? 0x80000000u : 1);
  __threadfence();
  atomicAdd(wide, 1ull << 32);
  atomicAdd_system(real, 0.5);
}

__global__ void lanes(long *out) {
  int t = threadIdx.x;
  long *mine = out + 10 * t;
  mine[0] = warpSize;
  mine[1] = __shfl_sync(0xffffffff, t, 3, 16);
  mine[2] = __shfl_up_sync(0xffffffff, t, 2);
  mine[3] = __shfl_down_sync(0xffffffff, t + 0.5, 1, 8) * 2;
  mine[4] = __shfl_xor_sync(0xffffffff, (long long)t << 40, 1);
  mine[5] = __popcll(__ballot_sync(0xffffffff, t % 4 == 0));
  __syncwarp();
  mine[6] = __any_sync(0xffffffff, t == 1) + 2 * __all_sync(0xffffffff, t < 64);
  mine[7] = __syncthreads_count(t % 3 == 0);
  mine[8] = __syncthreads_or(t == 7) + 2 * __syncthreads_and(t != 7);
  mine[9] = __shfl_down(t, 4);
}

template <class T> __device__ void functions(T x, T *out) {
  T whole, sine, cosine;
  int exponent;
  sincos(x, &sine, &cosine);
  T fraction = frexp(x * 8, &exponent), rest = modf(x * 8, &whole);
  T all[] = {sine, cosine, tan(x), asin(x), atan2(x, 2), tanh(x), exp(x), log(x), log10(x), pow(x, 3), sqrt(x),
             rsqrt(x), cbrt(x), expm1(x), log1p(x), hypot(x, x), fmod(x * 8, T(4)), round(x * 2 + 1), fma(x, x, x),
             ldexp(x, 3), fraction, T(exponent), rest, whole, min(x, 1), max(x, T(NAN)), abs(-x), erf(x)};
  for (T value : all) *out++ = value;
}

__global__ void math(float x, float *single, double *twice, float *fast, int *bits) {
  functions(x, single);
  functions<double>(x, twice);
  float approximate[] = {__expf(x), __logf(x), __sinf(x), __cosf(x), __powf(x, 2), __fdividef(x, 2), __saturatef(2 * x)};
  memcpy(fast, approximate, sizeof approximate);
  int n = x * 16;
  int all[] = {__popc(n), __clz(n), __ffs(n), int(__brev(n)), __mulhi(n << 20, -1 << 20), __float2int_rn(x * 2 + 1),
               __float2int_rz(x * 1e30f), __float_as_int(x), int(__byte_perm(n, 7, 0x0404))};
  memcpy(bits, all, sizeof all);
}

__global__ void greet(int n) { printf("thread %d of %d: %.1f %s\n", threadIdx.x, n, 1.5f, "ok"); }

struct Shape { __device__ virtual int sides() const = 0; };
struct Square final : Shape { __device__ int sides() const override { return 4; } };

__global__ void extras(int *out) {
  auto block = cooperative_groups::this_thread_block();
  auto tile = cooperative_groups::tiled_partition<8>(block);
  int t = block.thread_rank(), *mine = out + 6 * t;
  mine[0] = tile.shfl(t, 1) + 100 * tile.meta_group_rank();
  mine[1] = tile.ballot(t % 2);
  block.sync();
  mine[2] = __match_any_sync(0xffffffff, t / 4);
  mine[3] = __reduce_add_sync(0xffffffff, t);
  mine[4] = __bfloat162float(__float2bfloat16(256) + nv_bfloat16(t));
  Shape *shape = new Square;
  mine[5] = shape->sides();
  delete static_cast<Square *>(shape);
}
