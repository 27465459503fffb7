"""Finds what keeps a line from being tracked in blocks of particles."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import xobjects as xo

from . import independence, ir
from .cache import Product, digest
from .errors import CompileError
from .library import Built, Recipe
from .source import is_stock_class, line_classes, read_source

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
            proof.require_independence(f"python_proof_{name}")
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
