"""Triton's time from a new kernel to its result.

"each" times 30 small kernels after one. "first" times a matrix product, and "second" does so after one small kernel.
"""

import math
import sys
import time

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def gelu(x, y, n, BIAS: tl.constexpr):
    i = tl.program_id(0) * 256 + tl.arange(0, 256)
    v = tl.load(x + i, mask=i < n)
    tl.store(y + i, v * libdevice.exp(libdevice.tanh(v)) + BIAS, mask=i < n)


@triton.jit
def multiply(a, b, c, n, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    rows = tl.program_id(1) * M + tl.arange(0, M)
    columns = tl.program_id(0) * N + tl.arange(0, N)
    left = a + rows[:, None] * n + tl.arange(0, K)[None, :]
    right = b + tl.arange(0, K)[:, None] * n + columns[None, :]
    sums = tl.zeros((M, N), tl.float32)
    for _ in range(n // K):
        sums = tl.dot(tl.load(left), tl.load(right), sums)
        left += K
        right += K * n
    tl.store(c + rows[:, None] * n + columns[None, :], sums.to(tl.bfloat16))


x = torch.ones(1024, device="cuda")
y = torch.zeros(1024, device="cuda")


def small(bias):
    gelu[(4,)](x, y, 1024, bias)
    assert abs(y.cpu()[0] - bias - math.exp(math.tanh(1))) < 0.01


mode = sys.argv[1]
if mode != "first":
    small(0)
if mode == "each":
    for bias in range(1, 31):
        start = time.perf_counter()
        small(bias)
        print("time", time.perf_counter() - start)
else:
    n = 4096
    a, b, c = (torch.ones(n, n, device="cuda", dtype=torch.bfloat16) for _ in range(3))
    torch.cuda.synchronize()
    start = time.perf_counter()
    multiply[(n // 256, n // 128)](a, b, c, n, 128, 256, 64, num_stages=3, num_warps=8)
    torch.cuda.synchronize()
    print("time", time.perf_counter() - start)
    assert (c == n).all()
