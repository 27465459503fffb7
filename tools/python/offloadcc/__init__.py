"""Xsuite contexts whose kernels are compiled by offloadcc.

Use `offloadcc.Context()` wherever Xsuite takes an xobjects context.
"""

from . import releases  # noqa: F401 - first, since it explains why the others might fail
from .context import Context
from .cpu import ContextCpu
from .cuda import ContextCupy
from .errors import CompileError, SlowKernelWarning
from .opencl import ContextPyopencl

__all__ = [
    "CompileError",
    "Context",
    "ContextCpu",
    "ContextCupy",
    "ContextPyopencl",
    "SlowKernelWarning",
]
