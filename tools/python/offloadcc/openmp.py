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
        library = ctypes.PyDLL(str(compiler.link([C_FOLDER / "threads.c"], OPENMP_FLAGS)))
        self.get_threads: Callable[[], int] = library.get_threads
        # Sets the count, and returns the old one.
        self.swap_threads: Callable[[int], int] = library.swap_threads

    @classmethod
    def get(cls, compiler: Callable[[], Compiler]) -> "OpenMP":
        cls._instance = cls._instance or cls(compiler())
        return cls._instance
