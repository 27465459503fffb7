"""Elements that a user wrote in C, and the errors in them."""

import numpy as np
import pytest
import xobjects as xo
import xtrack as xt
from contexts import compare, fetch, make, on

import offloadcc
from offloadcc.blocks import allows_blocks
from xsuite_ring import make_particles, to_arrays

KICK = """\
/*gpufun*/
void Kick_track_local_particle(KickData el, LocalParticle *part0) {
  const double strength = KickData_get_strength(el);
  //start_per_particle_block (part0->part)
    const double x = LocalParticle_get_x(part);
    LocalParticle_add_to_px(part, strength * sin(100 * x));
    if (x > 0.01)
      LocalParticle_set_state(part, -7);
    atomicAdd(KickData_getp1_sides(el, x > 0), 1);
  //end_per_particle_block
}
"""


def kick_class(source):
    class Kick(xt.BeamElement):
        _xofields = {"strength": xo.Float64, "sides": xo.Float64[:]}  # noqa: RUF012
        _extra_c_sources = [source]  # noqa: RUF012

    return Kick


def kicked(context, source=KICK):
    kick = kick_class(source)(strength=1e-4, sides=[0, 0], _context=context)
    line = xt.Line(elements=[kick, xt.Drift(length=1)])
    line.build_tracker(_context=context)
    particles = make_particles(context, 1501)
    line.track(particles, num_turns=12)
    return to_arrays(particles) | {"sides": np.array(fetch(context, kick.sides))}


@on("exact", "threads", "opencl")
def test_a_users_element(kind):
    compare(kicked, kind)


