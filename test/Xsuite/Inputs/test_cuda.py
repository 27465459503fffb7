"""The CUDA context, as far as it goes with no GPU: NVRTC compiles, and nothing runs.

cuda_stub.py stands in for CuPy.
"""

import re
from pathlib import Path

import cuda_stub
import numpy as np
import pytest
import xobjects as xo
import xtrack as xt

import offloadcc
from cuda_compilers import toolkit_file
from kernels import build, mapping


@pytest.fixture
def context(monkeypatch):
    cuda_stub.install(monkeypatch)
    return offloadcc.Context("cuda", default_block_size=128)


def test_without_cupy(monkeypatch):
    monkeypatch.setattr(xo.context, "available", [xo.ContextCpu])
    with pytest.raises(ImportError, match="needs CuPy"):
        offloadcc.Context("cuda")


def test_a_launch_has_the_kernels_parameters_and_enough_blocks(context):
    assert isinstance(context, xo.ContextCupy)
    build(context, mapping("x[i] += 1;"))(n=257, x=cuda_stub.Array(start=4096, offset=24))
    grid, block, (count, memory, offset) = cuda_stub.launches.pop()
    assert (grid, block, count, int(memory), offset) == ((3,), (128,), 257, 4096, 24)


def test_pow_of_an_int_and_hexadecimal_floats(context):
    build(context, mapping("x[i] = pow(x[i], n) + 0x1.8p-1;"))
    assert f"0d{np.float64(0.75).view(np.uint64):016X}" in cuda_stub.modules[-1].ptx


@pytest.mark.parametrize(("math", "fused"), [("vector", True), ("exact", False)])
def test_exact_math_does_not_fuse(context, math, fused):
    with xo.settings.override(cuda_fast_compile=False):
        build(offloadcc.Context("cuda", math=math), mapping("x[i] = x[i] * x[i] + 3;"))
    assert ("fma.rn.f64" in cuda_stub.modules[-1].ptx) == fused


# A product that another statement adds, and floats that may be subnormal.
UNFUSED = mapping("float p = (float)x[i] * (float)x[i + n]; x[i] = p + (float)n;")


def require_unchanged_arithmetic(ptx):
    # Without `.rn`, the driver would still be free to fuse the two.
    assert "mul.rn.f32" in ptx and "add.rn.f32" in ptx and ".ftz" not in ptx


@pytest.mark.parametrize("options", [{}, {"math": "exact"}, {"cuda_compute_capability": 75}])
def test_nvrtc_neither_flushes_nor_fuses(context, options):
    with xo.settings.override(cuda_fast_compile=False):
        build(offloadcc.Context("cuda", **options), UNFUSED)
    require_unchanged_arithmetic(ptx := cuda_stub.modules[-1].ptx)
    assert f".target sm_{options.get('cuda_compute_capability', 90)}" in ptx


def test_clang_neither_flushes_nor_fuses(context):
    # NVIDIA's Python packages lack two of the files that Clang wants of a toolkit.
    toolkit = Path(toolkit_file("nvidia-cuda-nvcc", "bin/nvcc")).parents[1]
    for header in ["curand_mtgp32_kernel.h", "nv/target"]:
        Path(header).parent.mkdir(exist_ok=True)
        Path(header).touch()
    clang = Path("clang").absolute()
    clang.write_text(f'#!/bin/sh\nexec clang++-22 --cuda-path="{toolkit}" -I. "$@"\n')
    clang.chmod(0o755)
    with xo.settings.override(cuda_compiler=str(clang)):
        build(offloadcc.Context("cuda", backend="clang"), UNFUSED)
    require_unchanged_arithmetic(cuda_stub.modules[-1].ptx)


def test_a_device_that_nvrtc_knows_gets_machine_code(monkeypatch):
    cuda_stub.install(monkeypatch, capability="90")
    build(offloadcc.Context("cuda"), UNFUSED)
    assert cuda_stub.modules[-1].is_cubin


def test_a_mistake_under_a_cuda_guard(context):
    with pytest.raises(offloadcc.CompileError, match=r"source_1\.c:4:.*'absent'"):
        build(context, mapping("x[i] = absent; //only_for_context cuda"))


def test_xfields_kernels_with_dynamic_shared_memory(context):
    from xfields.beam_elements.temp_slicer import TempSlicer

    with pytest.warns(offloadcc.SlowKernelWarning, match="built by stock Xsuite"):
        TempSlicer._XoStruct.compile_class_kernels(context, extra_classes=[xt.Particles._XoStruct])
    assert ".extern .shared" in cuda_stub.modules[-1].ptx


def tracking_kernel(context, line):
    line.build_tracker(compile=False)
    classes = line.tracker._tracker_data_base.kernel_element_classes
    monitors = [xt.ParticlesMonitor, xt.MultiElementMonitor]
    xt.Tracker._compile_kernel_from_classes(context, line.config, classes, monitors)
    return cuda_stub.modules[-1].ptx


def test_a_line_with_radiation_and_its_tables(context):
    line = xt.Line(elements=[xt.Multipole(knl=[0.1], hxl=0.1, length=1)])
    line.config.XTRACK_MULTIPOLE_NO_SYNRAD = False
    ptx = tracking_kernel(context, line)
    assert ".entry python_entry_track_line(" in ptx
    assert sum(map(int, re.findall(r"^\.global .*?\[(\d+)\]", ptx, re.MULTILINE))) > 1 << 16


@pytest.mark.exhaustive
def test_a_line_of_all_classes(context):
    from elements import make_line

    line = make_line(offloadcc.Context(), on_cpu=False)
    assert ".entry python_entry_track_line(" in tracking_kernel(context, line)
