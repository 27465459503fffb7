"""Each name of the Python package in release 0.1. Takes the folder of that release's files."""

import shutil
import sys
import warnings
from pathlib import Path

import numpy as np
import xobjects as xo

import offloadcc
from offloadcc.cache import Cache, Product

SOURCE = """/*gpukern*/ void twice(int n, double *x) {
  //vectorize_over i n
  x[i] *= 2;
  //end_vectorize
}"""


def kernels():
    arguments = [xo.Arg(xo.Int32, name="n"), xo.Arg(xo.Float64, pointer=True, name="x")]
    return {"twice": xo.Kernel(args=arguments, n_threads="n")}


def check(kernel):
    x = np.array([1.0, 2.0])
    kernel(n=2, x=x)
    assert list(x) == [2, 4]


if __name__ == "__main__":
    warnings.simplefilter("error", offloadcc.SlowKernelWarning)
    context = offloadcc.Context(
        target="cpu_serial", math="exact", cache_dir="cache", omp_num_threads=0
    )
    assert isinstance(context, offloadcc.ContextCpu) and isinstance(context, xo.ContextCpu)
    assert (context.target, context.math) == ("cpu_serial", "exact")
    assert issubclass(offloadcc.ContextPyopencl, xo.ContextPyopencl)
    assert issubclass(offloadcc.ContextCupy, xo.ContextCupy)

    context.add_kernels(sources=[SOURCE], kernels=kernels())
    check(context.kernels.twice)
    assert "twice" in context.kernels["twice"].generated_source
    try:
        context.add_kernels(sources=["\n#error wrong"], kernels=kernels())
        sys.exit("the error was not raised")
    except offloadcc.CompileError as error:
        assert (error.file, error.line) == ("source_0.c", 2)

    released = Path(sys.argv[1])
    check(context.kernels_from_file("kernels-1", kernels(), released)["twice"])
    shutil.copytree(released / "python-cache", "old")
    # Its cache is built again.
    assert Cache(Path("old")).fetch(["key"], lambda _: Product(b"new")).content == b"new"
