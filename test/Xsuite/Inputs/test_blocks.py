"""Threads take blocks of particles only where no element could tell."""

import numpy as np
import pytest
import xobjects as xo
import xtrack as xt
from contexts import make

import offloadcc
from offloadcc.obstacles import doubts
from xsuite_ring import make_particles

IN_BLOCKS = "threads take blocks of particles"

# Line 2 has what comes before the function, and line 4 its body.
SOURCE = """\
#include "xtrack/headers/track.h"
{}
GPUFUN void @_track_local_particle(@Data el, LocalParticle *part0) {{
{}
}}
"""
WORDS = {
    "EACH": "START_PER_PARTICLE_BLOCK(part0, part);",
    "DONE": "END_PER_PARTICLE_BLOCK;",
    "KICK(": "LocalParticle_add_to_px(part, ",
    "POSITION": "LocalParticle_get_x(part)",
    "NUMBER": "LocalParticle_get_particle_id(part)",
    "TABLE": "@Data_getp1_table(el, 0)",
}


def element(name, body, before="", **fields):
    source = SOURCE.format(before, body)
    for word, code in WORDS.items():
        source = source.replace(word, code)
    members = {
        "_xofields": {"strength": xo.Float64, "table": xo.Float64[4], **fields},
        "_extra_c_sources": [source.replace("@", name)],
        "_depends_on": [xt.RandomNormal],
    }
    # A class that is made in this way has one of Xsuite's modules as its own.
    return type(xt.BeamElement)(name, (xt.BeamElement,), members)


INDEPENDENT = {
    "Getters": ("double k = @Data_get_strength(el); EACH KICK(k * sin(TABLE[1])); DONE",),
    "Common": ("double q = LocalParticle_get_q0(part0); EACH KICK(q * part->mass0); DONE",),
    "Helper": (
        "EACH double k; @_find(part, TABLE, &k); KICK(k); DONE",
        "GPUFUN void @_find(LocalParticle *part, const double *t, double *k) "
        "{ if (POSITION > 0) { *k = t[0]; return; } *k = t[1]; }",
    ),
    "BlockInHelper": (
        "for (int i = 0; i < 3; i++) @_step(part0, i);",
        "GPUFUN void @_step(LocalParticle *part0, int i) { EACH KICK(i); DONE }",
    ),
    "Macro": ("EACH SHIFT(part, y); DONE", "#define SHIFT(p, c) p->c[p->ipart] += 1"),
    "Header": ("EACH KICK(cube(POSITION)); DONE", '#include "cube.h"'),
    "Prepared": ("double k[2]; k[0] = 1; k[1] = TABLE[0]; EACH KICK(k[POSITION > 0]); DONE",),
    "Record": (
        "@_pair p = {TABLE, 2}; EACH KICK(p.items[p.count - 1]); DONE",
        "typedef struct { const double *items; int count; } @_pair;",
    ),
    "Scratch": ("double x; int i; EACH x = POSITION; for (i = 0; i < 3; i++) KICK(x * i); DONE",),
    "Jumps": (
        "if (!TABLE[0]) return; EACH if (POSITION > 0) continue; "
        "for (int i = 0;; i++) if (i > POSITION) break; goto on; KICK(1); on:; DONE",
    ),
    "Tables": ("static const double c[] = {1, 2}; EACH KICK(c[1] * @_k); DONE", "double @_k = 3;"),
    "TwoResults": ("EACH double s, c; sincos(POSITION, &s, &c); KICK(s * c); DONE",),
    "Noise": ("EACH KICK(RandomNormal_generate(part)); DONE",),
    "Loss": ('EACH if (POSITION > 1) LocalParticle_kill_particle(part, -3); DONE',),
    "Report": ('EACH if (POSITION > 1) printf("lost at %g", POSITION); DONE',),
    "Heap": ("EACH double *t = malloc(16); t[1] = POSITION; KICK(t[1]); free(t); DONE",),
    "Histogram": ("EACH atomicAdd(TABLE + (POSITION > 0), @Data_get_strength(el)); DONE",),
}  # fmt: skip

