"""`Context`, and what its three kinds have in common."""

import os
from abc import ABCMeta
from pathlib import Path
from typing import Any, ClassVar, Literal

import xobjects as xo
from xobjects.context import XContext
from xobjects.context_cpu import kernel_compilation_allowed

from .cache import Cache, default_root
from .compiler import Compiler
from .releases import require_same_parameters

Target = Literal["cpu_serial", "cpu_openmp", "opencl", "cuda"]
Math = Literal["vector", "exact"]

_OFF = ("0", "false", "no", "off")


class _EqualToStock(ABCMeta):
    """xfields asks `type(context) == xo.ContextCpu`, which no plain subclass passes."""

    def __eq__(cls, other: object) -> bool:
        return cls is other or (other in cls.__bases__ and other.__module__.startswith("xobjects."))

    def __hash__(cls) -> int:
        return id(cls)


class Context(XContext, metaclass=_EqualToStock):  # type: ignore[misc]
    """An xobjects context whose kernels offloadcc compiles.

    The object is an `xo.ContextCpu`, an `xo.ContextPyopencl` or an `xo.ContextCupy`, and takes the
    keyword arguments of that class.

    Args:
        target: "cpu_openmp", "cpu_serial", "opencl" or "cuda". Without it, the context stands for
            `xo.ContextCpu()`: "cpu_openmp" with vectors, and no threads unless they are asked for.
        math: "vector" allows fused multiply-add and a vector math library. "exact" gives stock
            Xsuite's bits on a CPU.
        cache_dir: Where built kernels are kept. The default is $OFFLOADCC_CACHE, or else a folder
            in the user's cache.
    """

    _kinds: ClassVar[dict[str, type["Context"]]] = {}

    def __init_subclass__(cls, targets: tuple[Target, ...] = ()) -> None:
        Context._kinds.update(dict.fromkeys(targets, cls))

    def __new__(cls, target: object = None, *arguments: Any, **options: Any) -> "Context":
        if cls is Context:
            # xo.ContextCpu takes its number of threads in this place.
            name = target if isinstance(target, str) and target != "auto" else "cpu_openmp"
            if name not in cls._kinds:
                raise ValueError(f"unknown target {name!r}; use one of {', '.join(cls._kinds)}")
            cls = cls._kinds[name]
        return object.__new__(cls)

    def __init__(
        self,
        target: Target | Literal["auto"] | int | None = None,
        *,
        math: Math = "vector",
        cache_dir: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(target, str) or not isinstance(self, self._kinds.get(target, ())):
            raise ValueError(f"{type(self).__name__} has no target {target!r}")
        if math not in ("vector", "exact"):
            raise ValueError(f"math must be 'vector' or 'exact', not {math!r}")
        require_same_parameters(type(self), "build_kernels")
        self.target: str = target
        self.math = math
        self.cache_dir = None if cache_dir is None else Path(cache_dir).absolute()
        super().__init__(**options)
        # Prebuilt kernels would take the place of ours.
        self.allow_prebuilt_kernels = False
        # xobjects' setting is off by default, since stock Xsuite comes with its kernels. So only
        # the environment can show that a user wants it off. It binds only a CPU without threads.
        is_off = os.environ.get("XSUITE_ALLOW_KERNEL_COMPILATION", "").strip().lower() in _OFF
        self.allow_kernel_compilation = not is_off or getattr(self, "openmp_enabled", True)

    @property
    def _compiler(self) -> Compiler:
        return Compiler(Cache(self.cache_dir or default_root()), self.math, self._require_leave)

    def _require_leave(self) -> None:
        advice = ", and the cache lacks this kernel; see `python -m offloadcc prebuild`"
        if isinstance(self, xo.ContextCpu) and xo.settings.cffi_forbid_compile:
            raise RuntimeError(
                "CFFI compilation is forbidden by xobjects.settings.cffi_forbid_compile or "
                f"XSUITE_CFFI_FORBID_COMPILE{advice}"
            )
        if not kernel_compilation_allowed(self):
            raise RuntimeError(
                "compilation is forbidden by the context's allow_kernel_compilation or "
                f"XSUITE_ALLOW_KERNEL_COMPILATION{advice}"
            )

    def _traits(self) -> list[str]:
        return [self.target, f"{self.math} math"]

    def __repr__(self) -> str:
        return f"<offloadcc.Context {', '.join(self._traits())}>"
