"""Has c/blocks.c spread the particles of a line over threads."""

import functools
from collections.abc import Sequence
from typing import Any

import cffi
import numpy as np
import xobjects as xo

from .compiler import C_FOLDER, Compiler
from .entries import entry_name, entry_parameters
from .library import Library, c_types
from .loading import load_anew
from .openmp import OPENMP_FLAGS

# A block's coordinates fit the second-level cache.
MOST_PARTICLES = 1024
# With xobjects' 16 bytes before each array, arrays then start on cache lines, and at different
# places in their pages.
_CAPACITY = MOST_PARTICLES + 54
_COUNTS = ["_capacity", "_num_active_particles", "_num_lost_particles"]


def driver(compiler: Compiler, description: xo.Kernel) -> bytes:
    """Builds blocks.c for the kernel of any line."""
    names = {argument.name: f"a{i}_" for i, argument in enumerate(description.args)}
    macros = [
        f"-DPARAMETERS={entry_parameters(description)}",
        f"-DARGUMENTS={','.join(names.values())}",
        f"-DPARTICLES={names['particles']}",
        f"-DTURNS={names['num_turns']}",
    ]
    return compiler.link((C_FOLDER / "blocks.c").read_bytes(), ["-O2", *OPENMP_FLAGS, *macros])


def _is_array(field: Any) -> bool:
    return hasattr(field.ftype, "_itemtype")


def _place(particles: Any, field: Any) -> tuple[int, int]:
    """Returns the offset of a scalar or of an array's first item, and the size of that."""
    offset = particles._get_offset(field.name) - particles._offset
    if _is_array(field):
        return offset + field.ftype._data_offset, field.ftype._itemtype._size
    return offset, field.ftype._size


@functools.cache
def _empty_block(struct: Any) -> Any:
    sizes = {field.name: _CAPACITY for field in struct._fields if _is_array(field)}
    return struct(_context=xo.ContextCpu(), **sizes)


class BlockTracker:
    def __init__(self, compiler: Compiler, library: Library, description: xo.Kernel) -> None:
        self._library, ffi = library, library.ffi
        ffi.cdef(f"int offloadcc_track_in_blocks(void *, void *, int, {c_types(description)});")
        self._driver = load_anew(driver(compiler, description), ffi.dlopen)
        self._entry = ffi.cast("void *", getattr(library.symbols, entry_name(description)))
        # The size of a particles object, and the layout that goes with it.
        self._latest: tuple[int, Any, Any] = (0, None, None)

    def __call__(self, particles: Any, threads: int, arguments: Sequence[Any]) -> None:
        latest = self._latest
        if latest[0] != particles._size:
            latest = self._latest = (particles._size, *_layout(particles, self._library.ffi))
        if not self._driver.offloadcc_track_in_blocks(self._entry, latest[1], threads, *arguments):
            raise MemoryError("no memory for the blocks of particles")


def _layout(particles: Any, ffi: cffi.FFI) -> tuple[Any, Any]:
    """Returns the `layout` of blocks.c, and what it points to."""
    block = _empty_block(particles.__class__)
    by_name = {field.name: field for field in block._fields}
    scalars = [by_name.pop(name) for name in _COUNTS]
    scalars += [field for field in by_name.values() if not _is_array(field)]
    arrays = [field for field in by_name.values() if _is_array(field)]
    fields = np.array(
        [(_place(particles, field)[0], *_place(block, field)) for field in scalars + arrays],
        dtype=np.int64,
    )
    words = [
        block._buffer.buffer.ctypes.data + block._offset,
        block._size,
        MOST_PARTICLES,
        fields.ctypes.data,
        fields[len(scalars) :].ctypes.data,
        len(scalars),
        len(arrays),
    ]
    return ffi.new("int64_t[]", [int(word) for word in words]), fields
