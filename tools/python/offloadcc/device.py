"""What the OpenCL and CUDA contexts share: building kernels, and passing arguments to them."""

import functools
import re
import warnings
from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xobjects as xo

from . import float_environment
from .device_memory import DeviceMemory
from .driven import DrivenLibrary
from .entries import entry_name, has_result, is_pointer, only_in_context
from .errors import CompileError, SlowKernelWarning
from .source import Descriptions, Program, is_tracker, write_source

# The driver decides whether it has room for the tables.
_ALL_TABLES = f"--offload-constant-limit={2**40}"

# Takes the number of threads, and the values of the entry's arguments.
Launch = Callable[[int, list[Any]], Any]


class DeviceContext(DeviceMemory):
    _suffix: str

    @abstractmethod
    def _load(self, source: str, flags: Sequence[str], names: Sequence[str]) -> list[Any]:
        """Has the driver compile emitted source, and returns the functions of these names."""

    @abstractmethod
    def _launch(self, function: Any, kernel: Any, count: int, values: list[Any]) -> Any: ...

    @abstractmethod
    def _new_kernel(self, description: xo.Kernel) -> "DeviceKernel": ...

    def build_kernels(
        self,
        sources: Sequence[Any] | None = None,
        kernel_descriptions: Descriptions | None = None,
        specialize: bool = True,
        apply_to_source: Sequence[Callable[[str], str]] = (),
        save_source_as: str | Path | None = None,
        extra_compile_args: Sequence[str] = (),
        extra_cdef: str | None = None,
        extra_classes: Sequence[Any] = (),
        extra_headers: Sequence[Any] = (),
        compile: bool | str = True,
    ) -> dict[str, "DeviceKernel"]:
        descriptions = kernel_descriptions or {}
        program = Program(
            descriptions,
            sources=sources,
            extra_classes=extra_classes,
            extra_headers=extra_headers,
            apply_to_source=apply_to_source,
            specialize=specialize,
            include_folders=self.get_installed_c_source_and_library_paths()[0],
            flags=[flag for flag in extra_compile_args if not _is_for_driver(flag)],
        )
        if save_source_as is not None:
            write_source(Path(save_source_as), program.specialised(self.target))
        kernels = {name: self._new_kernel(each) for name, each in descriptions.items()}
        for kernel in kernels.values():
            kernel.program = program
            kernel.driver_flags = list(filter(_is_for_driver, extra_compile_args))
            kernel.compiles = bool(compile)
        if not compile or not kernels:
            return kernels
        # xtrack lists the kernels of every element too, and never calls them.
        wanted = [kernels["track_line"]] if is_tracker(descriptions) else [*kernels.values()]
        try:
            self._build(wanted)
        except CompileError as refusal:
            if self.target != "cuda" or not program.is_stock() or not refusal.file:
                raise
            # A few of xfields' kernels use parts of CUDA that offloadcc lacks.
            kernels = xo.ContextCupy.build_kernels(
                self,
                sources=list(sources or ()),
                kernel_descriptions=descriptions,
                specialize=specialize,
                apply_to_source=apply_to_source,
                extra_compile_args=extra_compile_args,
                extra_classes=extra_classes,
                extra_headers=extra_headers,
            )
            message = f"{', '.join(kernels)}: built by stock Xsuite, because of this:"
            warnings.warn(f"{message}\n{refusal.first_error}", SlowKernelWarning, stacklevel=2)
        return kernels

    def _emit(self, kernels: Sequence["DeviceKernel"], thread_maps: bool) -> str:
        program, descriptions = kernels[0].program, [kernel.description for kernel in kernels]
        text = only_in_context(self.target, program, descriptions, with_offsets=True)
        flags = [f"--emit-source={self.target}", _ALL_TABLES]
        flags += ["-DOFFLOADCC_THREAD_MAPS"] if thread_maps else []
        return self._compiler.translate(program, text, flags, self._suffix).content.decode()

    def _build(self, kernels: Sequence["DeviceKernel"]) -> None:
        # Xsuite's own maps are written to be one launch with a thread for each iteration, even
        # where the compiler cannot prove that.
        try:
            source = self._emit(kernels, thread_maps=kernels[0].program.is_stock())
        except CompileError as refusal:
            if not refusal.file:
                raise
            # A kernel that was written for a GPU may return from a map, or mix one with threads.
            try:
                source = self._emit(kernels, thread_maps=True)
            except CompileError:
                raise refusal from None

        names = {kernel: entry_name(kernel.description) for kernel in kernels}
        direct = [k for k in kernels if re.search(rf"\bvoid {names[k]}\(", source)]
        reason = "it needs several launches, or a global variable"
        try:
            with float_environment.default_environment():
                functions = self._load(source, kernels[0].driver_flags, [names[k] for k in direct])
        except CompileError:
            if not self._may_lack_room(source):
                raise
            direct, functions, reason = [], [], "its tables exceed the device's constant memory"
        for kernel, function in zip(direct, functions, strict=True):
            kernel.function = functools.partial(self._launch, function, kernel)
        for kernel in kernels:
            kernel.generated_source = source

        if driven := [kernel for kernel in kernels if kernel not in direct]:
            descriptions = [kernel.description for kernel in driven]
            library = DrivenLibrary(self, kernels[0].program, descriptions)
            for kernel in driven:
                kernel.function = functools.partial(library.launch, kernel.description)
                warnings.warn(
                    f"each call of {kernel.description.c_name} copies its buffers through the "
                    f"host, because {reason}",
                    SlowKernelWarning,
                    stacklevel=2,
                )

    def _may_lack_room(self, source: str) -> bool:
        return False


