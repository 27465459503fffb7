"""Checks that the installed xobjects still has the private parts that this package uses.

pip is given no upper limit, since it would then replace the xobjects that a newer Xsuite needs.
"""

import inspect
import pkgutil
from collections.abc import Iterator

import xobjects as xo

OLDEST_TESTED, NEWEST_TESTED = "0.7.0", "0.8.0"

_NAMES = [
    "context.Source",
    "context.XContext.get_installed_c_source_and_library_paths",
    "context.available",
    "context.classes_from_kernels",
    "context.sort_classes",
    "context_cpu.KernelCpu.to_function_arg",
    "context_cpu.dtype2ctype",
    "context_cpu.kernel_compilation_allowed",
    "context_cpu._preload_shared_libraries",
    "context_cupy.ContextCupy._find_clang",
    "context_cupy.KernelCupy",
    "context_cupy.nvrtc",
    "context_pyopencl.KernelPyopencl",
    "specialize_source.specialize_source",
    "struct.Struct._gen_c_api",
    "struct.Struct._get_offset",
]


def _refusal(change: str) -> ImportError:
    return ImportError(
        f"offloadcc cannot work with xobjects {xo.__version__}: {change}. It is tested with "
        f"xobjects {OLDEST_TESTED} to {NEWEST_TESTED}. Upgrade offloadcc, or install a release of "
        "xsuite that uses one of those."
    )


def _missing() -> Iterator[str]:
    for name in _NAMES:
        try:
            pkgutil.resolve_name(f"xobjects.{name}")
        except (ImportError, AttributeError):
            yield f"xobjects.{name}"
    array = xo.Float64[:]
    yield from (f"Array.{n}" for n in ["_data_offset", "_itemtype"] if not hasattr(array, n))


def require_same_parameters(context: type, method: str) -> None:
    """xobjects calls our method in place of its own, with every argument that it knows."""

    def parameters(package: str) -> list[str]:
        owner = next(c for c in context.__mro__ if c.__module__.startswith(f"{package}."))
        return list(inspect.signature(getattr(owner, method)).parameters)

    if new := [name for name in parameters("xobjects") if name not in parameters("offloadcc")]:
        raise _refusal(f"{method} has the new parameter {', '.join(new)}")


if gone := list(_missing()):
    raise _refusal(f"it lacks {', '.join(gone)}")
