"""Takes turns between CuPy, a library of offloadcc's, and emitted source that CuPy launches."""

import ctypes
from pathlib import Path

import cupy
import numpy

library = ctypes.CDLL("./libscale.so")
library.scale.argtypes = [ctypes.c_int64, ctypes.c_double, ctypes.c_void_p]
library.offloadcc_register_memory.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
emitted = cupy.RawKernel(Path("scale.cu").read_text(), "scale", options=("--std=c++17",))

ours = numpy.arange(1000.0)
library.offloadcc_register_memory(ours.ctypes.data, ours.nbytes)
theirs = cupy.arange(1000.0)
for _ in range(3):
    theirs *= 3
    library.scale(ours.size, 2, ours.ctypes.data)
    emitted((2,), (64,), (numpy.int64(theirs.size), numpy.float64(5), theirs))
print(int(ours.sum()) // 499500, int(theirs.sum()) // 499500)
