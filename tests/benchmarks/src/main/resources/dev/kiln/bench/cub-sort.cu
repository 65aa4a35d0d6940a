// The one call that a program needs from CUB to sort ints.
#include <cub/device/device_radix_sort.cuh>

cudaError_t sort(void *scratch, size_t bytes, const int *in, int *out, int n) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n);
}
