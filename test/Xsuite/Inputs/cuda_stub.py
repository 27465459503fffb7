"""The part of CuPy that builds and launches. It compiles with NVRTC, and runs nothing."""

import ctypes
import re
from ctypes import byref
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


class Nvrtc:
    """CuPy's binding of NVRTC."""

    NVRTCError = RuntimeError

    def __init__(self):
        ctypes.CDLL(toolkit_file("nvidia-cuda-nvrtc", "lib/libnvrtc-builtins.so.13.0"))
        self.library = ctypes.CDLL(toolkit_file("nvidia-cuda-nvrtc", "lib/libnvrtc.so.13"))
        self.getVersion = lambda: (13, 0)
        self.getSupportedArchs = lambda: (75, 90)
        self.createProgram, self.compileProgram = self.create, self.compile
        self.destroyProgram = lambda program: self.library.nvrtcDestroyProgram(byref(program))
        self.getPTX = lambda program: self.read(program, "PTX")
        self.getCUBIN = lambda program: self.read(program, "CUBIN")
        self.getProgramLog = lambda program: self.read(program, "ProgramLog").decode()

    def create(self, source, name, headers, names):
        program = ctypes.c_void_p()
        self.library.nvrtcCreateProgram(byref(program), source.encode(), None, 0, None, None)
        return program

    def compile(self, program, options):
        flags = (ctypes.c_char_p * len(options))(*(option.encode() for option in options))
        if self.library.nvrtcCompileProgram(program, len(flags), flags):
            raise self.NVRTCError(self.getProgramLog(program))

    def read(self, program, wanted):
        size = ctypes.c_size_t()
        getattr(self.library, f"nvrtcGet{wanted}Size")(program, byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(self.library, f"nvrtcGet{wanted}")(program, text)
        return text.raw[:-1]


def raw_module(code, options):
    nvrtc, module = Nvrtc(), Module()
    program = nvrtc.createProgram(code, "", (), ())
    nvrtc.compileProgram(program, (*options, "-ftz=true"))
    module.load(nvrtc.getPTX(program))
    return module


class Module:
    def load(self, code):
        self.is_cubin = code.startswith(b"\x7fELF")
        self.ptx = "" if self.is_cubin else code.decode()
        modules.append(self)

    def get_function(self, name):
        if self.is_cubin:
            return None
        parameters = re.search(rf"\.entry {name}\((.*?)\)", self.ptx, re.DOTALL)[1]
        bits = [int(count) for count in re.findall(r"\.[usfb](\d+) ", parameters)]

        def launch(grid, block, arguments, shared_mem):
            assert [8 * a.nbytes if isinstance(a, np.generic) else 64 for a in arguments] == bits
            launches.append((grid, block, arguments))

        return launch


def install(monkeypatch, capability="100"):
    """By default the device is newer than NVRTC knows, and so is given PTX."""
    cuda = SimpleNamespace(
        Device=lambda: SimpleNamespace(compute_capability=capability),
        MemoryPointer=Pointer,
        Module=Module,
        get_cuda_path=lambda: None,
        runtime=SimpleNamespace(is_hip=False),
    )
    cupy = SimpleNamespace(RawModule=raw_module, ndarray=Array, cuda=cuda)
    monkeypatch.setattr(context_cupy, "cupy", cupy)
    monkeypatch.setattr(context_cupy, "nvrtc", Nvrtc())
    monkeypatch.setattr(xo.context, "available", [*xo.context.available, xo.ContextCupy])
