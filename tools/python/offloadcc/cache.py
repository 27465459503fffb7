"""A cache of built files that many processes share, any of which may be killed.

`objects/` holds files under the hash of their content. `records/` maps a key to an object, and to
the state of the files that it was built from. Both appear by renaming and are checked when read,
so a reader takes no lock. A builder locks its key, so that the others wait for its result.
"""

import contextlib
import fcntl
import functools
import hashlib
import json
import os
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import SlowKernelWarning

# The version of the format is the name of the folder.
FOLDER = "xsuite-1"


@dataclass(frozen=True)
class Product:
    file: Path
    # What the build read, and what it would have read if that existed.
    inputs: Sequence[str] = ()


def default_root() -> Path:
    if named := os.environ.get("OFFLOADCC_CACHE"):
        return Path(_spare_root().name if named == "off" else named)
    home = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (home if home.is_absolute() else Path.home() / ".cache") / "offloadcc"


def digest(path: str | Path) -> str | None:
    """Hashes a file's content, if it has any that can be read."""
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return None


@functools.cache
def _spare_root() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="offloadcc")


class Cache:
    def __init__(self, root: Path) -> None:
        self.folder = root.absolute() / FOLDER

    def fetch(self, key: object, build: Callable[[Path], Product]) -> Product:
        """Returns the product for a JSON key. On a miss, `build` makes it in an empty folder."""
        name = hashlib.sha256(json.dumps(key).encode()).hexdigest()
        if found := self._look_up(name):
            return found
        try:
            # It holds code that will be run.
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            for part in ["objects", "records", "locks", "work"]:
                (self.folder / part).mkdir(parents=True, exist_ok=True)
            lock = (self.folder / "locks" / name).open("a")
        except OSError as error:
            # The nodes of a cluster often cannot write to the home folder.
            spare = Cache(Path(_spare_root().name))
            if spare.folder == self.folder:
                raise
            advice = "set OFFLOADCC_CACHE to keep kernels between runs"
            warnings.warn(f"{error.strerror}: {self.folder}; {advice}", SlowKernelWarning, 2)
            return spare.fetch(key, build)
        # The system releases the lock of a process that dies.
        with lock:
            # Some network file systems have no locks. Then several may build the same thing.
            with contextlib.suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX)
                for abandoned in (self.folder / "work").glob(f"{name}*"):
                    shutil.rmtree(abandoned, ignore_errors=True)
            return self._look_up(name) or self._build(name, build)

    def _look_up(self, name: str) -> Product | None:
        try:
            record = json.loads((self.folder / "records" / name).read_bytes())
            file = self.folder / "objects" / record["object"]
            inputs = dict(record["inputs"])
        except (OSError, ValueError, KeyError, TypeError):
            return None
        current = digest(file) == file.stem and all(digest(p) == old for p, old in inputs.items())
        return Product(file, list(inputs)) if current else None

    def _build(self, name: str, build: Callable[[Path], Product]) -> Product:
        with tempfile.TemporaryDirectory(prefix=name, dir=self.folder / "work") as work:
            start = time.time()
            product = build(Path(work))
            file = self.folder / "objects" / f"{digest(product.file)}{product.file.suffix}"
            product.file.replace(file)
            inputs = {path: digest(path) for path in product.inputs}
            # Nothing tells which version the compiler read of a file that changed meanwhile.
            changes = (Path(path).stat().st_ctime for path, read in inputs.items() if read)
            if not any(start <= change <= time.time() for change in changes):
                record = Path(work) / "record"
                record.write_text(json.dumps({"object": file.name, "inputs": inputs}))
                record.replace(self.folder / "records" / name)
        return Product(file, product.inputs)
