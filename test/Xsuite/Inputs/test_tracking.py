"""A ring of thick and thin magnets, against stock Xsuite."""

import copy
import functools
import pickle

import numpy as np
import pytest
import xtrack as xt
from contexts import compare, make, on, stock_context, with_stock

import offloadcc
from xsuite_ring import make_particles, make_ring, require_agreement, to_arrays

# No multiple of a vector's, a block's or a work-group's width.
PARTICLES = 503
TURNS = 20


@functools.cache
def ring_on(context):
    ring = make_ring(thick=True)
    ring.insert("monitor", xt.LastTurnsMonitor(n_last_turns=4, num_particles=PARTICLES), at=0)
    ring.build_tracker(_context=context)
    return ring


def losses_and_monitors(context):
    ring, particles = ring_on(context), make_particles(context, PARTICLES, _capacity=PARTICLES + 9)
    ring.track(particles, num_turns=TURNS, turn_by_turn_monitor=True)
    record, last = ring.record_last_track, ring["monitor"].copy(_context=stock_context())
    results = to_arrays(particles) | {"last_x": last.x, "last_turn": last.at_turn}
    return results | {f"record_{name}": getattr(record, name) for name in ["x", "delta", "state"]}


@on("exact", "threads", "opencl")
def test_losses_and_monitors(kind):
    compare(losses_and_monitors, kind)


def test_the_ring_loses_particles_in_many_places():
    beam, ring = with_stock(losses_and_monitors), ring_on(stock_context())
    lost = beam["state"] == 0
    assert 0.05 < lost.mean() < 0.5
    assert len(set(beam["at_turn"][lost])) > 3
    stoppers = {type(ring.get(ring.element_names[at])) for at in beam["at_element"][lost]}
    assert stoppers == {xt.LimitEllipse, xt.LimitRect}


def in_memory_order(context):
    particles = make_particles(context, PARTICLES)
    ring_on(context).track(particles, num_turns=TURNS)
    counts = [particles._num_active_particles, particles._num_lost_particles]
    return to_arrays(particles, by_id=False) | {"counts": np.array(counts)}


@on("exact", without=["threads", "exact_threads", "opencl"])
def test_one_thread_keeps_stocks_order(kind):
    compare(in_memory_order, kind)


def test_threads_leave_lost_particles_at_the_end():
    beam, expected = in_memory_order(make("threads")), with_stock(in_memory_order)
    assert list(beam["counts"]) == list(expected["counts"])
    assert list(beam["state"] > 0) == list(expected["state"] > 0)


def parts_of_turns(context):
    """Has more particles than fit a block, and segments too short for blocks."""
    ring, particles = ring_on(context), make_particles(context, 5003)
    particles.state[3:40] = -5
    ring.track(particles, ele_start=0, ele_stop=5)
    ring.track(particles, ele_start=5, ele_stop=90, num_turns=2)
    ring.track(particles, ele_start=40, ele_stop=90, backtrack="force")
    few = make_particles(context, 3)
    ring.track(few, turn_by_turn_monitor="ONE_TURN_EBE")
    return to_arrays(particles) | {"by_element": ring.record_last_track.x}


@on("exact", "threads", "opencl")
def test_parts_of_turns(kind):
    compare(parts_of_turns, kind)


def optics(context):
    table = ring_on(context).twiss(method="4d")
    return {name: np.array(table[name]) for name in ["betx", "bety", "dx", "mux", "qy", "dqx"]}


@on("exact", "threads", "opencl")
def test_twiss(kind):
    # Twiss differentiates numerically.
    compare(optics, kind, tolerance=1e-5)


@on("exact", "threads", without=["opencl"])
@pytest.mark.parametrize("clone", [lambda x: pickle.loads(pickle.dumps(x)), copy.deepcopy])
def test_a_copied_line_tracks_with_offloadcc(kind, clone):
    context = make(kind)
    ring, particles = ring_on(context), make_particles(context, 50)
    ring.track(particles)
    other_ring, others = clone((ring, particles))
    other = other_ring._context
    assert other is not context and isinstance(other, offloadcc.Context)
    assert (other.math, other.omp_num_threads) == (context.math, context.omp_num_threads)
    ring.track(particles, num_turns=3)
    other_ring.track(others, num_turns=3)
    require_agreement(to_arrays(others), to_arrays(particles), 0)
    kernel, _ = other_ring.tracker.get_track_kernel_and_data_for_present_config()
    assert "OFFLOADCC_VECTOR(" in kernel.generated_source or kind == "serial"


def power_series(context):
    from xtrack.tpsa import ParticlesTpsa

    line = xt.Line(elements=[xt.Drift(length=2), xt.Multipole(knl=[0, 0.3, 2])])
    line.build_tracker(_context=context)
    series = ParticlesTpsa(order=2, p0c=2e9, x=1e-3, px=1e-4)
    line.track(series)
    return {"jacobian": np.array(series.jacobian())}


@pytest.mark.exhaustive
def test_power_series_are_cxx_with_a_library():
    with pytest.warns(offloadcc.SlowKernelWarning, match="host code"):
        compare(power_series, "exact")