@on("default", "threads", without=["opencl"])
def test_an_element_that_calls_a_library_leaves_its_line_in_lanes(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("OFFLOADCC_CACHE", str(tmp_path))
    source = KICK.replace("KickData_get_strength(el)", 'getenv("") ? 0 : KickData_get_strength(el)')
    compare(kicked, kind, source=source)
    assert any(b"_ZGV" in file.read_bytes() for file in tmp_path.glob("*/objects/*"))
    with xo.settings.override(cffi_forbid_compile=True):
        compare(kicked, kind, source=source)


def test_tracking_in_blocks_leaves_the_count_of_threads():
    offered = offloadcc.Context("auto").omp_get_max_threads
    before, context = offered(), make("threads")
    line = xt.Line(elements=[xt.Drift(length=1)])
    line.build_tracker(_context=context)
    line.track(make_particles(context, 5000), num_turns=12)
    assert offered() == before


def test_annotations_in_an_included_header(tmp_path):
    (tmp_path / "kick.h").write_text(KICK)
    context, particles = make("default"), xt.Particles(x=[1e-3, 2e-3, 3e-3])
    kick_class('#include "kick.h"')(strength=1, sides=[0, 0], _context=context).track(particles)
    np.testing.assert_allclose(particles.px, np.sin([0.1, 0.2, 0.3]))


def test_an_element_that_uses_its_particles_index_is_not_given_blocks():
    source = KICK.replace("strength * sin(100 * x)", "1e-9 * part->ipart").replace("0.01", "9")
    beam = kicked(make("threads"), source)
    start = make_particles(None, 1501).px
    np.testing.assert_allclose(beam["px"] - start, 12e-9 * np.arange(1501), atol=1e-16)


def test_an_element_that_counts_its_passages_is_not_given_blocks():
    counting = "KickData_set_strength(el, strength + 1);\n  //start"
    context = offloadcc.Context(omp_num_threads=1)
    cls = kick_class(KICK.replace("//start", counting).replace("atomicAdd", "//"))
    kick = cls(strength=0, sides=[0, 0], _context=context)
    line = xt.Line(elements=[kick])
    line.build_tracker(_context=context)
    line.track(make_particles(context, 5000), num_turns=15)
    assert kick.strength == 15


DAMPER = """\
#include "xtrack/headers/track.h"
GPUFUN void Kick_track_local_particle(KickData el, LocalParticle *part0) {
  double sum = 0;
  START_PER_PARTICLE_BLOCK(part0, part);
    sum += LocalParticle_get_x(part);
  END_PER_PARTICLE_BLOCK;
  START_PER_PARTICLE_BLOCK(part0, part);
    LocalParticle_set_py(part, sum);
  END_PER_PARTICLE_BLOCK;
}
"""


def test_an_element_that_sums_over_its_particles_is_not_given_blocks():
    context = offloadcc.Context(omp_num_threads=1)
    line = xt.Line(elements=[kick_class(DAMPER)(strength=0, sides=[0, 0], _context=context)])
    line.build_tracker(_context=context)
    particles = xt.Particles(x=np.full(5000, 2.0**-20), _context=context)
    line.track(particles, num_turns=15)
    assert set(particles.py) == {5000 * 2.0**-20}


def test_a_line_of_stock_elements_is_given_blocks():
    line = xt.Line(elements=[xt.Drift(length=1)])
    line.build_tracker(_context=make("threads"))
    assert line.tracker.get_track_kernel_and_data_for_present_config()[0]._blocks


@pytest.mark.parametrize(
    ("before", "inside", "is_allowed"),
    [
        ("", "", True),
        ("double *k = KickData_getp1_sides(el, 0);", "double a = k[0], *b = &a; *b += 1;", True),
        ("static const double k[] = {1, 2};", "for (int j = 0; j < 2;) f(k, &j);", True),
        ("// ipart\n", "double v[2]; v[0] = x >= 1; Pair p; p.a = x == 2;", True),
        ("", "double a = part->ipart;", False),
        ("double a = LocalParticle_get__num_active_particles(part0);", "", False),
        ("static int calls; calls++;", "", False),
        ("KickData_getp1_sides(el, 0)[0] += 1;", "", False),
        ("double *k = KickData_getp1_sides(el, 0); *k = 2 * *k;", "", False),
        ("double sum = 0;", "sum = sum + x;", False),
        ("double sum[2] = {0};", "sum[x > 0]++;", False),
        ("double sum = 0;", "add(&sum, x);", False),
        ("double sum[1] = {0};", "add(sum, x);", False),
    ],
)  # fmt: skip
def test_which_elements_of_a_user_are_given_blocks(before, inside, is_allowed):
    source = KICK.replace("  //start", f"{before}\n//start").replace("  //end", f"{inside}\n//end")
    kernel = xt.Tracker._compile_kernel_from_classes(
        make("threads"), xt.Line().config, [kick_class(source)._XoStruct], compile=False
    )["kernel"]
    assert allows_blocks(kernel.recipe.program) == is_allowed


MISTAKES = {
    "syntax": ("LocalParticle_get_x(part);", "LocalParticle_get_x(part)", 5, "expected ';'"),
    "misspelt field": ("get_strength", "get_strenght", 3, "KickData_get_strenght"),
}


@pytest.mark.parametrize(
    ("kind", "mistake"),
    [("default", "syntax"), ("threads", "misspelt field"), ("opencl", "syntax")],
)
def test_a_mistake_has_its_file_and_line(kind, mistake, tmp_path):
    right, wrong, line, words = MISTAKES[mistake]
    file = tmp_path / 'my "odd" kick.h'
    file.write_text(KICK.replace(right, wrong))
    with pytest.raises(offloadcc.CompileError, match=words) as caught:
        kicked(make(kind), file)
    assert (caught.value.file, caught.value.line) == (str(file), line)
    assert f"{file}:{line}:" in str(caught.value)


def test_a_mistake_in_a_string_is_counted_from_its_start():
    with pytest.raises(offloadcc.CompileError, match=r"Kick_source_\d\.h:6:.*'sine'"):
        kicked(make("default"), KICK.replace("sin(", "sine("))
