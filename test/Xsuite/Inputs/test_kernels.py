"""Plain xobjects kernels, and the interface of the stock contexts."""

import inspect
import io
import os
import subprocess
import warnings

import numpy as np
import pytest
import xobjects as xo
from contexts import compare, fetch, make, on

import offloadcc
from kernels import COUNT, build, doubles, mapping, run

everywhere = on("default", "serial", "threads", "opencl")
on_cpus = on("default", "threads", without=["opencl"])


class Samples(xo.Struct):
    gain = xo.Float64
    values = xo.Float64[:]


def functions(context):
    source = """
/*gpukern*/ void k(const int n, /*gpuglmem*/ double *x) {
  int i = 0; //vectorize_over i n
  x[i] = x[i] > 1 ? log(x[i]) * x[i] + 0.1 : exp(x[i]) / 3;
  //end_vectorize
}"""
    return {"x": np.array(run(context, source, np.linspace(-3, 9, 1001)))}


@on("default", "exact", "serial", "threads", "opencl")
def test_math_functions(kind):
    compare(functions, kind, tolerance=1e-15)


@everywhere
def test_accessors_and_a_result(kind):
    context = make(kind)
    samples = Samples(gain=2, values=[1, 2, 4], _context=context)
    source = "double k(Samples s) { return Samples_get_gain(s) * Samples_get_values(s, 2); }"
    assert build(context, source, xo.Arg(Samples, name="s"), ret=xo.Arg(xo.Float64))(s=samples) == 8


@on("default", "opencl")
def test_a_null_pointer_and_an_xobject_array(kind):
    context = make(kind)
    source = mapping("x[i] += y ? y[i] : 5;").replace("double *x", "double *x, double *y")
    kernel = build(context, source, COUNT, doubles("x"), doubles("y"))
    x = xo.Float64[:]([1, 2], _context=context)
    kernel(n=2, x=x, y=None)
    kernel(n=0, x=x, y=None)
    assert list(x.to_nparray()) == [6, 7]


@on("default", "threads", "opencl")
def test_arguments_that_overlap(kind):
    context, n = make(kind), 40003
    source = mapping("x[i + by] = y[i] + 1;").replace("*x", "*x, GPUGLMEM double *y, int by")
    kernel = build(context, source, COUNT, doubles("x"), doubles("y"), xo.Arg(xo.Int32, name="by"))
    for by, expected in [(0, np.ones(n)), (n, np.ones(n)), (1, np.arange(1, n + 1))]:
        x = context.nparray_to_context_array(np.zeros(2 * n))
        kernel(n=n, x=x, y=x, by=by)
        assert np.array_equal(fetch(context, x)[by : by + n], expected)


SUM_THEN_SCALE = """
GPUKERN void k(int n, GPUGLMEM double *x) {
  double sum = 0;
  VECTORIZE_OVER(i, n); sum += x[i]; END_VECTORIZE;
  VECTORIZE_OVER(i, n); x[i] /= sum; END_VECTORIZE;
}"""


@on_cpus
def test_a_reduction(kind):
    assert run(make(kind), SUM_THEN_SCALE, [1, 3, 4]) == [0.125, 0.375, 0.5]


def test_several_launches_on_a_device():
    with pytest.warns(offloadcc.SlowKernelWarning, match="several launches"):
        assert run(make("opencl"), SUM_THEN_SCALE, [1, 3, 4]) == [0.125, 0.375, 0.5]


def test_source_for_one_device_alone():
    source = "__kernel void k(int n, __global double *x) { x[get_global_id(0)] *= 2; }"
    assert run(make("opencl"), source, [1, 2, 3]) == [2, 4, 6]
    assert run(make("opencl"), mapping("if (i == 1) return; x[i] = 0;"), [1, 2, 3]) == [0, 2, 0]


TABLE = "static const double table[20000] = {1, 2, [19999] = 3};"


@on("threads", "opencl")
def test_a_table_beyond_64_kilobytes(kind):
    assert run(make(kind), mapping("x[i] = table[(int)x[i]];", TABLE), [19999, 1]) == [3, 2]


@on_cpus
def test_what_device_code_may_not_do_runs_as_host_code(kind):
    source = mapping("_BitInt(7) small = x[i]; x[i] = 2 * small;")
    with pytest.warns(offloadcc.SlowKernelWarning, match=r"source_1\.c:4:.*_BitInt"):
        assert run(make(kind), source, [1, 2]) == [2, 4]


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize("directive", ["master", "single\n#pragma omp task"])
def test_host_code_has_the_contexts_threads(language, directive):
    source = f"""
GPUKERN __attribute__((noinline)) void count(double *x) {{
#pragma omp parallel
#pragma omp {directive}
  *x = omp_get_num_threads();
}}
GPUKERN void k(int n, double *x) {{ if (!getenv("")) count(x); }}"""
    descriptions, x = {"k": xo.Kernel([COUNT, doubles("x")])}, np.zeros(1)
    with pytest.warns(offloadcc.SlowKernelWarning):
        kernels = offloadcc.Context(5).build_kernels(
            descriptions, sources=[source], compiler_language=language
        )
    kernels["k"](n=1, x=x)
    assert x[0] == 5