OTHERS, DATA, OUTSIDE = "may use another particle", "changes its own data", "memory from outside"
DEPENDENT = {
    "Place": (OTHERS, "EACH KICK(part->ipart); DONE"),
    "Counter": ("place in the arrays", "EACH KICK(_part_block_idx); DONE"),
    "Count": (OTHERS, "EACH KICK(LocalParticle_get__num_active_particles(part)); DONE"),
    "ByNumber": (OTHERS, "EACH KICK(part->y[NUMBER]); DONE"),
    "Zeroth": (OTHERS, "EACH KICK(part->y[0]); DONE"),
    "First": (OTHERS, "double x = LocalParticle_get_x(part0); EACH KICK(x); DONE"),
    "FirstInside": (OTHERS, "EACH KICK(LocalParticle_get_x(part0)); DONE"),
    "Next": ("address of a particle", "EACH KICK((&part->x[part->ipart])[1]); DONE"),
    "Wider": ("another type", "EACH KICK(*(double *)&part->_rng_s1[part->ipart]); DONE"),
    "Address": ("into a number", "EACH KICK((intptr_t)&part->x[part->ipart] % 64); DONE"),
    "Copy": ("copies a `LocalParticle`", "EACH LocalParticle other = *part; DONE"),
    "Pairs": ("inside another", "EACH EACH KICK(1); DONE DONE"),
    "Charge": ("not its particle's own", "part0->q0 += 1;"),
    "Break": ("jumps out", "EACH if (POSITION > 0) break; KICK(1); DONE"),
    "Return": ("jumps out", "EACH if (POSITION > 0) return; KICK(1); DONE"),
    "Goto": ("jumps out", "EACH if (POSITION > 0) goto end; KICK(1); DONE end:;"),
    "Setter": (DATA, "@Data_set_strength(el, 1);"),
    "History": (DATA, "memmove(TABLE + 1, TABLE, 24);"),
    "Fraction": (DATA, "modf(TABLE[0] + 1.5, TABLE);"),
    "Later": (DATA, "double own, *p = &own; for (int i = 0; i < 2; i++) { *p = 1; p = TABLE; }"),
    "Passages": ("atomic operation other", "atomicAdd(TABLE, 1.0);"),
    "Ticket": ("result of an atomic", "EACH KICK(atomicAdd(TABLE, 1.0)); DONE"),
    "Feedback": ("may read", "EACH KICK(@Data_get_table(el, 0)); atomicAdd(TABLE, 1.); DONE"),
    "Static": ("static variable", "static int calls; calls++;"),
    "OfThread": ("host code", "@_calls++;", "_Thread_local int @_calls;"),
    "Library": ("library", "unsigned short seed[3] = {1}; EACH KICK(erand48(seed)); DONE"),
    "Prints": ("prints outside", 'printf("a turn");'),
    "Sum": ("carries 'sum'", "double sum = 0; EACH sum += POSITION; DONE"),
    "Last": ("carries 'x'", "double x = 0; EACH x = POSITION; DONE EACH KICK(x); DONE"),
    "Stale": ("carries 'x'", "double x = 0; EACH if (NUMBER) x = POSITION; KICK(x); DONE"),
    "Skipped": ("carries 'x'", "double x = 0; EACH if (NUMBER) goto on; x = 1; on: KICK(x); DONE"),
    "Aliased": ("may carry", "double x = 0, *p = &x; EACH KICK(*p); x = POSITION; DONE"),
    "Bins": (OUTSIDE, "double n[2] = {0}; EACH n[POSITION > 0]++; DONE"),
    "Through": (
        OUTSIDE,
        "double sum = 0; EACH @_add(&sum, POSITION); DONE",
        "GPUFUN void @_add(double *sum, double x) { *sum += x; }",
    ),
    "Forged": ("anywhere", "EACH KICK(*(double *)(intptr_t)TABLE[0]); DONE"),
    "Bytes": ("pointers as another type", "double *p = 0; memcpy(&p, TABLE, 8); *p = 1;"),
    "Union": ("union", "union { double d, *p; } u; u.d = TABLE[0]; *u.p = 1;"),
    "Recursion": ("recursive", "@_f(3);", "int @_f(int n) { return n ? @_f(n - 1) : 0; }"),
}  # fmt: skip


