"""CuPy's time to filter, map and sum the ints of a file. The arguments are the file, and the untimed and timed runs."""

import sys
import time

import cupy
import numpy

x = cupy.asarray(numpy.fromfile(sys.argv[1], numpy.int32))
warm_ups, runs = int(sys.argv[2]), int(sys.argv[3])
for run in range(warm_ups + runs):
    start = time.perf_counter()
    total = int((x[x > 0] * numpy.int64(3)).sum())
    if run >= warm_ups:
        print("fused", time.perf_counter() - start)
print("total", total)
