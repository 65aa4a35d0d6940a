// CUB's algorithms on ints, as a library. Each uses the caller's stream and scratch memory, and returns a cudaError_t.
#include <cub/cub.cuh>

struct IsEven {
    __device__ bool operator()(int value) const { return (value & 1) == 0; }
};

#define PEER(name) \
    extern "C" int name(void *scratch, size_t bytes, int n, const int *in, int *out, int *in2, int *out2, cudaStream_t stream)

PEER(reduce) { return cub::DeviceReduce::Sum(scratch, bytes, in, out, n, stream); }

PEER(scan) { return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n, stream); }

PEER(filter) { return cub::DeviceSelect::If(scratch, bytes, in, out, out2, n, IsEven(), stream); }

PEER(sort) { return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n, 0, 32, stream); }

PEER(sortByKey) { return cub::DeviceRadixSort::SortPairs(scratch, bytes, in, out, in2, out2, n, 0, 32, stream); }
