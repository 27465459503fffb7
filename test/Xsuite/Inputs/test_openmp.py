"""Threads beside the OpenMP libraries of other packages, each case in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

USE = """
import ctypes, multiprocessing, sys
import offloadcc
from kernels import mapping, run

library, order = sys.argv[1:]
def use_other():
    other = ctypes.CDLL(library)
    other.GOMP_parallel(ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None), None, 2, 0)
    return other
def use_ours(threads):
    return set(run(offloadcc.Context(threads), mapping("x[i] = omp_get_num_threads();"), [0] * 999))

if order == "after":
    assert use_ours(3) == {3}
other = use_other()
other.omp_set_num_threads(5)
assert use_ours(3) == {3}
assert other.omp_get_max_threads() == 5
if order == "before":
    assert use_ours("auto") == {5}
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply(use_ours, [4]) == {4}
"""


def renamed(name, new_name):
    """Returns a copy of a system library, which the loader takes for another."""
    file = subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
    copy = Path(new_name).absolute()
    copy.write_bytes(Path(file).read_bytes().replace(name.encode(), new_name.encode()))
    return copy


# Intel's library is LLVM's under another name, and two of that kind abort in one process.
@pytest.mark.parametrize("order", ["before", "after"])
@pytest.mark.parametrize(
    "names", [("libomp.so.5", "libiomp5.so"), ("libgomp.so.1", "libgomp-a.so")]
)
def test_beside_another_packages_library(names, order):
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(Path(__file__).parent)])
    command = [sys.executable, "-c", USE, renamed(*names), order]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True, timeout=200)
