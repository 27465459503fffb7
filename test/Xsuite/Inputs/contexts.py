"""The contexts under test, and stock Xsuite's as the reference."""

import functools
import re

import pytest
import xobjects as xo

import offloadcc
from xsuite_ring import TOLERANCE, require_agreement

SETTINGS = {
    "default": {},
    "exact": {"math": "exact"},
    "serial": {"target": "cpu_serial", "math": "exact"},
    "threads": {"target": "cpu_openmp", "omp_num_threads": 2},
    "exact_threads": {"target": "cpu_openmp", "omp_num_threads": 3, "math": "exact"},
    "opencl": {"target": "opencl"},
}


def make(kind):
    return offloadcc.Context(**SETTINGS[kind])


def on(*kinds, without=()):
    """Runs a test on these kinds of context, and with --exhaustive on all."""
    marks = {kind: [] if kind in kinds else [pytest.mark.exhaustive] for kind in SETTINGS}
    chosen = [pytest.param(kind, marks=marks[kind]) for kind in SETTINGS if kind not in without]
    return pytest.mark.parametrize("kind", chosen)


class Stock(xo.ContextCpu):
    """Stock Xsuite's serial context, less the minutes that it spends on code that is never called.

    That is cffi's wrappers for thousands of accessors, and the kernels of a line's elements.
    """

    def __init__(self):
        super().__init__()
        self.allow_prebuilt_kernels = False

    def build_kernels(self, kernel_descriptions, **options):
        if "track_line" in kernel_descriptions:
            kernel_descriptions = {"track_line": kernel_descriptions["track_line"]}
            options["extra_compile_args"] = ("-flto", "-fvisibility=hidden")
        return super().build_kernels(kernel_descriptions, **options)

    def compile_kernel(self, module_name, kernel_descriptions, cdefs, *arguments, **options):
        types = "\n".join(re.findall(r"^\s*typedef [^;{]*;", cdefs, re.MULTILINE))
        return super().compile_kernel(
            module_name, kernel_descriptions, types, *arguments, **options
        )


stock_context = functools.cache(Stock)


@functools.cache
def with_stock(scenario):
    return scenario(stock_context())


def compare(scenario, kind, tolerance=TOLERANCE, **changes):
    """Runs a function from a context to named arrays. Exact math must give stock's bits."""
    exact = SETTINGS[kind].get("math") == "exact"
    require_agreement(
        scenario(make(kind), **changes), with_stock(scenario), 0 if exact else tolerance
    )


def fetch(context, array):
    return context.nparray_from_context_array(array)
