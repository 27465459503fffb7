"""Compiles emitted CUDA, with each of the two backends that xobjects offers.

The stock routes would change results. CuPy and xobjects add -ftz=true to NVRTC's options, and
xobjects gives Clang no floating-point option.
"""

import subprocess
from collections.abc import Callable, Sequence

from xobjects import context_cupy, settings

from .cache import Cache, Product
from .errors import CompileError


def _capability_of_device() -> int:
    return int(context_cupy.cupy.cuda.Device().compute_capability)


def _cached(cache: Cache, key: object, make: Callable[[], bytes]) -> bytes:
    return cache.fetch(key, lambda _: Product(make())).content


def with_nvrtc(cache: Cache, source: str, flags: Sequence[str], capability: int | None) -> bytes:
    """Returns PTX for a named capability, and else the best form that the device can load."""
    nvrtc = context_cupy.nvrtc
    options = ["--std=c++17", "-w", *flags]
    is_cubin = False
    if context_cupy.cupy.cuda.runtime.is_hip:
        options += ["-ffp-contract=off"]
    else:
        if capability is None:
            own = _capability_of_device()
            capability = max((c for c in nvrtc.getSupportedArchs() if c <= own), default=own)
            is_cubin = capability == own
        options += [f"-arch={'sm' if is_cubin else 'compute'}_{capability}"]
        # NVRTC refuses an option that is given twice.
        options += [] if any("fmad" in flag for flag in flags) else ["--fmad=false"]
        options += ["--device-int128"] if "__int128" in source else []
        if settings.cuda_fast_compile and nvrtc.getVersion() >= (12, 9):
            options += ["--Ofast-compile=min"]

    def make() -> bytes:
        program = nvrtc.createProgram(source, "kernels.cu", (), ())
        try:
            nvrtc.compileProgram(program, tuple(options))
            return bytes((nvrtc.getCUBIN if is_cubin else nvrtc.getPTX)(program))
        except nvrtc.NVRTCError:
            log = nvrtc.getProgramLog(program)
            raise CompileError(f"NVRTC refused the generated source:\n{log}") from None
        finally:
            nvrtc.destroyProgram(program)

    return _cached(cache, [source, options, nvrtc.getVersion(), _capability_of_device()], make)


def with_clang(clang: str, source: str, capability: int | None) -> bytes:
    """Returns PTX."""
    toolkit = context_cupy.cupy.cuda.get_cuda_path()
    command = [
        *[clang, "-xcuda", "--cuda-device-only", "-std=c++17", "-w", "-O3", "-ffp-contract=off"],
        f"--cuda-gpu-arch=sm_{capability or _capability_of_device()}",
        *([f"-I{toolkit}/include"] if toolkit else []),
        *["-S", "-", "-o", "-"],
    ]
    done = subprocess.run(command, input=source.encode(), capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        raise CompileError(f"{clang} refused the generated source:\n{said}")
    return done.stdout