def doubts_about(*classes):
    structs = [cls._XoStruct for cls in classes]
    monitors = [xt.ParticlesMonitor, xt.MultiElementMonitor]
    built = xt.Tracker._compile_kernel_from_classes(
        make("threads"), xt.Line().config, structs, extra_classes=monitors, compile=False
    )
    return doubts(built["kernel"].recipe, structs)


def test_ordinary_elements_are_proved_independent(tmp_path):
    (tmp_path / "cube.h").write_text("static double cube(double x) { return x * x * x; }")
    assert doubts_about(*(element(name, *code) for name, code in INDEPENDENT.items())) == {}


def test_each_way_to_notice_other_particles_is_named():
    found = doubts_about(*(element(name, *case[1:]) for name, case in DEPENDENT.items()))
    wrong = [name for name, case in DEPENDENT.items() if case[0] not in found.get(name, "")]
    assert {name: found.get(name) for name in wrong} == {}


def test_data_that_other_elements_can_reach_is_a_doubt():
    assert "xo.Ref" in doubts_about(element("Reader", "", other=xo.Ref(xo.Float64[:])))["Reader"]


def test_a_line_that_only_threads_see_is_a_doubt(tmp_path):
    (tmp_path / "step.h").write_text("part0->q0 += 1; //only_for_context cpu_openmp\n")
    assert "step.h" in doubts_about(element("Guarded", '#include "step.h"'))["Guarded"]


def line_of(context, *elements, **config):
    line = xt.Line(elements=list(elements))
    line.config.update(config)
    line.build_tracker(_context=context)
    return line


def test_an_ordinary_element_gets_blocks_and_they_leave_the_count_of_threads():
    offered = offloadcc.Context("auto").omp_get_max_threads
    before, context = offered(), make("threads")
    counter = element("Histogram", *INDEPENDENT["Histogram"])(strength=1, _context=context)
    line, particles = line_of(context, counter), make_particles(context, 5000)
    assert context.explain(line) == IN_BLOCKS
    line.track(particles, num_turns=12)
    assert counter.table[1] == 12 * (particles.x > 0).sum()
    assert offered() == before


def test_an_element_that_could_tell_gets_the_shares_of_stock_xsuite():
    context = make("threads")
    leader = element("First", DEPENDENT["First"][1])(_context=context)
    line = line_of(context, leader)
    assert context.explain(line).startswith("threads share the arrays: First_source_")
    assert f".h:4: First {OTHERS}" in context.explain(line)
    # Each of two threads has half of the particles, however few they are.
    for count in [10, 5000]:
        particles = xt.Particles(x=np.arange(count) / 2**20, _context=context)
        line.track(particles, num_turns=15)
        leader.track(particles)
        firsts = particles.x[[0, count // 2]]
        np.testing.assert_array_equal(particles.px, np.repeat(16 * firsts, count // 2))


def test_a_line_that_leaves_lost_particles_in_place_gets_no_blocks():
    context = make("threads")
    line = line_of(context, xt.Drift(length=1), XT_OMP_SKIP_REORGANIZE=True)
    particles = xt.Particles(px=np.full(5000, 2.0**-20), _context=context)
    particles.state[:100] = 0
    particles._num_active_particles = 4900
    line.track(particles, num_turns=15)
    assert set(particles.at_turn[particles.state > 0]) == {15}
    assert "XT_OMP_SKIP_REORGANIZE" in context.explain(line)


def test_a_line_of_stock_elements_is_explained():
    for kind, way in [("threads", IN_BLOCKS), ("default", "one thread")]:
        context = make(kind)
        assert context.explain(line_of(context, xt.Drift(length=1))) == way
    with pytest.raises(ValueError, match="no tracker in this context"):
        context.explain(xt.Line(elements=[xt.Drift(length=1)]))
