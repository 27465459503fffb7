"""Has c/blocks.c spread the particles of a line over threads."""

import functools
import re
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
from .source import Program

# A block's coordinates fit the second-level cache.
MOST_PARTICLES = 1024
# With xobjects' 16 bytes before each array, arrays then start on cache lines, and at different
# places in their pages.
_CAPACITY = MOST_PARTICLES + 54
_COUNTS = ["_capacity", "_num_active_particles", "_num_lost_particles"]


# By these an element could tell that it has only a block of the beam.
_PLACE = re.compile(r"\b(ipart|endpart|omp_\w+)\b|_capacity|_num_(active|lost)_particles")
_STATE = re.compile(r"\bstatic\b(?![^;={]*(\(|\bconst\b))|Data_set_")
_BLOCK = re.compile(
    r"(?:START_PER_PARTICLE_BLOCK|start_per_particle_block)(.*?)"
    r"(?:END_PER_PARTICLE_BLOCK|end_per_particle_block)",
    re.DOTALL,
)
_COMMENT = re.compile(r"/\*.*?\*/|//(?!start_per_particle|end_per_particle)[^\n]*", re.DOTALL)
_UPDATE = r"(?:[-+*/%&|^]?=(?!=)|<<=|>>=|\+\+|--)"
_PARTS = r"(?:\s*(?:\[[^;]*?\]|(?:\.|->)\s*\w+))*"
_CHANGED = re.compile(rf"\b([A-Za-z_]\w*){_PARTS}\s*{_UPDATE}|(?:\+\+|--|[(,=]\s*&)\s*(\w+)")
_TYPE = r"(?:double|float|int|long|short|char|unsigned|bool|\w+_t|[A-Z]\w*)"
_DECLARATION = re.compile(rf"\b{_TYPE}\b(?:\s+const\b)?(\s*\*|\s+\w)([^;]*);")
# One that is not const may be changed by a function that gets it.
_ARRAY = re.compile(rf"[;{{}}]\s*{_TYPE}\s+(\w+)\s*\[")


def _carries_values(block: str) -> bool:
    """Whether a per-particle block may change a variable from outside it, such as a sum."""
    own = set()
    for start, rest in _DECLARATION.findall(block):
        names = start + rest
        while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}", "", names)) != names:
            names = shorter
        own |= set(re.findall(r"(?:^|,)(?:[\s*]|const\b)*(\w+)", names))
    return any((first or second) not in own for first, second in _CHANGED.findall(block))


def allows_blocks(program: Program) -> bool:
    """Whether each element of the user's acts on each particle by itself. In doubt, it does not."""
    code = _COMMENT.sub(" ", program.users_code())
    if "LocalParticle" not in code:
        return True
    # Outside its blocks, an element can keep state only by a pointer to its data.
    rest, blocks = _BLOCK.sub(";", code), "".join(_BLOCK.findall(code))
    stores = re.search(rf"atomicAdd|(\]|\)|[;{{}}]\s*\*\s*\w+)\s*{_UPDATE}|(\+\+|--)\s*[*(]", rest)
    return not (
        _PLACE.search(code)
        or _STATE.search(code)
        or (stores and "Data_getp" in rest)
        or any(re.search(rf"[(,]\s*{name}\s*[,)]", blocks) for name in _ARRAY.findall(rest))
        or any(map(_carries_values, _BLOCK.findall(code)))
    )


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
