"""The part of CuPy that builds and launches. It compiles with NVRTC, and runs nothing."""

import ctypes
import re
from types import SimpleNamespace

import numpy as np
import xobjects as xo
from xobjects import context_cupy

from cuda_compilers import toolkit_file

modules = []
launches = []


class Pointer:
    def __init__(self, mem, offset):
        self.mem, self.ptr = mem, mem.ptr + offset

    def __int__(self):
        return self.ptr


class Array:
    def __init__(self, start, offset):
        self.data = Pointer(SimpleNamespace(ptr=start), offset)


class Module:
    def __init__(self, code, options):
        ctypes.CDLL(toolkit_file("nvidia-cuda-nvrtc", "lib/libnvrtc-builtins.so.13.0"))
        nvrtc = ctypes.CDLL(toolkit_file("nvidia-cuda-nvrtc", "lib/libnvrtc.so.13"))
        program, size = ctypes.c_void_p(), ctypes.c_size_t()
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), code.encode(), None, 0, None, None)
        flags = (ctypes.c_char_p * len(options))(*(option.encode() for option in options))
        failed = nvrtc.nvrtcCompileProgram(program, len(flags), flags)
        wanted = "ProgramLog" if failed else "PTX"
        getattr(nvrtc, f"nvrtcGet{wanted}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{wanted}")(program, text)
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
        assert not failed, text.value.decode()
        self.ptx = text.value.decode()
        modules.append(self)

    def get_function(self, name):
        parameters = re.search(rf"\.entry {name}\((.*?)\)", self.ptx, re.DOTALL)[1]
        bits = [int(count) for count in re.findall(r"\.[usfb](\d+) ", parameters)]

        def launch(grid, block, arguments, shared_mem):
            assert [8 * a.nbytes if isinstance(a, np.generic) else 64 for a in arguments] == bits
            launches.append((grid, block, arguments))

        return launch


def install(monkeypatch):
    cuda = SimpleNamespace(MemoryPointer=Pointer, runtime=SimpleNamespace(is_hip=False))
    cupy = SimpleNamespace(RawModule=Module, ndarray=Array, cuda=cuda)
    monkeypatch.setattr(context_cupy, "cupy", cupy)
    nvrtc = SimpleNamespace(getVersion=lambda: (13, 0))
    monkeypatch.setattr(context_cupy, "nvrtc", nvrtc, raising=False)
    monkeypatch.setattr(xo.context, "available", [*xo.context.available, xo.ContextCupy])
