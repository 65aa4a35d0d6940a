// Each block replaces its 4 * THREADS numbers by their running sums.
#include <cub/block/block_scan.cuh>

template <class T, int THREADS> __global__ void scan(T *data) {
  using Scan = cub::BlockScan<T, THREADS>;
  __shared__ typename Scan::TempStorage storage;
  T *mine = data + 4 * (blockIdx.x * THREADS + threadIdx.x);
  T items[4] = {mine[0], mine[1], mine[2], mine[3]};
  Scan(storage).InclusiveSum(items, items);
  for (int i = 0; i < 4; i++) mine[i] = items[i];
}

void launch(int *data) { scan<int, 128><<<1, 128>>>(data); }
