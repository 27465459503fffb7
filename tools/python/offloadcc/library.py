"""Builds and loads the shared library of a CPU context."""

import functools
import os
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cffi
import xobjects as xo

from .cache import Product
from .compiler import LIBRARY_FLAGS, Compiler
from .entries import SEPARATE_ARRAYS, entry_name, has_result, only_in_context, write_entries
from .errors import CompileError, SlowKernelWarning
from .loading import load_anew
from .openmp import OPENMP_FLAGS
from .source import Program, takes_each_particle

_GUARD = re.compile(r"^(.*)//only_for_context(.*)$", re.MULTILINE)
# For emitted code. Its maps then stay on the caller's thread, and its atomics are plain operations.
_ONE_THREAD = ["-fno-openmp", "-DOFFLOADCC_ONE_THREAD"]


def _is_for_emitted_code(flag: str) -> bool:
    return flag.startswith(("-f", "-g", "-O")) and not flag.startswith("-fopenmp")


@dataclass(frozen=True)
class Built:
    library: bytes
    # The target's source, unless the host compiles some of the code.
    emitted: bytes | None = None
    inputs: Sequence[str] = ()
    # All of it is host code.
    is_slow: bool = False
    # Of a prebuilt line: its case for each class of the line at hand.
    cases: Sequence[int] = ()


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

    def build(self, descriptions: Sequence[xo.Kernel], may_be_slow: bool = True) -> Built:
        """Takes the fastest of three routes that the source allows."""
        # What else an element calls should not slow the rest of its line.
        may_call_host = not self.is_cxx and any(map(takes_each_particle, descriptions))
        text, flags = self._calling_host(descriptions) if may_call_host else ("", [])
        if may_call_host and (known := self.compiler.find(self.program, text, flags, ".so")):
            return Built(known.content, inputs=known.inputs)
        try:
            emitted = self._emit(descriptions)
        except CompileError as error:
            # With no place in the source, it is a failure of the compiler or of the machine.
            if not error.file:
                raise
            refusal = error
        else:
            return Built(self._link(emitted.content), emitted.content, emitted.inputs)
        if may_call_host:
            try:
                built = self.compiler.translate(self.program, text, flags, ".so", *self.link_inputs)
                return Built(built.content, inputs=built.inputs)
            except CompileError as error:
                refusal = error if error.file else refusal
        if not may_be_slow:
            raise refusal
        return Built(self._build_as_host_code(descriptions, refusal), is_slow=True)

    def _link(self, emitted: bytes) -> bytes:
        flags = [
            *["-O2", "-w", "-fwrapv", "-fno-math-errno", "-fbracket-depth=100000"],
            *["-DOFFLOADCC_INLINED_LATE=inline", "-mllvm", "-inlinehint-threshold=100000"],
            *(OPENMP_FLAGS if self.form == "cpu_openmp" else _ONE_THREAD),
            *filter(_is_for_emitted_code, self.program.flags),
            # The emitted source spells out what is to be fused.
            "-ffp-contract=off",
            *self._strictness(),
            "-lm",
        ]
        return self.compiler.link(emitted, flags)

    def strict(self) -> "Recipe":
        return replace(self, is_strict=True)

    def _strictness(self) -> list[str]:
        return ["-frounding-math", "-ffp-exception-behavior=maytrap"] if self.is_strict else []

    def _language(self) -> list[str]:
        openmp = ["-DOFFLOADCC_WITH_OPENMP"] if self.form == "cpu_openmp" else []
        cxx = ["--driver-mode=g++", "-std=c++17"] if self.is_cxx else []
        return [*openmp, *cxx, *self._strictness()]

    def _vectorising(self) -> list[str]:
        context = ["--offload-context=cpu_serial"] if self.form != self.target else []
        return ["--offload-simd-macro=START_PER_PARTICLE_BLOCK", "-march=native", *context]

    def _emit(self, descriptions: Sequence[xo.Kernel]) -> Product:
        flags = [*self._language(), f"--emit-source={self.target}", *self._vectorising()]
        text = only_in_context(self.form, self.program, descriptions, with_offsets=False)
        return self.compiler.translate(self.program, text, flags, ".c")

    def _for_the_host(self) -> str:
        """Returns the source in a form that the host reads as this context does."""
        text = self.program.text()
        if self.form != "cpu_openmp":
            return text
        return _GUARD.sub(lambda line: line[1] if self.form in line[2].split() else "", text)

    def _host_language(self) -> list[str]:
        context = ["-DOFFLOADCC_HOST_OPENMP"] if self.form == "cpu_openmp" else []
        return [*self._language(), *context]

    def _host_flags(self) -> list[str]:
        return [*self._host_language(), *LIBRARY_FLAGS, "-O2", *self.link_flags, "-lm"]

    def ir(self, entries: str) -> Product:
        """Returns the IR of what these entries reach, as the host reads the source."""
        flags = [*self._host_language(), "--emit-ir", f"--offload-targets={self.target}"]
        flags += ["-march=native"]
        return self.compiler.translate(self.program, self._for_the_host() + entries, flags, ".ir")

    def _calling_host(self, descriptions: Sequence[xo.Kernel]) -> tuple[str, list[str]]:
        """Returns the source and flags of a build in which the host compiles single functions."""
        entries = write_entries(descriptions, with_offsets=False)
        one_thread = f"--offload-compile-options={self.target}={' '.join(_ONE_THREAD)}"
        return f"{self._for_the_host()}\n{SEPARATE_ARRAYS}{entries}", [
            f"--offload-targets={self.target}",
            "-DOFFLOADCC_CALLS_HOST",
            *([] if self.form == "cpu_openmp" else [one_thread]),
            *(["-ffp-contract=off"] if self.compiler.math == "exact" else []),
            *self._vectorising(),
            # The runtime keeps pointers into the library.
            "-Wl,-z,nodelete",
            *self._host_flags(),
        ]

    def _build_as_host_code(
        self, descriptions: Sequence[xo.Kernel], refusal: CompileError
    ) -> bytes:
        flags = ["-DOFFLOADCC_HOST_CODE", "-ffp-contract=off", *self._host_flags()]
        text = self._for_the_host() + write_entries(descriptions, with_offsets=False)

        def link(*openmp: str) -> bytes:
            arguments = [*flags, *openmp]
            return self.compiler.translate(
                self.program, text, arguments, ".so", *self.link_inputs
            ).content

        try:
            built = link(*(OPENMP_FLAGS if self.form == "cpu_openmp" else []))
            # Directives beyond those of device code, such as tasks, need LLVM's library.
            if self.form == "cpu_openmp" and b"libomp.so.5" in built:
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


class Library:
    """A loaded library, which is unloaded once none of its functions is in use."""

    def __init__(
        self, library: bytes, descriptions: Sequence[xo.Kernel], recipe: Recipe | None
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
        self.symbols = load_anew(library, lambda name: self.ffi.dlopen(name, os.RTLD_NOW))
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
        built = self._recipe.strict().build(self._descriptions)
        return Library(built.library, self._descriptions, None)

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
