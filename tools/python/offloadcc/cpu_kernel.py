"""Calls a kernel on the CPU, with as many threads as its work can use."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import xobjects as xo
from xobjects.context_cpu import KernelCpu, dtype2ctype

from . import float_environment, prebuilt
from .blocks import MOST_PARTICLES, BlockTracker
from .library import Built, Library, Recipe
from .obstacles import obstacle
from .source import takes_each_particle

# The least for which another thread pays: particles where threads share the arrays, and in
# blocks, particles and their passages through an element.
_SHARED_PARTICLES = 1024
_BLOCK_PARTICLES = 24
_BLOCK_PASSAGES = 8000
# Fewer elements do not earn back the copying of blocks.
_BLOCK_ELEMENTS = 12


@functools.cache
def _array_type(dtype: np.dtype[Any]) -> str:
    return f"{dtype2ctype(dtype)}[]"


class Kernel(KernelCpu):  # type: ignore[misc]
    """A stock kernel object. Without a library, it builds its own when it is first called."""

    def __init__(self, context: Any, description: xo.Kernel, recipe: Recipe | None) -> None:
        self.context = context
        self.description = description
        self.function: Callable[..., Any] | None = None
        self.ffi_interface: Any = None
        self.library: Library | None = None
        self.recipe = recipe
        self.emitted: bytes | None = None
        self.compiles = True
        self._cases: Any = None
        # The user's code might tell how the particles are shared out, so it gets stock's shares.
        self._keeps_threads = not recipe or recipe.program.has_users_code()

    @property
    def source(self) -> str | None:
        return self.recipe.program.source if self.recipe else None

    @property
    def specialized_source(self) -> str | None:
        return self.recipe.program.specialised(self.recipe.form) if self.recipe else None

    @property
    def generated_source(self) -> str | None:
        """What offloadcc made of the source."""
        return self.emitted.decode(errors="replace") if self.emitted else None

    def bind(self, library: Library, emitted: bytes | None) -> None:
        self.library = library
        self.function = library.function(self.description)
        self.ffi_interface = library.ffi
        self.emitted = emitted

    def build(self) -> Built:
        assert self.recipe
        descriptions = [self.description]
        built = prebuilt.find(self.recipe, descriptions) or self.recipe.build(descriptions)
        self.bind(Library(built.library, descriptions, self.recipe), built.emitted)
        self._cases = self.ffi_interface.new("int32_t[]", built.cases) if built.cases else None
        return built

    def to_function_arg(self, arg: xo.Arg, value: Any) -> Any:
        if self._cases and arg.name == "buffer":
            return self.ffi_interface.cast("int8_t *", self._cases)
        if arg.pointer and hasattr(value, "_shape"):
            value = value.to_nplike()
        elif arg.pointer and type(value) is np.ndarray and value.flags.c_contiguous:
            # Stock code slices the array and spells its type anew, which is most of a brief call.
            return self.ffi_interface.from_buffer(_array_type(value.dtype), value)
        return super().to_function_arg(arg, value)

    @functools.cached_property
    def _strict(self) -> "Kernel":
        assert self.library
        kernel = Kernel(self.context, self.description, None)
        kernel.bind(self.library.strict, None)
        kernel._keeps_threads = self._keeps_threads
        return kernel

    def __call__(self, **arguments: Any) -> Any:
        if not self.function:
            if not self.compiles:
                raise ValueError(f"Kernel {self.description.pyname} is not compiled yet.")
            self.build()
        assert len(arguments) == self.num_args, f"{self.description.pyname} takes other arguments"
        kernel = self if float_environment.is_default() else self._strict
        assert kernel.function
        values = [kernel.to_function_arg(a, arguments[a.name]) for a in self.description.args]
        if self.context.omp_num_threads:
            return kernel._launch_on_threads(arguments, values)
        return kernel.function(*values)

    def _launch_on_threads(self, arguments: dict[str, Any], values: list[Any]) -> Any:
        assert self.function and self.library
        threads = self.context.omp_get_max_threads()
        if threads > 1 and not self._keeps_threads and takes_each_particle(self.description):
            threads = max(1, min(threads, _active(arguments["particles"]) // _SHARED_PARTICLES))
        swap_threads = self.context._openmp.swap_threads
        before = swap_threads(threads)
        try:
            if self.library.set_own_threads:
                self.library.set_own_threads(threads)
            return self.function(*values)
        finally:
            if before != threads:
                swap_threads(before)


def _data(particles: Any) -> Any:
    return getattr(particles, "_xobject", particles)


def _active(particles: Any) -> int:
    return int(getattr(_data(particles), "_num_active_particles", 1))


class LineKernel(Kernel):
    """xtrack's `track_line`."""

    _blocks: BlockTracker | None = None
    # Why it has no blocks, if it has threads.
    _obstacle = ""

    def build(self) -> Built:
        built = super().build()
        assert self.recipe and self.library
        if self.recipe.form == "cpu_openmp":
            slow = "the line is host code" if built.is_slow else ""
            self._obstacle = slow or obstacle(self.recipe, self.description, built)
            self._keeps_threads = bool(self._obstacle)
            if not self._obstacle:
                self._blocks = BlockTracker(self.recipe.compiler, self.library, self.description)
        return built

    def explain(self) -> str:
        if self._blocks:
            return "threads take blocks of particles"
        return f"threads share the arrays: {self._obstacle}" if self._obstacle else "one thread"

    @functools.cached_property
    def _in_order_flag(self) -> int:
        """In this mode of twiss, each particle takes the first one's radiation kick.

        The compiler finds that dependence in one thread's particles, but not between threads.
        """
        assert self.recipe
        found = re.search(r"#define XS_FLAG_SR_KICK_SAME_AS_FIRST \((\d+)\)", self.source or "")
        return 1 << int(found[1]) if found and self.recipe.form != "cpu_serial" else 0

    @functools.cached_property
    def _in_order(self) -> Kernel:
        assert self.recipe
        recipe = replace(self.recipe, target="cpu_serial", form="cpu_serial")
        return Kernel(self.context, self.description, recipe)

    def __call__(self, **arguments: Any) -> Any:
        if self.compiles and int(arguments.get("track_flags", 0)) & self._in_order_flag:
            return self._in_order(**arguments)
        return super().__call__(**arguments)

    def _launch_on_threads(self, arguments: dict[str, Any], values: list[Any]) -> Any:
        elements = int(arguments["num_turns"]) * int(arguments["num_ele_track"])
        if self._blocks and elements >= _BLOCK_ELEMENTS:
            active = _active(arguments["particles"])
            useful = min(active // _BLOCK_PARTICLES, active * elements // _BLOCK_PASSAGES)
            threads = max(1, min(self.context.omp_get_max_threads(), useful))
            if threads > 1 or active > 4 * MOST_PARTICLES:
                return self._blocks(_data(arguments["particles"]), threads, values)
        return super()._launch_on_threads(arguments, values)
