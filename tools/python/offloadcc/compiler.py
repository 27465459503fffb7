"""Runs offloadcc, through the cache.

A build has two steps. The first emits a target's source, which holds only what the kernels reach.
It is keyed on all the text that it reads. The second, which takes most of the time, is keyed on
the emitted source. So a change to code that is not reached costs only the first.
"""

import functools
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cache import Cache, Product
from .errors import CompileError
from .progress import showing
from .source import Program, write_source

C_FOLDER = Path(__file__).parent / "c"

# As in a stock build, where GCC only warns of the last two.
_STOCK_FLAGS = [
    "-DNDEBUG",
    "-D_GNU_SOURCE=1",
    "-fwrapv",
    "-w",
    "-Wno-incompatible-pointer-types",
    "-Wno-implicit-int",
]
LIBRARY_FLAGS = ["-march=native", "-shared", "-fPIC", "-Wl,--no-undefined"]

_PARTICLE_COMMENT = "_per_particle_block"


# What a wheel carries, in the layout of an installation.
CARRIED = Path(__file__).parent / "installation"
NEEDS = "offloadcc needs Clang 22 from the system: apt-get install clang-22 libomp-22-dev"


def find_offloadcc() -> Path:
    folders = [str(CARRIED / "bin"), *os.get_exec_path(), sysconfig.get_path("scripts")]
    found = shutil.which("offloadcc", path=os.pathsep.join(folders))
    if not found:
        raise FileNotFoundError(
            "the offloadcc compiler is not on the PATH; install it, or add its build/bin folder"
        )
    return Path(found).absolute()


@functools.cache
def _processor() -> list[str]:
    """What -march=native depends on. The nodes of a cluster may share a cache."""
    first = Path("/proc/cpuinfo").read_text().partition("\n\n")[0]
    return re.findall(r"^(?:model name|flags|Features|CPU part)\s*:.*", first, re.MULTILINE)


def _without_unit_ids(source: bytes) -> bytes:
    """The glue's symbols hold a hash of the whole file, reached or not."""
    numbers: dict[bytes, int] = {}
    return re.sub(
        rb"\boffloadcc_[0-9a-f]{12}_\d+",
        lambda symbol: b"offloadcc_unit%d" % numbers.setdefault(symbol[0], len(numbers)),
        source,
    )


def _dependencies(rule: str) -> list[str]:
    """Reads the prerequisites of a rule for make."""
    words = re.findall(r"(?:\\[ #]|[^ \n])+", rule.replace("\\\n", " ").partition(": ")[2])
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _with_rivals(files: Sequence[str], folders: Sequence[str]) -> list[str]:
    """Adds the paths at which a new header would be found before one of these."""
    result = dict.fromkeys(files)
    for file in files:
        for index, folder in enumerate(folders):
            if file.startswith(prefix := folder.rstrip("/") + "/"):
                name = file.removeprefix(prefix)
                result.update(dict.fromkeys(f"{rival}/{name}" for rival in folders[:index]))
    return list(result)


@dataclass(frozen=True)
class Compiler:
    cache: Cache
    math: str
    # Raises if a setting forbids compiling.
    require_leave: Callable[[], None]

    def _translation(
        self, program: Program, text: str, flags: Sequence[str], suffix: str
    ) -> tuple[bytes, list[str], list[object]]:
        """Returns the source, the start of the command, and the key."""
        command = [
            *_STOCK_FLAGS,
            f"--offload-math={self.math}",
            *(f"-iquote{folder}" for folder in program.quote_folders),
            *program.flags,
            *(f"-I{folder}" for folder in program.include_folders),
            f"-idirafter{C_FOLDER}",
        ]
        code = f"#include <offloadcc_prelude.h>\n{text}".encode(errors="surrogateescape")
        key = [*self.identity(), hashlib.sha256(code).hexdigest(), command, flags, suffix]
        return code, command, key

    def find(
        self, program: Program, text: str, flags: Sequence[str], suffix: str
    ) -> Product | None:
        """Returns what `translate` would, if that is in the cache."""
        return self.cache.find(self._translation(program, text, flags, suffix)[2])

    def translate(
        self, program: Program, text: str, flags: Sequence[str], suffix: str, *inputs: str
    ) -> Product:
        """Compiles `text`, which holds the program, into a file with this suffix.

        `inputs` are the other files that the flags name.
        """
        code, command, key = self._translation(program, text, flags, suffix)

        def build(work: Path) -> Product:
            source, output, rule = work / "kernels.c", work / f"output{suffix}", work / "rule"
            source.write_bytes(code)
            remapped = self._remap_headers(program, work)
            arguments = ["-MD", "-MT", "all", "-MF", str(rule), "-o", str(output), str(source)]
            self._run([*command, *remapped, *arguments, *flags], work)
            content = output.read_bytes()
            content = content if suffix == ".so" else _without_unit_ids(content)
            read = _dependencies(os.fsdecode(rule.read_bytes()))
            read = [file for file in read if not file.startswith(str(work))]
            read += [*inputs, *map(str, program.users_headers())]
            return Product(content, _with_rivals(read, program.search_path()))

        with showing("building kernels" if suffix == ".so" else "translating kernels, step 1 of 2"):
            return self.cache.fetch(key, build)

    def link(self, code: bytes, flags: Sequence[str]) -> bytes:
        """Builds a shared library from C that includes nothing but the C library."""

        def build(work: Path) -> Product:
            source, library = work / "kernels.c", work / "output.so"
            source.write_bytes(code)
            self._run([str(source), *LIBRARY_FLAGS, *flags, "-o", str(library)], work)
            return Product(library.read_bytes())

        key = [*self.identity(), hashlib.sha256(code).hexdigest(), flags]
        with showing("compiling kernels, step 2 of 2"):
            return self.cache.fetch(key, build).content

    @staticmethod
    def _remap_headers(program: Program, work: Path) -> list[str]:
        """Has xtrack expand its own comments in headers too, where it never looks."""
        flags = []
        for index, (header, text) in enumerate(program.users_headers().items()):
            if _PARTICLE_COMMENT in text:
                for transform in program.transforms:
                    if transform.__module__.startswith("xtrack."):
                        text = transform(text)
                copy = work / f"header_{index}.h"
                write_source(copy, text)
                flags += ["-Xclang", "-remap-file", "-Xclang", f"{header};{copy}"]
        return flags

    @staticmethod
    def identity() -> list[object]:
        compiler = find_offloadcc().resolve()
        # These headers are pasted into emitted source, so no list of dependencies has them.
        pasted = sorted(compiler.parents[1].glob("lib/offloadcc/include/offloadcc/device/*"))
        stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in [compiler, *pasted]]
        search = [os.environ.get(name) for name in ["CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH"]]
        return [str(compiler), stamps, _processor(), search]

    def _run(self, arguments: Sequence[str], work: Path) -> None:
        self.require_leave()
        done = subprocess.run(
            [find_offloadcc(), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"TMPDIR": str(work)},
        )
        if done.returncode:
            said = done.stdout.decode(errors="replace").strip()
            # The loader's status, for a library that it cannot find.
            if done.returncode == 127 or re.search(r"clang\S*': No such file", said):
                said = f"{NEEDS}\n{said}"
            raise CompileError(said or f"offloadcc ended with status {done.returncode}")
