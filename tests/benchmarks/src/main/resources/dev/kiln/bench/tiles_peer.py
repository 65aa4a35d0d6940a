"""Triton's and PyTorch's side of the tiles' benchmark.

Each line of input is a piece of work, its sizes, and how often to run it. The answer is the milliseconds of one run.
"""

import functools
import sys

import torch
import triton
import triton.language as tl
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

CHOICES = [(128, 256, 64, 3, 8), (128, 256, 64, 4, 8), (256, 128, 64, 4, 8), (128, 128, 64, 4, 4), (128, 128, 64, 3, 8)]


@triton.autotune(
    [triton.Config({"M": m, "N": n, "K": k}, num_stages=s, num_warps=w) for m, n, k, s, w in CHOICES], key=["n"]
)
@triton.jit
def multiply(a, b, c, n, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    """Takes squares whose side the tiles divide, so it needs no masks. Blocks go down eight tiles at a time."""
    block = tl.program_id(0)
    across = n // N
    rows = (block // (8 * across) * 8 + block % 8) * M + tl.arange(0, M)
    columns = block % (8 * across) // 8 * N + tl.arange(0, N)
    left = a + rows[:, None] * n + tl.arange(0, K)[None, :]
    right = b + tl.arange(0, K)[:, None] * n + columns[None, :]
    sums = tl.zeros((M, N), tl.float32)
    for _ in range(n // K):
        sums = tl.dot(tl.load(left), tl.load(right), sums)
        left += K
        right += K * n
    tl.store(c + rows[:, None] * n + columns[None, :], sums.to(tl.bfloat16))


def gaussians(*shape):
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16)


@functools.cache
def work(name, *sizes):
    if name == "triton":
        (n,) = sizes
        a, b, c = gaussians(n, n), gaussians(n, n), gaussians(n, n)

        def run():
            multiply[lambda tile: (n // tile["M"] * (n // tile["N"]),)](a, b, c, n)

        run()
        torch.testing.assert_close(c, a @ b, rtol=0.02, atol=0.5)
        return run
    if name in ("separate", "linear"):
        m, n, k = sizes
        a, b, bias = gaussians(m, k), gaussians(k, n) / k**0.5, gaussians(n)
        if name == "linear":
            return lambda: functional.gelu(torch.addmm(bias, a, b), approximate="tanh")
        return lambda: functional.gelu(a @ b + bias, approximate="tanh")
    q, k, v = gaussians(*sizes), gaussians(*sizes), gaussians(*sizes)
    back_end = SDPBackend.FLASH_ATTENTION if name == "flash" else SDPBackend.CUDNN_ATTENTION

    def attend():
        with sdpa_kernel(back_end):
            functional.scaled_dot_product_attention(q, k, v)

    return attend


for line in sys.stdin:
    name, *sizes, repeats = line.split()
    run = work(name, *map(int, sizes))
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    run()
    start.record()
    for _ in range(int(repeats)):
        run()
    end.record()
    end.synchronize()
    print(start.elapsed_time(end) / int(repeats), flush=True)
