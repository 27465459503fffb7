"""Builds and loads the shared library of a CPU context."""

import functools
import os
import re
import tempfile
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cffi
import xobjects as xo

from .compiler import C_FOLDER, LIBRARY_FLAGS, Compiler
from .entries import entry_name, has_result, only_in_context, write_entries
from .errors import CompileError, SlowKernelWarning
from .openmp import OPENMP_FLAGS
from .source import Program

_GUARD = re.compile(r"^(.*)//only_for_context(.*)$", re.MULTILINE)


def _is_for_emitted_code(flag: str) -> bool:
    return flag.startswith(("-f", "-g", "-O")) and not flag.startswith("-fopenmp")


@dataclass(frozen=True)
class Recipe:
    """All that it takes to build any of a program's kernels."""

    compiler: Compiler
    program: Program
    target: str
    # The context whose guards hold.
    form: str
    is_cxx: bool
    link_flags: Sequence[str]
    link_inputs: Sequence[str]
    # Whether the code follows the caller's rounding mode and traps. It then has no vectors.
    is_strict: bool = False

    def build(
        self, descriptions: Sequence[xo.Kernel], driver: Sequence[str] | None = None
    ) -> tuple[Path, Path | None]:
        """Returns the library, and the emitted source unless it was built as host code.

        With `driver`, the macros for blocks.c, that file is part of the library.
        """
        try:
            emitted = self._emit(descriptions)
        except CompileError as refusal:
            # With no place in the source, it is a failure of the compiler or of the machine.
            if not refusal.file:
                raise
            return self._build_as_host_code(descriptions, refusal), None
        flags = [
            *["-O2", "-w", "-fwrapv", "-fno-math-errno", "-fbracket-depth=100000"],
            *["-DOFFLOADCC_INLINED_LATE=inline", "-mllvm", "-inlinehint-threshold=100000"],
            *(OPENMP_FLAGS if self.form == "cpu_openmp" else ["-DOFFLOADCC_ONE_THREAD"]),
            *filter(_is_for_emitted_code, self.program.flags),
            # The emitted source spells out what is to be fused.
            "-ffp-contract=off",
            *self._strictness(),
            *(driver or ()),
            "-lm",
        ]
        sources = [emitted, *([C_FOLDER / "blocks.c"] if driver else [])]
        return self.compiler.link(sources, flags), emitted

    def strict(self) -> "Recipe":
        return replace(self, is_strict=True)

    def _strictness(self) -> list[str]:
        return ["-frounding-math", "-ffp-exception-behavior=maytrap"] if self.is_strict else []

    def _language(self) -> list[str]:
        openmp = ["-DOFFLOADCC_WITH_OPENMP"] if self.form == "cpu_openmp" else []
        cxx = ["--driver-mode=g++", "-std=c++17"] if self.is_cxx else []
        return [*openmp, *cxx, *self._strictness()]

    def _emit(self, descriptions: Sequence[xo.Kernel]) -> Path:
        flags = [
            *self._language(),
            f"--emit-source={self.target}",
            "--offload-simd-macro=START_PER_PARTICLE_BLOCK",
            "-march=native",
            *(["--offload-context=cpu_serial"] if self.form != self.target else []),
        ]
        text = only_in_context(self.form, self.program, descriptions, with_offsets=False)
        return self.compiler.translate(self.program, text, flags, ".c").file

    def _build_as_host_code(self, descriptions: Sequence[xo.Kernel], refusal: CompileError) -> Path:
        """A CPU kernel may allocate, throw or call other libraries, which device code may not."""
        flags = [
            *self._language(),
            *LIBRARY_FLAGS,
            *["-DOFFLOADCC_HOST_CODE", "-O2", "-ffp-contract=off"],
            *self.link_flags,
            "-lm",
        ]
        text = self.program.text()
        if self.form == "cpu_openmp":
            # The host would read the guards as cpu_serial does.
            flags += ["-DOFFLOADCC_HOST_OPENMP"]
            text = _GUARD.sub(lambda line: line[1] if self.form in line[2].split() else "", text)
        text += write_entries(descriptions, with_offsets=False)

        def link(*openmp: str) -> Path:
            arguments = [*flags, *openmp]
            return self.compiler.translate(
                self.program, text, arguments, ".so", *self.link_inputs
            ).file

        try:
            built = link(*(OPENMP_FLAGS if self.form == "cpu_openmp" else []))
            # Directives beyond those of device code, such as tasks, need LLVM's library.
            if self.form == "cpu_openmp" and b"libomp.so.5" in built.read_bytes():
                built = link("-fopenmp")
        except CompileError as error:
            # The linker gives no line.
            raise (error if error.file else CompileError(f"{refusal}\n{error}")) from None
        warnings.warn(
            f"{', '.join(each.c_name for each in descriptions)}: compiled as ordinary host code, "
            f"without offloadcc's vectors and threads, because of this:\n{refusal.first_error}",
            SlowKernelWarning,
            stacklevel=2,
        )
        return built


def load_anew(ffi: cffi.FFI, file: Path, flags: int) -> Any:
    """Loads a copy, which has static variables of its own, as each stock build does."""
    with (
        os.fdopen(os.memfd_create(file.name), "wb") as copy,
        tempfile.TemporaryDirectory() as folder,
    ):
        copy.write(file.read_bytes())
        copy.flush()
        # The loader takes two libraries of one name for the same.
        name = Path(folder, file.name)
        name.symlink_to(f"/proc/self/fd/{copy.fileno()}")
        return ffi.dlopen(str(name), flags)


class Library:
    """A loaded library, which is unloaded once none of its functions is in use."""

    def __init__(
        self, file: Path, descriptions: Sequence[xo.Kernel], recipe: Recipe | None
    ) -> None:
        self._descriptions, self._recipe = descriptions, recipe
        self.ffi = cffi.FFI()
        results = [each.ret for each in descriptions if each.ret]
        arguments = [argument for each in descriptions for argument in each.args]
        objects = {a.atype._c_type for a in results + arguments if not hasattr(a.atype, "_dtype")}
        declarations = ["void omp_set_num_threads(int);"]
        declarations += [
            f"typedef struct {n}_s *{n};" for n in objects if n.isidentifier() and n != "void"
        ]
        for name, each in {entry_name(each): each for each in descriptions}.items():
            declarations.append(f"void {name}({c_types(each)});")
        self.ffi.cdef("\n".join(declarations))
        self.symbols = load_anew(self.ffi, file, os.RTLD_NOW)
        # It is there if the library links an OpenMP library of its own.
        self.set_own_threads = getattr(self.symbols, "omp_set_num_threads", None)

    @functools.cached_property
    def strict(self) -> "Library":
        """The same kernels, for a caller that has changed the rounding mode or enabled traps."""
        if not self._recipe:
            raise FloatingPointError(
                "kernels from a saved library need rounding to nearest and no floating-point "
                "traps; build them from their source"
            )
        file, _ = self._recipe.strict().build(self._descriptions)
        return Library(file, self._descriptions, None)

    def function(self, description: xo.Kernel) -> Callable[..., Any]:
        entry = getattr(self.symbols, entry_name(description))
        returns = has_result(description)

        def call(*arguments: Any) -> Any:
            if not returns:
                return entry(*arguments)
            result = self.ffi.new(f"{description.ret.get_c_type()} *")
            entry(*arguments, result)
            return result[0]

        return call


def c_types(description: xo.Kernel) -> str:
    """Declares an entry's parameters for cffi, which then checks the types of arrays."""
    types = [argument.get_c_type() for argument in description.args]
    return ", ".join(types + (["void *"] if has_result(description) else [])) or "void"
