"""The context for the target opencl, through PyOpenCL."""

import importlib.util
import os
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
import xobjects as xo
from xobjects.context_pyopencl import KernelPyopencl, cl, cla

from . import float_environment
from .context import Math
from .device import DeviceContext, DeviceKernel
from .errors import CompileError
from .source import takes_each_particle

# One size for every number of particles. Otherwise a prime number gets groups of one, and PoCL
# compiles the kernel again for each size.
_GROUP = 64
_INEXACT_DIVISION = "-DOFFLOADCC_INEXACT_DIVISION"


class Kernel(DeviceKernel, KernelPyopencl):  # type: ignore[misc]
    pass


class HostFFT:
    """A plan that computes on the host. The stock plan needs gpyfft, which few have."""

    def __init__(self, axes: Sequence[int]) -> None:
        self.axes = axes

    def transform(self, data: Any) -> None:
        self._store(data, np.fft.fftn(data.get(), axes=self.axes))

    def itransform(self, data: Any) -> None:
        self._store(data, np.fft.ifftn(data.get(), axes=self.axes))

    @staticmethod
    def _store(data: Any, result: npt.NDArray[Any]) -> None:
        data.set(np.asarray(result, data.dtype, order="C" if data.flags.c_contiguous else "F"))


class ContextPyopencl(DeviceContext, xo.ContextPyopencl, targets=("opencl",)):  # type: ignore[misc]
    _suffix = ".cl"

    def __init__(
        self,
        target: Literal["opencl"] = "opencl",
        *,
        math: Math = "vector",
        cache_dir: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        if xo.ContextPyopencl not in xo.context.available:
            raise ImportError("the target opencl needs PyOpenCL: pip install pyopencl mako")
        with float_environment.default_environment():
            super().__init__(target, math=math, cache_dir=cache_dir, **options)

    def plan_FFT(self, data: Any, axes: Sequence[int], wait_on_call: bool = True) -> Any:  # noqa: N802
        if importlib.util.find_spec("gpyfft"):
            return super().plan_FFT(data, axes, wait_on_call)
        return HostFFT(axes)

    def _new_kernel(self, description: xo.Kernel) -> Kernel:
        return Kernel(function=None, description=description, context=self)

    def _load(self, source: str, flags: Sequence[str], names: Sequence[str]) -> list[Any]:
        if not names:
            return []
        # With the macro, the source corrects the division of a device that cannot round it.
        rounds = self.device.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT
        division = "-cl-fp32-correctly-rounded-divide-sqrt" if rounds else _INEXACT_DIVISION
        options = ["-cl-std=CL1.2", "-w", division, *flags]
        try:
            program = cl.Program(self.context, source).build(options=options)
        except cl.Error as error:
            raise CompileError(f"the OpenCL driver refused the generated source: {error}") from None
        return [cl.Kernel(program, name) for name in names]

    def _may_lack_room(self, source: str) -> bool:
        # A number in a table takes more characters than bytes.
        return bool(len(source) > self.device.max_constant_buffer_size and "__constant " in source)

    def _launch(self, function: Any, kernel: Any, count: int, values: list[Any]) -> Any:
        group = None
        if takes_each_particle(kernel.description):
            query = cl.kernel_work_group_info.WORK_GROUP_SIZE
            size = min(_GROUP, function.get_work_group_info(query, self.device))
            count, group = -(-count // size) * size, (size,)
        event = function(self.queue, (count,), group, *values)
        if kernel.wait_on_call:
            event.wait()
        return event

    def _locate(self, array: Any) -> tuple[Any, int]:
        if array is None or isinstance(array, cl.Buffer):
            return array, 0
        if not isinstance(array, cla.Array):
            raise TypeError(array)
        return array.base_data, array.offset

    def _address(self, allocation: Any) -> int:
        return 0 if allocation is None else int(allocation.int_ptr)

    def _download(self, allocation: Any) -> npt.NDArray[np.uint8]:
        data = np.empty(allocation.size, np.uint8)
        cl.enqueue_copy(self.queue, data, allocation)
        return data

    def _upload(self, allocation: Any, data: npt.NDArray[np.uint8]) -> None:
        cl.enqueue_copy(self.queue, allocation, data)
