"""Triton's time from a new kernel to its result."""

import math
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


x = torch.ones(1024, device="cuda")
y = torch.zeros(1024, device="cuda")
for bias in range(40):
    start = time.perf_counter()
    gelu[(4,)](x, y, 1024, bias)
    result = y.cpu()[0]
    elapsed = time.perf_counter() - start
    assert abs(result - bias - math.exp(math.tanh(1))) < 0.01
    if bias >= 10:
        print("new", elapsed)
