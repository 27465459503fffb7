"""The context for the target cuda, through CuPy."""

import os
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
import xobjects as xo
from xobjects import context_cupy

from . import cuda_compilers
from .context import Math
from .device import DeviceContext, DeviceKernel
from .entries import is_pointer


class Kernel(DeviceKernel, context_cupy.KernelCupy):  # type: ignore[misc]
    def shared_bytes(self, values: list[Any]) -> int:
        """An argument of this name overrides the context's default."""
        position = 0
        for argument in self.description.args:
            if argument.name == "shared_mem_size_bytes":
                return int(values[position])
            position += 2 if is_pointer(argument) else 1
        return int(self.shared_mem_size_bytes)


class ContextCupy(DeviceContext, xo.ContextCupy, targets=("cuda",)):  # type: ignore[misc]
    _suffix = ".cu"

    def __init__(
        self,
        target: Literal["cuda"] = "cuda",
        *,
        math: Math = "vector",
        cache_dir: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        if xo.ContextCupy not in xo.context.available:
            raise ImportError("the target cuda needs CuPy, such as the package cupy-cuda12x")
        super().__init__(target, math=math, cache_dir=cache_dir, **options)

    def _new_kernel(self, description: xo.Kernel) -> Kernel:
        shared = self.default_shared_mem_size_bytes
        return Kernel(None, description, self.default_block_size, self, shared)

    def _load(self, source: str, flags: Sequence[str], names: Sequence[str]) -> list[Any]:
        if not names:
            return []
        # xobjects 0.7.0 has no such setting.
        capability = getattr(self, "cuda_compute_capability", None)
        if self.backend == "clang":
            code = cuda_compilers.with_clang(self._find_clang(), source, capability)
        else:
            code = cuda_compilers.with_nvrtc(self._compiler.cache, source, flags, capability)
        module = context_cupy.cupy.cuda.Module()
        module.load(code)
        return [module.get_function(name) for name in names]

    def _launch(self, function: Any, kernel: Any, count: int, values: list[Any]) -> None:
        grid, block = (-(-count // kernel.block_size),), (kernel.block_size,)
        function(grid, block, tuple(values), shared_mem=kernel.shared_bytes(values))

    def _locate(self, array: Any) -> tuple[Any, int]:
        if array is None:
            return 0, 0
        if not isinstance(array, context_cupy.cupy.ndarray):
            raise TypeError(array)
        memory = array.data.mem
        return context_cupy.cupy.cuda.MemoryPointer(memory, 0), array.data.ptr - memory.ptr

    def _address(self, allocation: Any) -> int:
        return int(allocation)

    def _download(self, allocation: Any) -> npt.NDArray[np.uint8]:
        data = np.empty(allocation.mem.size, np.uint8)
        self.synchronize()
        allocation.copy_to_host(data.ctypes.data, data.size)
        return data

    def _upload(self, allocation: Any, data: npt.NDArray[np.uint8]) -> None:
        allocation.copy_from_host(data.ctypes.data, data.size)
