"""Has libraries use the OpenMP library that the process has, and sets its number of threads."""

import ctypes
from collections.abc import Callable

from .compiler import C_FOLDER, Compiler

# A plain -fopenmp would also link LLVM's library, beside which MKL's aborts.
OPENMP_FLAGS = [
    *["-Xclang", "-fopenmp"],
    *["-include", "offloadcc/device/openmp.h"],
    "--offload-targets=cpu_openmp",
]


class OpenMP:
    """The process shares it with other packages, so a caller puts back the count that it found."""

    _instance: "OpenMP | None" = None

    def __init__(self, compiler: Compiler) -> None:
        library = ctypes.CDLL(str(compiler.link([C_FOLDER / "threads.c"], OPENMP_FLAGS)))
        self.get_threads: Callable[[], int] = library.get_threads
        self.set_threads: Callable[[int], object] = library.set_threads

    @classmethod
    def get(cls, compiler: Callable[[], Compiler]) -> "OpenMP":
        cls._instance = cls._instance or cls(compiler())
        return cls._instance
