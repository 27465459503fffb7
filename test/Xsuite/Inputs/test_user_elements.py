"""Elements that a user wrote in C, and the errors in them."""

import re
from pathlib import Path

import numpy as np
import pytest
import xobjects as xo
import xtrack as xt
from contexts import compare, fetch, make, on

import offloadcc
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
    files = map(Path.read_bytes, tmp_path.glob("*/objects/*"))
    (library,) = (content for content in files if b"_ZGV" in content)
    # The element's atomicAdd is a `lock cmpxchg` only where there are threads.
    has_lock = bool(re.search(rb"\xf0[\x48-\x4f]\x0f\xb1", library))
    assert has_lock == bool(make(kind).omp_num_threads)
    with xo.settings.override(cffi_forbid_compile=True):
        compare(kicked, kind, source=source)


def test_annotations_in_an_included_header(tmp_path):
    (tmp_path / "kick.h").write_text(KICK)
    context, particles = make("default"), xt.Particles(x=[1e-3, 2e-3, 3e-3])
    kick_class('#include "kick.h"')(strength=1, sides=[0, 0], _context=context).track(particles)
    np.testing.assert_allclose(particles.px, np.sin([0.1, 0.2, 0.3]))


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