def test_kernels_that_return_a_pointer_or_void():
    source, x = "GPUKERN void *k(int n, GPUGLMEM double *x) { return x + n; }", np.zeros(3)
    pointer = xo.Arg(xo.scalar.Void, pointer=True)
    kernel = build(make("default"), source, ret=pointer)
    assert int(kernel.ffi_interface.cast("size_t", kernel(n=2, x=x))) == x[2:].ctypes.data
    kernel = build(make("default"), mapping("x[i] = 1;"), ret=xo.Arg(xo.scalar.Void))
    assert kernel(n=2, x=x) is None and list(x) == [1, 1, 0]
    context = make("opencl")
    with pytest.raises(TypeError, match="k returns a pointer"):
        build(context, source, ret=pointer)(n=2, x=context.zeros(3, dtype=np.float64))


def test_other_files_and_libraries(tmp_path):
    (tmp_path / "twice.c").write_text("double twice(double v) { return 2 * v; }")
    subprocess.run(["gcc", "-shared", "-fPIC", "twice.c", "-o", "libtwice.so"], check=True)
    context, x = make("default"), np.array([3.0])
    source = mapping("x[i] = twice(x[i]);", "double twice(double);")
    for options in [
        {"extra_source_files": ["twice.c"]},
        {"extra_libraries": ["twice"], "extra_library_dirs": [tmp_path]},
        {"preload_libraries": [tmp_path / "libtwice.so"]},
    ]:
        with pytest.warns(offloadcc.SlowKernelWarning, match="twice"):
            kernels = context.build_kernels(
                {"k": xo.Kernel([COUNT, doubles("x")])},
                sources=['#include "xobjects/headers/common.h"', source],
                **options,
            )
        kernels["k"](n=1, x=x)
    assert x[0] == 24


def test_cxx():
    source = mapping("x[i] = square(x[i]);", "template <class T> T square(T v) { return v * v; }")
    descriptions, x = {"k": xo.Kernel([COUNT, doubles("x")])}, np.array([3.0])
    kernels = make("default").build_kernels(descriptions, sources=[source], compiler_language="c++")
    kernels["k"](n=1, x=x)
    assert x[0] == 9


