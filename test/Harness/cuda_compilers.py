"""Compiles a CUDA source with NVRTC or nvcc, from NVIDIA's Python packages. Nothing is run."""

import argparse
import ctypes
import importlib.metadata
import subprocess
import sys
import tempfile
from pathlib import Path

ARCHITECTURE = "--gpu-architecture=compute_80"


def toolkit_file(package, path):
    return str(importlib.metadata.distribution(package).locate_file(f"nvidia/cu13/{path}"))


def compile_with_nvrtc(source):
    """Returns whether the source compiled, and the compiler's messages."""
    # NVRTC opens its builtins by name, and their folder is on no search path.
    ctypes.CDLL(toolkit_file("nvidia-cuda-nvrtc", "lib/libnvrtc-builtins.so.13.0"))
    nvrtc = ctypes.CDLL(toolkit_file("nvidia-cuda-nvrtc", "lib/libnvrtc.so.13"))

    program = ctypes.c_void_p()
    nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.read_bytes(), bytes(source), 0, None, None
    )
    options = (ctypes.c_char_p * 2)(ARCHITECTURE.encode(), b"--device-int128")
    status = nvrtc.nvrtcCompileProgram(program, len(options), options)

    size = ctypes.c_size_t()
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return status == 0, log.value.decode()


def compile_with_nvcc(source):
    """Returns whether the source compiled, and the compiler's messages."""
    nvcc = toolkit_file("nvidia-cuda-nvcc", "bin/nvcc")
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(
            [nvcc, ARCHITECTURE, "--gpu-code=sm_80", "-x", "cu", "-c", source, "-o", f"{folder}/o"],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    return result.returncode == 0, result.stdout


COMPILERS = {"nvrtc": compile_with_nvrtc, "nvcc": compile_with_nvcc}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", choices=COMPILERS)
    parser.add_argument("source", type=Path)
    arguments = parser.parse_args()
    compiled, messages = COMPILERS[arguments.compiler](arguments.source)
    print(messages, end="", file=sys.stderr)
    sys.exit(0 if compiled else 1)


if __name__ == "__main__":
    main()
