"""CuPy's time from a new RawKernel to its result. With "once", the whole of a short program."""

import math
import sys
import time

import cupy
import numpy

SOURCE = """
extern "C" __global__ void gelu(long long n, const float *x, float *y) {
    long long i = (long long) blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = x[i] * expf(tanhf(x[i])) + %d.0f;
}
"""

# Made on the host, so that CuPy compiles no kernel of its own.
x = cupy.asarray(numpy.ones(1024, numpy.float32))
y = cupy.asarray(numpy.zeros(1024, numpy.float32))
for bias in range(1 if "once" in sys.argv else 40):
    start = time.perf_counter()
    cupy.RawKernel(SOURCE % bias, "gelu")((4,), (256,), (numpy.int64(1024), x, y))
    result = y.get()[0]
    elapsed = time.perf_counter() - start
    assert abs(result - bias - math.exp(math.tanh(1))) < 0.01
    if bias >= 10:
        print("new", elapsed)
