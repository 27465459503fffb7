"""Faults that Xsuite's users have met. test_cuda.py has those of CUDA."""

import gc
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import xobjects as xo
import xtrack as xt
from contexts import fetch, make, on

import offloadcc
from kernels import build, mapping, run
from xsuite_ring import make_particles


class Row(xo.Struct):
    cells = xo.Float64[:]


def test_a_cast_that_drops_global():
    source = mapping("double *plain = (double *)(char *)x; plain[i] += 1;")
    assert run(make("opencl"), source, [1, 2]) == [2, 3]


def test_a_local_address_for_a_global_parameter():
    helper = "GPUFUN void bump(GPUGLMEM double *p) { *p += 1; }"
    source = mapping("double own = 10; bump(&own); bump(x + i); x[i] *= own;", helper)
    assert run(make("opencl"), source, [1, 2]) == [22, 33]


def test_an_unqualified_pointer_from_an_accessor():
    context = make("opencl")
    row = Row(cells=[1, 2], _context=context)
    source = "GPUKERN void k(Row row) { double *p = Row_getp1_cells(row, 0); p[1] += p[0]; }"
    build(context, source, xo.Arg(Row, name="row"))(row=row)
    assert row.cells[1] == 3


@pytest.mark.parametrize(("kind", "step"), [("default", 1), ("threads", 2), ("opencl", 3)])
def test_comment_annotations_in_an_included_header(kind, step):
    Path("annotated.h").write_text("""
/*gpukern*/ void k(int n, /*gpuglmem*/ double *x) {
  int i = 0; //vectorize_over i n
  x[i] += 1; //only_for_context cpu_serial
  x[i] += 2; //only_for_context cpu_openmp
  x[i] += 3; //only_for_context opencl
  //end_vectorize
}""")
    assert run(make(kind), '#include "annotated.h"', [0, 0, 0]) == [step] * 3


@on("default", "threads", "opencl")
@pytest.mark.parametrize("count", [1, 257, 1009])
def test_a_count_that_is_no_multiple_of_the_block_size(kind, count):
    context = make(kind)
    x = context.zeros(1100, dtype=np.float64)
    kernel = build(context, mapping("x[i] += 1;"))
    # More threads than iterations must do no harm either.
    for kernel.description.n_threads in ["n", 1100]:
        kernel(n=count, x=x)
    assert list(fetch(context, x)) == [2] * count + [0] * (1100 - count)


@on("default", "opencl")
def test_an_array_at_an_odd_offset(kind):
    context = make(kind)
    x = context.zeros(40, dtype=np.float64)
    build(context, mapping("x[i] += 1;"))(n=30, x=x[3:])
    assert list(fetch(context, x)) == [0] * 3 + [1] * 30 + [0] * 7


def test_many_builds_do_not_grow_the_process():
    def mapped_files():
        return {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}

    def build_some(values):
        for value in values:
            assert run(make("default"), mapping(f"x[i] = {value};", " " * 100_000), [0]) == [value]
        gc.collect()
        return tracemalloc.get_traced_memory()[0], {f for f in mapped_files() if ".so" in f}

    tracemalloc.start()
    before, libraries_before = build_some([1, 1, 1])
    after, libraries_after = build_some([2, 3, 4] * 4)
    tracemalloc.stop()
    assert libraries_after <= libraries_before
    assert after - before < 100_000


class ThreadCounter(xt.BeamElement):
    _xofields = {"unused": xo.Float64}  # noqa: RUF012
    _extra_c_sources = [  # noqa: RUF012
        """
GPUFUN void ThreadCounter_track_local_particle(ThreadCounterData el, LocalParticle *part0) {
  const int threads = omp_get_num_threads();
  START_PER_PARTICLE_BLOCK(part0, part);
    LocalParticle_set_x(part, threads);
  END_PER_PARTICLE_BLOCK;
}"""
    ]


@pytest.mark.parametrize(("count", "threads"), [(200, 1), (20000, 16)])
def test_few_particles_are_not_spread_over_many_threads(count, threads, monkeypatch):
    context, counts = offloadcc.Context(omp_num_threads=16), []
    swap = context._openmp.swap_threads
    monkeypatch.setattr(context._openmp, "swap_threads", lambda n: counts.append(n) or swap(n))
    xt.Drift(length=1, _context=context).track(make_particles(context, count))
    assert counts[0] == threads


def test_an_element_of_a_user_gets_every_thread():
    context = offloadcc.Context(omp_num_threads=16)
    particles = make_particles(context, 200)
    ThreadCounter(_context=context).track(particles)
    assert set(particles.x) == {16}


def test_a_serial_kernel_is_not_loaded_for_openmp():
    source = """
GPUKERN void k(int n, double *x) {
#ifdef XO_CONTEXT_CPU_OPENMP
  x[0] = omp_get_max_threads();
#endif
}"""
    results = [run(offloadcc.Context(threads), source, [0]) for threads in [0, 2, 5, 0]]
    assert results == [[0], [2], [5], [0]]


@on("default", "threads", "opencl")
def test_a_missing_function_is_found_by_the_build(kind):
    with pytest.raises(offloadcc.CompileError, match=r"source_1\.c:4:.*absent"):
        build(make(kind), mapping("x[i] = absent(i);", "double absent(int);"))
    with pytest.raises(offloadcc.CompileError, match="undeclared function 'k'"):
        build(make(kind), "")
