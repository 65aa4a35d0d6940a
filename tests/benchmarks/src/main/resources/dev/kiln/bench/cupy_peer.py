"""CuPy's time from a new RawKernel to its result.

After one kernel, "each" times 30 more one by one. "all" times 20 in all, and "threads" compiles those side by side.
With "once" it is the whole of a short program.
"""

import math
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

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


def compiled(bias):
    kernel = cupy.RawKernel(SOURCE % bias, "gelu")
    kernel.compile()
    return kernel


def compiled_on_thread(bias):
    # A new thread has no context until it calls the runtime.
    cupy.cuda.runtime.setDevice(0)
    return compiled(bias)


def to_result(kernel, bias):
    kernel((4,), (256,), (numpy.int64(1024), x, y))
    assert abs(y.get()[0] - bias - math.exp(math.tanh(1))) < 0.01


to_result(compiled(0), 0)
mode = sys.argv[1]
if mode == "each":
    for bias in range(1, 31):
        start = time.perf_counter()
        to_result(compiled(bias), bias)
        print("time", time.perf_counter() - start)
elif mode != "once":
    start = time.perf_counter()
    biases = range(1, 21)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        kernels = pool.map(compiled_on_thread, biases) if mode == "threads" else map(compiled, biases)
        for kernel, bias in zip(kernels, biases):
            to_result(kernel, bias)
        print("time", time.perf_counter() - start)
