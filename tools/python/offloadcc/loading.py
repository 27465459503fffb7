"""Loads a shared library from its bytes."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Loaded = TypeVar("Loaded")


def load_anew(library: bytes, load: Callable[[str], Loaded]) -> Loaded:
    """Loads a copy, which has static variables of its own, as each stock build does."""
    with (
        os.fdopen(os.memfd_create("kernels.so"), "wb") as copy,
        tempfile.TemporaryDirectory() as folder,
    ):
        copy.write(library)
        copy.flush()
        # The loader takes two libraries of one name for the same.
        name = Path(folder, "kernels.so")
        name.symlink_to(f"/proc/self/fd/{copy.fileno()}")
        return load(str(name))
