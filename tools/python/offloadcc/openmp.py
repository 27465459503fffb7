"""Has libraries use the OpenMP library that the process has, and sets its number of threads."""

import ctypes
from collections.abc import Callable

from .compiler import C_FOLDER, Compiler
from .loading import load_anew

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
        built = compiler.link((C_FOLDER / "threads.c").read_bytes(), OPENMP_FLAGS)
        library = load_anew(built, ctypes.PyDLL)
        self.get_threads: Callable[[], int] = library.get_threads
        # Sets the count, and returns the old one.
        self.swap_threads: Callable[[int], int] = library.swap_threads

    @classmethod
    def get(cls, compiler: Callable[[], Compiler]) -> "OpenMP":
        cls._instance = cls._instance or cls(compiler())
        return cls._instance
