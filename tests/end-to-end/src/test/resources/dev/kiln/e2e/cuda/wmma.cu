// One warp multiplies a 16 x K matrix by a K x 16 one, on the tensor cores.
#include <mma.h>

using namespace nvcuda::wmma;

__global__ void multiply(const half *a, const half *b, float *c, int k) {
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0f);
  for (int i = 0; i < k; i += 16) {
    load_matrix_sync(left, a + i, k);
    load_matrix_sync(right, b + i * 16, 16);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c, sum, 16, mem_row_major);
}