@on("default", "opencl")
def test_the_options_of_add_kernels(kind, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/far.h").write_text("#define FAR 1000")
    options = {
        "extra_headers": [io.StringIO("#define HEADER 1"), '#include "far.h"'],
        "extra_compile_args": ("-DFLAG=10", "-I", str(tmp_path / "inner")),
        "apply_to_source": [lambda text: text.replace("LATER", "100")],
        "save_source_as": "saved.c",
    }
    assert run(make(kind), mapping("x[i] = HEADER + FLAG + LATER + FAR;"), [0], **options) == [1111]
    assert "HEADER + FLAG + 100" in (tmp_path / "saved.c").read_text()


def test_source_that_is_not_specialised():
    source = mapping("x[i] = 1; //only_for_context cuda")
    assert run(make("default"), source, [0], specialize=False) == [1]


def test_a_kernel_that_is_not_compiled():
    kernel = build(make("default"), "/*gpukern*/ void k(mistake", compile=False)
    assert "/*gpukern*/" in kernel.source and "/*gpukern*/" not in kernel.specialized_source
    with pytest.raises(ValueError, match="not compiled"):
        kernel(n=0, x=None)


def test_saved_kernels_load_again():
    descriptions, x = {"k": xo.Kernel([COUNT, doubles("x")])}, np.zeros(1)
    make("default").build_kernels(descriptions, "mine", "saved", [mapping("x[i] = 4;")])
    make("default").kernels_from_file("mine", descriptions, "saved")["k"](n=1, x=x)
    assert x[0] == 4


def test_arrays_of_the_wrong_kind():
    with pytest.raises(TypeError, match="float"):
        build(make("default"), mapping("x[i] = 4;"))(n=1, x=np.zeros(1, np.float32))
    with pytest.raises(TypeError, match="`x` of k must be on the device"):
        build(make("opencl"), mapping("x[i] = 4;"))(n=1, x=np.zeros(1))


def test_buffers_move_when_they_grow():
    context = make("opencl")
    buffer = context.new_buffer(capacity=256)
    first = xo.Float64[:]([1, 2], _buffer=buffer)
    kernel = build(context, mapping("x[i] *= 3;"))
    kernel(n=2, x=first)
    xo.Float64[:](1000, _buffer=buffer)
    kernel(n=2, x=first)
    assert list(fetch(context, first.to_nplike())) == [9, 18]


@pytest.mark.parametrize(
    ("ours", "stock"),
    [
        (offloadcc.ContextCpu, xo.ContextCpu),
        (offloadcc.ContextPyopencl, xo.ContextPyopencl),
        (offloadcc.ContextCupy, xo.ContextCupy),
    ],
)
def test_signatures_are_stocks(ours, stock):
    for method in ["build_kernels", "add_kernels", "plan_FFT"]:
        names = [list(inspect.signature(getattr(cls, method)).parameters) for cls in (ours, stock)]
        assert names[0] == names[1]


def test_constructors():
    threads = [
        (offloadcc.Context(), 0),
        (offloadcc.Context(3), 3),
        (offloadcc.Context("auto"), "auto"),
        (offloadcc.Context(omp_num_threads=2), 2),
        (offloadcc.Context("cpu_openmp"), "auto"),
        (offloadcc.Context("cpu_openmp", math="exact"), 0),
        (offloadcc.Context("cpu_serial"), 0),
    ]
    for context, count in threads:
        assert isinstance(context, xo.ContextCpu) and context.omp_num_threads == count
    device = offloadcc.Context("opencl", device="0.0", minimum_alignment=256)
    assert isinstance(device, xo.ContextPyopencl) and device.minimum_alignment == 256


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"target": "metal"}, "unknown target 'metal'"),
        ({"math": "fast"}, "'vector' or 'exact'"),
        ({"omp_num_threads": -1}, "'auto' or a count"),
        ({"target": "cpu_serial", "omp_num_threads": 2}, "one thread"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(ValueError, match=words):
        offloadcc.Context(**options)


def test_no_compiler(monkeypatch):
    monkeypatch.setitem(os.environ, "PATH", "")
    with pytest.raises(FileNotFoundError, match="not on the PATH"):
        build(make("default"), mapping(""))


@on("default", "opencl")
def test_each_build_has_static_variables_of_its_own(kind):
    source = """
    #include "xobjects/headers/common.h"
    static int64_t calls;
    GPUKERN void count(int64_t n, double *x) {
      calls++;
      VECTORIZE_OVER(i, n); x[i] = calls; END_VECTORIZE;
    }"""
    arguments = [xo.Arg(xo.Int64, name="n"), xo.Arg(xo.Float64, pointer=True, name="x")]
    contexts = [make(kind), make(kind)]
    for context in contexts:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", offloadcc.SlowKernelWarning)
            context.add_kernels(
                sources=[source], kernels={"count": xo.Kernel(args=arguments, n_threads="n")}
            )
        x = context.zeros(1, dtype=np.float64)
        context.kernels.count(n=1, x=x)
        assert fetch(context, x)[0] == 1


def test_sources_and_folders_as_people_save_them(tmp_path):
    folder = tmp_path / '50% "é" $x\u00a0\''
    folder.mkdir()
    (folder / "my step.h").write_text("#define STEP 2\n")
    text = "\ufeff" + mapping("x[i] += STEP;", '#include "my step.h"').replace("\n", "\r\n")
    (folder / "k.c").write_bytes(text.encode() + b" // caf\xe9")
    context = offloadcc.Context("cpu_serial", cache_dir=folder)
    assert run(context, folder / "k.c", [1], save_source_as="saved.c") == [3]
    assert run(context, text, [1], extra_include_dirs=[folder]) == [3]
    assert [*context.kernels["k"].recipe.program.users_headers()] == [folder / "my step.h"]


def test_a_line_of_vectorize_over_needs_no_semicolon():
    source = """/*gpukern*/ void k(int n, double *x) {
      int i = 0 //vectorize_over i n
      x[i] += i;
      //end_vectorize
    }"""
    assert run(make("default"), source, [1, 1]) == [1, 2]


def test_a_kernel_has_the_headers_that_stock_has_from_python():
    with pytest.warns(offloadcc.SlowKernelWarning, match="usleep"):
        assert run(make("default"), mapping("x[i] = usleep(1);"), [1]) == [0]
    assert run(make("default"), mapping("double s; sincos(0, &s, &x[i]);"), [5]) == [1]


def test_an_elements_kernel_that_calls_a_library_starts_no_threads_of_its_own():
    source = """GPUKERN void k(int n, double *particles, double *io_buffer) {
      if (getenv("")) return;
      VECTORIZE_OVER(i, n); particles[i] = sin(particles[i]); END_VECTORIZE;
    }"""
    arguments = [COUNT, doubles("particles"), doubles("io_buffer")]
    kernel = build(make("default"), source, *arguments)
    library = kernel.recipe.build([kernel.description]).library
    assert b"_ZGV" in library and b"__kmpc_fork_call" not in library


@pytest.mark.parametrize(
    ("threads", "words"), [(0, "one thread"), (2, "2 threads"), ("auto", "all threads")]
)
def test_repr_names_us_and_str_stays_stocks(threads, words):
    context = offloadcc.Context(omp_num_threads=threads)
    assert repr(context) == f"<offloadcc.Context cpu_openmp, vector math, {words}>"
    assert str(context) == str(xo.ContextCpu(omp_num_threads=threads))
