"""Has c/blocks.c spread the particles of a line over threads."""

import functools
import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import cffi
import numpy as np
import xobjects as xo

from . import independence, ir
from .cache import Product, digest
from .compiler import C_FOLDER, Compiler
from .entries import entry_name, entry_parameters
from .errors import CompileError
from .library import Built, Library, Recipe, c_types
from .loading import load_anew
from .openmp import OPENMP_FLAGS
from .source import is_stock_class, line_classes, read_source

# A block's coordinates fit the second-level cache.
MOST_PARTICLES = 1024
# With xobjects' 16 bytes before each array, arrays then start on cache lines, and at different
# places in their pages.
_CAPACITY = MOST_PARTICLES + 54
_COUNTS = ["_capacity", "_num_active_particles", "_num_lost_particles"]

# With these, a line does not keep its active particles first, or tracks the lost ones too.
_ORDER_SETTINGS = re.compile(
    r"(?:#\s*define\s+|^-D)(XT_OMP_SKIP_REORGANIZE|SKIP_SWAPS|DANGER_SKIP_ACTIVE_CHECK_AND_SWAPS)\b",
    re.MULTILINE,
)


def obstacle(recipe: Recipe, description: xo.Kernel, built: Built) -> str:
    """Says why blocks might change a line's results, or returns nothing if they cannot."""
    program = recipe.program
    if setting := _ORDER_SETTINGS.search("\n".join([program.source, *program.flags])):
        return f"{setting[1]} is set"
    own = [cls for cls in line_classes([description]) if not is_stock_class(cls)]
    if not own:
        return ""

    def prove(_: Path) -> Product:
        first = next(iter(doubts(recipe, own).values()), "")
        return Product(first.encode(errors="replace"), built.inputs)

    # The library stands for all that went into it, and the source for the lines that are named.
    code = hashlib.sha256(built.library + program.source.encode(errors="replace")).hexdigest()
    rules = [digest(file) for file in (__file__, independence.__file__, ir.__file__)]
    return recipe.compiler.cache.fetch(["obstacle", rules, code], prove).content.decode()


def doubts(recipe: Recipe, classes: Sequence[Any]) -> dict[str, str]:
    """Says for each element, by its name, why it might not act on each particle by itself."""
    by_name = {cls.__name__.replace("Data", ""): cls for cls in classes}
    entries = "".join(
        f"\nOFFLOADCC_ENTRY void python_proof_{name}({cls.__name__} el, LocalParticle *beam) "
        f"{{ {name}_track_local_particle(el, beam); }}"
        for name, cls in by_name.items()
    )
    try:
        module = recipe.ir(entries)
    except CompileError as error:
        if not error.file:
            raise
        return dict.fromkeys(by_name, error.first_error)
    pieces = {piece.name: piece.text for piece in recipe.program.pieces if not piece.stock}
    headers = {file: read_source(Path(file)) for file in module.inputs if Path(file).is_file()}
    # The IR is of the host's reading, and the host takes these lines as a serial context does.
    guarded = [file for file, text in headers.items() if "//only_for_context" in text]
    guarded += [file for file, text in (pieces | headers).items() if "//include_file" in text]
    if guarded:
        return dict.fromkeys(by_name, f"{guarded[0]} has lines for some contexts only; use #ifdef")
    own = recipe.program.users_headers()
    files = [*pieces, *(file for file in headers if Path(file).resolve() in own)]
    accessors = {name: field for cls in classes for name, field in _accessors(cls)}
    proof = independence.Proof(module.content.decode(errors="surrogateescape"), accessors, files)
    found = {}
    for name, cls in by_name.items():
        try:
            proof.require_independence(f"{name}_track_local_particle")
        except independence.Doubt as doubt:
            found[name] = f"{proof.location}: {name} {doubt}".removeprefix(": ")
        else:
            if cls._has_refs:
                found[name] = f"{name} has an xo.Ref, to data that another element might change"
    return found


def _accessors(cls: Any) -> Iterator[tuple[str, str]]:
    """Yields the functions for the fields that hold only numbers, each with its field."""
    for field in cls._fields:
        if isinstance(getattr(field.ftype, "_itemtype", field.ftype), xo.scalar.NumpyScalar):
            indices = len(getattr(field.ftype, "_shape", ()))
            for verb in ["get", "len", "getp", f"getp{indices}"]:
                yield f"{cls.__name__}_{verb}_{field.name}", f"{cls.__name__}.{field.name}"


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