def _is_for_driver(flag: str) -> bool:
    return flag.startswith("-") and not flag.startswith(("-D", "-U", "-I", "-i", "-W", "-O"))


class DeviceKernel:
    """Mixed into the stock kernel class. It is built when first called, if not before."""

    context: DeviceContext
    description: xo.Kernel
    program: Program
    driver_flags: list[str]
    compiles: bool
    function: Launch | None
    # What offloadcc made of the source.
    generated_source: str | None = None

    @property
    def source(self) -> str:
        return self.program.source

    @property
    def specialized_source(self) -> str:
        return self.program.specialised(self.context.target)

    def _pointer(self, argument: xo.Arg, value: Any) -> tuple[Any, int]:
        value = getattr(value, "_xobject", value)
        if not hasattr(value, "_buffer"):
            try:
                return self.context._locate(value)
            except TypeError:
                raise TypeError(
                    f"argument `{argument.name}` of {self.description.pyname} must be on the "
                    f"device, and is a {type(value).__name__}"
                ) from None
        assert value._buffer.context is self.context, (
            f"Incompatible context for argument `{argument.name}`"
        )
        allocation, start = self.context._locate(value._buffer.buffer)
        return allocation, start + value._offset + (value._data_offset if argument.pointer else 0)

    def __call__(self, **arguments: Any) -> Any:
        if float_environment.is_default():
            return self._call(arguments)
        if not float_environment.rounds_to_nearest():
            raise FloatingPointError(
                f"kernel {self.description.pyname}: the target {self.context.target} can only "
                "round to nearest, and the caller has set another mode; use a CPU context"
            )
        # A device has no traps.
        with float_environment.default_environment():
            return self._call(arguments)

    def _call(self, arguments: dict[str, Any]) -> Any:
        description = self.description
        if not self.function:
            if not self.compiles:
                raise ValueError(f"Kernel {description.pyname} is not compiled yet.")
            self.context._build([self])
        assert self.function
        assert len(arguments) == len(description.args), (
            f"{description.pyname} takes other arguments"
        )
        values: list[Any] = []
        for argument in description.args:
            if is_pointer(argument):
                allocation, offset = self._pointer(argument, arguments[argument.name])
                values += [allocation, np.int64(offset)]
            else:
                values.append(argument.atype(arguments[argument.name]))
        if returns := has_result(description):
            if is_pointer(description.ret):
                raise TypeError(
                    f"{description.pyname} returns a pointer, which only a CPU context can do"
                )
            result = self.context.zeros(1, dtype=description.ret.atype._dtype)
            allocation, offset = self.context._locate(result)
            values += [allocation, np.int64(offset)]

        count = description.n_threads
        count = int(arguments[count] if isinstance(count, str) else count)
        event = self.function(count, values) if count > 0 else None
        return result.get()[0].item() if returns else event
