"""A cache of built files that many processes share, any of which may be killed.

`objects/` holds files under the hash of their content. `records/` maps a key to an object, and to
the state of the files that it was built from. Both appear by renaming and are checked when read,
so a reader takes no lock. A builder locks its key, so that the others wait for its result.
A reader keeps the content, so any file may be evicted at any time.
"""

import contextlib
import fcntl
import functools
import hashlib
import json
import os
import re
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
    content: bytes
    # What the build read, and what it would have read if that existed.
    inputs: Sequence[str] = ()


def default_root() -> Path:
    if named := os.environ.get("OFFLOADCC_CACHE"):
        return Path(_spare_root().name if named == "off" else named)
    home = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (home if home.is_absolute() else Path.home() / ".cache") / "offloadcc"


def size_limit() -> int:
    given = os.environ.get("OFFLOADCC_CACHE_SIZE") or "256M"
    if not (found := re.fullmatch(r"([0-9]+)([KMG]?)", given)):
        raise ValueError(
            f"OFFLOADCC_CACHE_SIZE is '{given}', which is not a number of bytes, "
            "such as 500000 or 64M"
        )
    return int(found[1]) << 10 * ["", "K", "M", "G"].index(found[2])


def digest(path: str | Path) -> str | None:
    """Hashes a file's content, if it has any that can be read."""
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return None


@functools.cache
def _spare_root() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="offloadcc")


def _name(key: object) -> str:
    return hashlib.sha256(json.dumps(key).encode()).hexdigest()


def _stats(folder: Path) -> dict[Path, os.stat_result]:
    found = {}
    for file in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):
            found[file] = file.stat()
    return found


class Cache:
    def __init__(self, root: Path) -> None:
        self.folder = root.absolute() / FOLDER

    def find(self, key: object) -> Product | None:
        """Returns the product for a JSON key, if it is there and its inputs are as they were."""
        file = self.folder / "records" / _name(key)
        try:
            record = json.loads(file.read_bytes())
            content = (self.folder / "objects" / record["object"]).read_bytes()
            inputs = dict(record["inputs"])
        except (OSError, ValueError, KeyError, TypeError):
            return None
        is_whole = hashlib.sha256(content).hexdigest() == record["object"]
        if not is_whole or any(digest(path) != old for path, old in inputs.items()):
            return None
        with contextlib.suppress(OSError):
            os.utime(file)
        return Product(content, list(inputs))

    def fetch(self, key: object, build: Callable[[Path], Product]) -> Product:
        """On a miss, `build` makes the product in an empty folder."""
        if found := self.find(key):
            return found
        name = _name(key)
        try:
            self._create()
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
            return self.find(key) or self._build(name, build)

    def store(self, key: object, product: Product) -> None:
        """Replaces what the key had."""
        self._create()
        self._build(_name(key), lambda _: product)

    def _create(self) -> None:
        # It holds code that will be run.
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        for part in ["objects", "records", "locks", "work"]:
            (self.folder / part).mkdir(parents=True, exist_ok=True)

    def _build(self, name: str, build: Callable[[Path], Product]) -> Product:
        limit = size_limit()
        with tempfile.TemporaryDirectory(prefix=name, dir=self.folder / "work") as work:

            def put(content: bytes, file: Path) -> None:
                Path(work, "new").write_bytes(content)
                Path(work, "new").replace(file)

            start = time.time()
            product = build(Path(work))
            inputs = {path: digest(path) for path in product.inputs}
            # Nothing tells which version the compiler read of a file that changed meanwhile.
            changes = (Path(path).stat().st_ctime for path, read in inputs.items() if read)
            if not any(start <= change <= time.time() for change in changes):
                hashed = hashlib.sha256(product.content).hexdigest()
                put(product.content, self.folder / "objects" / hashed)
                record = json.dumps({"object": hashed, "inputs": inputs})
                put(record.encode(), self.folder / "records" / name)
        self._evict(limit)
        return product

    def _evict(self, limit: int) -> None:
        """Keeps the records that were used last, as many as fit with their objects."""
        records, objects = _stats(self.folder / "records"), _stats(self.folder / "objects")
        if sum(each.st_size for each in (records | objects).values()) <= limit:
            return
        for record in sorted(records, key=lambda file: -records[file].st_mtime_ns):
            try:
                file = self.folder / "objects" / json.loads(record.read_bytes())["object"]
            except (OSError, ValueError, KeyError, TypeError):
                record.unlink(missing_ok=True)
                continue
            limit -= records[record].st_size + (objects[file].st_size if file in objects else 0)
            if limit >= 0:
                objects.pop(file, None)
                continue
            record.unlink(missing_ok=True)
            with contextlib.suppress(OSError), (self.folder / "locks" / record.name).open() as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                Path(lock.name).unlink()
        for file in objects:
            file.unlink(missing_ok=True)
