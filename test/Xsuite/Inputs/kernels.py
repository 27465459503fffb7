"""Builds plain xobjects kernels from short descriptions."""

import numpy as np
import xobjects as xo

COUNT = xo.Arg(xo.Int32, name="n")


def doubles(name):
    return xo.Arg(xo.Float64, pointer=True, name=name)


def build(context, source, *arguments, ret=None, **options):
    """Returns the kernel `k`. By default it takes a count `n` and an array `x`."""
    arguments = list(arguments or [COUNT, doubles("x")])
    threads = "n" if COUNT in arguments else 1
    description = xo.Kernel(args=arguments, n_threads=threads, ret=ret)
    sources = ['#include "xobjects/headers/common.h"', source]
    context.add_kernels(sources=sources, kernels={"k": description}, **options)
    return context.kernels["k"]


def run(context, source, values, **options):
    """Runs `k` on these values, and returns what they become."""
    x = context.nparray_to_context_array(np.array(values, dtype=float))
    build(context, source, **options)(n=len(values), x=x)
    return list(context.nparray_from_context_array(x))


def mapping(statement, before=""):
    """Returns the source of a kernel `k` that runs a statement for each `x[i]`."""
    return f"""{before}
GPUKERN void k(int n, GPUGLMEM double *x) {{
  VECTORIZE_OVER(i, n);
    {statement}
  END_VECTORIZE;
}}"""
