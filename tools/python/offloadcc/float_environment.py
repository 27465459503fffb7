"""The calling thread's rounding mode and floating-point traps."""

import contextlib
import ctypes
from collections.abc import Iterator

_libm = ctypes.PyDLL("libm.so.6")
# In glibc, on x86-64 and on AArch64.
_TO_NEAREST = 0
_FENV_BYTES = 32
_TINY = 2.0**-60
_enabled_traps = _libm.fegetexcept


def rounds_to_nearest() -> bool:
    """Each launch asks, and this is quicker than a call into C."""
    return 1.0 + _TINY == 1.0 - _TINY


def is_default() -> bool:
    return rounds_to_nearest() and not _enabled_traps()


@contextlib.contextmanager
def default_environment() -> Iterator[None]:
    """For calls of a driver: its code expects the default, and its threads inherit ours."""
    saved = ctypes.create_string_buffer(_FENV_BYTES)
    _libm.feholdexcept(saved)
    _libm.fesetround(_TO_NEAREST)
    try:
        yield
    finally:
        _libm.fesetenv(saved)
