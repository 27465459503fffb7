"""The context for the targets cpu_openmp and cpu_serial."""

import numbers
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import xobjects as xo
from xobjects.context_cpu import _preload_shared_libraries

from . import prebuilt
from .context import Context, Math, Target
from .cpu_kernel import Kernel, LineKernel
from .library import Library, Recipe
from .openmp import OpenMP
from .source import Descriptions, Program, is_tracker, write_source

Threads = int | Literal["auto"]
Paths = Sequence[str | Path]

# With this, each particle scales its radiation as the first one did.
_IN_ORDER = "#define XTRACK_SYNRAD_SCALE_SAME_AS_FIRST"


class ContextCpu(Context, xo.ContextCpu, targets=("cpu_serial", "cpu_openmp")):  # type: ignore[misc]
    """`omp_num_threads` means what it does in xobjects.

    With 0, the source is read as in the serial context, and runs on one thread. The default is
    "auto" if the target "cpu_openmp" is named and math is not exact, and otherwise 0.
    """

    def __init__(
        self,
        target: Target | Threads | None = None,
        *,
        omp_num_threads: Threads | None = None,
        math: Math = "vector",
        cache_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        if target == "auto" or not isinstance(target, str | None):
            if omp_num_threads is not None:
                raise TypeError("the number of threads is given twice")
            target, omp_num_threads = None, target
        self._threads_are_named = omp_num_threads is not None
        if omp_num_threads is None:
            omp_num_threads = "auto" if target == "cpu_openmp" and math != "exact" else 0
        is_count = isinstance(omp_num_threads, numbers.Integral) and int(omp_num_threads) >= 0
        if not is_count and omp_num_threads != "auto":
            raise ValueError(f"omp_num_threads must be 'auto' or a count, not {omp_num_threads!r}")
        if target == "cpu_serial":
            if omp_num_threads not in (0, 1):
                raise ValueError("cpu_serial has one thread; use the target cpu_openmp")
            omp_num_threads = 0
        super().__init__(
            target or "cpu_openmp", math=math, cache_dir=cache_dir, omp_num_threads=omp_num_threads
        )

    @property
    def openmp_enabled(self) -> bool:
        # xtrack refuses twiss with radiation if this is true. We can run it, so only those who
        # asked for threads meet the refusal, as they would with stock Xsuite.
        return self._threads_are_named and self.omp_num_threads != 0

    def explain(self, line: Any) -> str:
        """Says how threads track a line of this context, and why if that is the slower way."""
        if line.tracker is None or line._context is not self:
            raise ValueError("the line has no tracker in this context; call line.build_tracker")
        kernel: LineKernel = line.tracker.get_track_kernel_and_data_for_present_config()[0]
        return kernel.explain()

    def _traits(self) -> list[str]:
        count = self.omp_num_threads
        threads = "all threads" if count == "auto" else f"{count} threads"
        return [*super()._traits(), "one thread" if count in (0, 1) else threads]

    @property
    def _openmp(self) -> OpenMP:
        return OpenMP.get(lambda: self._compiler)

    def omp_get_max_threads(self) -> int:
        if self.omp_num_threads == "auto":
            return self._openmp.get_threads()
        return max(1, int(self.omp_num_threads))

    def omp_set_num_threads(self, count: int) -> None:
        if not self.omp_num_threads or count < 1:
            raise ValueError("this needs a context with threads, and a count of at least 1")
        self.omp_num_threads: Threads = count

    def build_kernels(
        self,
        kernel_descriptions: Descriptions,
        module_name: str | None = None,
        containing_dir: str | Path = ".",
        sources: Sequence[Any] | None = None,
        specialize: bool = True,
        apply_to_source: Sequence[Callable[[str], str]] = (),
        save_source_as: str | Path | None = None,
        extra_compile_args: Sequence[str] = (),
        extra_link_args: Sequence[str] = (),
        extra_include_dirs: Paths = (),
        extra_libraries: Sequence[str] = (),
        extra_library_dirs: Paths = (),
        preload_libraries: Paths = (),
        extra_cdef: str | None = "",
        extra_classes: Sequence[Any] = (),
        extra_headers: Sequence[Any] = (),
        compile: bool | str = True,
        compiler_language: str = "c",
        extra_source_files: Paths | None = None,
    ) -> dict[str, Kernel]:
        includes, libraries, folders = self.get_installed_c_source_and_library_paths()
        program = Program(
            kernel_descriptions,
            sources=sources,
            extra_classes=extra_classes,
            extra_headers=extra_headers,
            apply_to_source=apply_to_source,
            specialize=specialize,
            include_folders=[*includes, *extra_include_dirs],
            flags=extra_compile_args,
        )
        files = [str(Path(f).absolute()) for f in [*(extra_source_files or ()), *preload_libraries]]
        folders = [Path(folder).absolute() for folder in [*folders, *extra_library_dirs]]
        libraries = [*libraries, *extra_libraries]
        link_flags = [*files, *extra_link_args, *(f"-l{name}" for name in libraries)]
        for folder in folders:
            link_flags += [f"-L{folder}", "-Xlinker", f"-rpath={folder}"]
        archives = [f"{folder}/lib{name}.a" for folder in folders for name in libraries]
        target = "cpu_serial" if _IN_ORDER in program.source else self.target
        form = target if self.omp_num_threads else "cpu_serial"
        is_cxx = compiler_language == "c++"
        recipe = Recipe(self._compiler, program, target, form, is_cxx, link_flags, files + archives)

        if save_source_as is not None or module_name:
            Path(containing_dir).mkdir(parents=True, exist_ok=True)
        if save_source_as is not None:
            write_source(Path(containing_dir, save_source_as), program.specialised(form))

        kernels = {name: Kernel(self, each, recipe) for name, each in kernel_descriptions.items()}
        if is_tracker(kernel_descriptions):
            kernels["track_line"] = LineKernel(self, kernel_descriptions["track_line"], recipe)
        if not compile:
            for kernel in kernels.values():
                kernel.compiles = False
            return kernels

        _preload_shared_libraries(preload_libraries)
        if is_tracker(kernel_descriptions) and not module_name:
            # xtrack lists the kernels of every element too, and never calls them.
            kernels["track_line"].build()
        elif kernels:
            descriptions = list(kernel_descriptions.values())
            built = None if module_name else prebuilt.find(recipe, descriptions)
            built = built or recipe.build(descriptions)
            library = Library(built.library, descriptions, recipe)
            for kernel in kernels.values():
                kernel.bind(library, built.emitted)
            if module_name:
                saved = _saved_library(module_name, containing_dir)
                # Writing over a library would change the code of whoever has loaded it.
                saved.unlink(missing_ok=True)
                saved.write_bytes(built.library)
        return kernels

    def kernels_from_file(
        self,
        module_name: str,
        kernel_descriptions: Descriptions,
        containing_dir: str | Path = ".",
        preload_libraries: Paths = (),
    ) -> dict[str, Kernel]:
        """Loads kernels that `build_kernels` saved under this `module_name`."""
        for name, description in kernel_descriptions.items():
            description.pyname = name
            description.c_name = description.c_name or name
        _preload_shared_libraries(preload_libraries)
        file = _saved_library(module_name, containing_dir)
        library = Library(file.read_bytes(), list(kernel_descriptions.values()), None)
        kernels = {name: Kernel(self, each, None) for name, each in kernel_descriptions.items()}
        for kernel in kernels.values():
            kernel.bind(library, None)
        return kernels


def _saved_library(module_name: str, folder: str | Path) -> Path:
    """It is no Python module, so it does not have the name of one."""
    return Path(folder, f"{module_name}.offloadcc.so").absolute()
