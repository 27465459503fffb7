"""Gets Xsuite's tracking source for offloadcc, and tracks with the library built from it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import cffi
import xobjects as xo
from xobjects.context_cpu import KernelCpu, cdef_from_kernel

from xsuite_ring import build_ring

RUNTIME_FUNCTIONS = """
void offloadcc_set_threads(int64_t count);
void offloadcc_register_memory(const void *start, size_t size);
void offloadcc_unregister_memory(const void *start);
"""


class StockContext(xo.ContextCpu):  # type: ignore[misc]
    """Xsuite's serial context, which compiles its kernels as the user's would."""

    def __init__(self) -> None:
        super().__init__()
        self.allow_prebuilt_kernels = False


class SourceContext(StockContext):
    """Generates the source of kernels without compiling it."""

    def build_kernels(self, **arguments: Any) -> dict[str, KernelCpu]:
        kernels: dict[str, KernelCpu] = super().build_kernels(**arguments | {"compile": False})
        return kernels


class LibraryContext(SourceContext):
    """Takes its tracking kernel from a library that offloadcc built from `tracking_source()`."""

    def __init__(self, library: Path) -> None:
        super().__init__()
        self.ffi = cffi.FFI()
        self.ffi.cdef(RUNTIME_FUNCTIONS)
        self.library = self.ffi.dlopen(str(library.resolve()))

    def build_kernels(self, **arguments: Any) -> dict[str, KernelCpu]:
        kernels = super().build_kernels(**arguments)
        kernel = kernels["track_line"]
        self.ffi.cdef(declaration(kernel.description))
        kernel.ffi_interface = self.ffi
        kernel.function = self.launcher(kernel.description)
        return kernels

    def launcher(self, description: xo.Kernel) -> Callable[..., None]:
        function = getattr(self.library, description.c_name)

        def launch(*arguments: Any) -> None:
            # The runtime cannot see Python's allocations, and buffers move when they grow.
            buffers = [self.ffi.from_buffer(buffer.buffer) for buffer in self._buffers]
            for buffer in buffers:
                self.library.offloadcc_register_memory(buffer, len(buffer))
            self.library.offloadcc_set_threads(description.n_threads)
            function(*arguments)
            for buffer in buffers:
                self.library.offloadcc_unregister_memory(buffer)

        return launch


def declaration(description: xo.Kernel) -> str:
    """Declares a kernel for cffi. Its objects are pointers to undefined structs."""
    objects = [arg.atype._c_type for arg in description.args if not hasattr(arg.atype, "_dtype")]
    typedefs = "".join(f"typedef struct {name}_s *{name};\n" for name in objects)
    return typedefs + str(cdef_from_kernel(description))


def tracking_source() -> str:
    """Returns the source that Xsuite generates for the ring, before it is specialised."""
    kernel, _ = build_ring(SourceContext()).tracker.get_track_kernel_and_data_for_present_config()
    return str(kernel.source)


def tracking_flags() -> list[str]:
    """Returns the options with which offloadcc compiles `tracking_source()`."""
    include_paths, _, _ = xo.ContextCpu().get_installed_c_source_and_library_paths()
    flags = ["-O3", "-march=native", "-fwrapv", "--offload-simd-macro=START_PER_PARTICLE_BLOCK"]
    # In a stock build these come from Python.h, and omp.h from the OpenMP context.
    for header in ["math.h", "stdio.h", "stdlib.h", "omp.h"]:
        flags += ["-include", header]
    return flags + [f"-I{path}" for path in include_paths]
