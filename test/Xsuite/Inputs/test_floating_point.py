"""The caller's rounding mode and traps, and correctly rounded division."""

import contextlib
import ctypes
import platform

import numpy as np
import pytest
import xobjects as xo
from contexts import make, on

from kernels import COUNT, build, doubles, mapping, run

LIBM = ctypes.CDLL("libm.so.6")
UPWARD, DIVIDE_BY_ZERO = (0x800, 4) if platform.machine() == "x86_64" else (0x400000, 2)


@contextlib.contextmanager
def upward():
    LIBM.fesetround(UPWARD)
    try:
        yield
    finally:
        LIBM.fesetround(0)


@contextlib.contextmanager
def trapping():
    LIBM.feclearexcept(DIVIDE_BY_ZERO)
    LIBM.feenableexcept(DIVIDE_BY_ZERO)
    try:
        yield
    finally:
        assert LIBM.fedisableexcept(DIVIDE_BY_ZERO) == DIVIDE_BY_ZERO


@on("default", "threads", without=["opencl"])
def test_a_cpu_follows_the_rounding_mode(kind):
    # The second quotient is one that a compiler would fold.
    kernel = build(make(kind), mapping("double one = 1; x[i] = i % 2 ? x[i] / 3 : one / 3;"))
    before, during, after = (np.ones(100_000) for _ in range(3))
    kernel(n=before.size, x=before)
    with upward():
        kernel(n=during.size, x=during)
    kernel(n=after.size, x=after)
    assert set(during) == {np.nextafter(1 / 3, 1)}
    assert set(before) == set(after) == {1 / 3}


@on("default", "threads", "opencl")
def test_a_division_that_is_not_reached_does_not_trap(kind):
    context = make(kind)
    with trapping():
        result = run(context, mapping("if (x[i] != 0) x[i] = 1 / x[i];"), [0, 2] * 64)
    assert result == [0, 0.5] * 64


def test_a_device_refuses_another_rounding_mode():
    context = make("opencl")
    with upward(), pytest.raises(FloatingPointError, match="kernel k: the target opencl"):
        run(context, mapping("x[i] /= 3;"), [1])


def test_a_saved_library_refuses_another_rounding_mode():
    context, descriptions = make("default"), {"k": xo.Kernel([COUNT, doubles("x")])}
    context.build_kernels(descriptions, module_name="saved", sources=[mapping("x[i] /= 3;")])
    kernel = context.kernels_from_file("saved", descriptions)["k"]
    with upward(), pytest.raises(FloatingPointError, match="saved library"):
        kernel(n=1, x=np.ones(1))


def test_opencl_is_asked_for_correctly_rounded_division():
    import pyopencl as cl

    context = make("opencl")
    function = build(context, mapping("x[i] = 1.0f / (float)x[i];")).function.args[0]
    options = function.program.get_build_info(context.device, cl.program_build_info.OPTIONS)
    assert "-cl-fp32-correctly-rounded-divide-sqrt" in options
