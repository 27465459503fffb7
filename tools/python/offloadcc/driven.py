"""Runs a kernel that is more than one launch, through offloadcc's own runtime.

The runtime shares none of PyOpenCL's or CuPy's memory, so the buffers pass through the host.
"""

import os
from collections.abc import Sequence
from typing import Any

import cffi
import numpy as np
import xobjects as xo

from .compiler import LIBRARY_FLAGS
from .device_memory import DeviceMemory
from .entries import entry_name, entry_parameters, write_entries
from .loading import load_anew
from .source import Program

# The runtime keeps pointers into the library.
_STAYS = os.RTLD_NOW | os.RTLD_NODELETE

_RUNTIME = """
void offloadcc_set_threads(int64_t count);
void offloadcc_register_memory(const void *start, size_t size);
void offloadcc_unregister_memory(const void *start);
"""


class DrivenLibrary:
    def __init__(
        self, context: DeviceMemory, program: Program, descriptions: Sequence[xo.Kernel]
    ) -> None:
        named = os.environ.get("OFFLOADCC_TARGET", "").partition(":")[0]
        if named not in ("", context.target):
            raise ValueError(f"OFFLOADCC_TARGET is {named}, and the context's is {context.target}")
        text = program.text() + write_entries(descriptions, with_offsets=True)
        flags = [*LIBRARY_FLAGS, f"--offload-targets={context.target}"]
        library = context._compiler.translate(program, text, flags, ".so").content
        self._context = context
        self._ffi = cffi.FFI()
        entries = {
            f"void {entry_name(each)}({entry_parameters(each, with_offsets=True)});"
            for each in descriptions
        }
        self._ffi.cdef(_RUNTIME + "\n".join(entries))
        self._symbols = load_anew(library, lambda name: self._ffi.dlopen(name, _STAYS))

    def launch(self, description: xo.Kernel, count: int, values: list[Any]) -> None:
        context, symbols = self._context, self._symbols
        allocations = {context._address(v): v for v in values if not isinstance(v, np.generic)}
        copies = {key: context._download(each) for key, each in allocations.items() if key}
        pointers = {key: self._ffi.from_buffer(copy) for key, copy in copies.items()}
        arguments = [
            v if isinstance(v, np.generic) else pointers.get(context._address(v), self._ffi.NULL)
            for v in values
        ]
        for pointer in pointers.values():
            symbols.offloadcc_register_memory(pointer, len(pointer))
        try:
            symbols.offloadcc_set_threads(count)
            getattr(symbols, entry_name(description))(*arguments)
        finally:
            for pointer in pointers.values():
                symbols.offloadcc_unregister_memory(pointer)
        for key, copy in copies.items():
            context._upload(allocations[key], copy)
