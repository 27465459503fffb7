"""Synchrotron radiation and random numbers, against stock Xsuite."""

import functools

import numpy as np
import pytest
import xtrack as xt
from contexts import compare, fetch, on, with_stock

import offloadcc
from xsuite_ring import make_particles, make_ring, require_agreement, to_arrays

ELECTRONS = {"p0c": 1e9, "mass0": xt.ELECTRON_MASS_EV, "q0": -1}
COUNT = 101

default_context = functools.cache(offloadcc.Context)


@functools.cache
def ring_on(context):
    ring = make_ring(thick=False)
    ring.particle_ref = xt.Particles(**ELECTRONS)
    ring.elements[0].frequency = 20 * 299792458 / ring.get_length()
    ring.elements[0].phase = np.pi
    ring.build_tracker(_context=context, compile=False)
    return ring


def seeded(context):
    particles = make_particles(context, COUNT, size=0.1, **ELECTRONS)
    particles._init_random_number_generator(seeds=np.arange(1, COUNT + 1, dtype=np.uint32))
    return particles


def radiating(context):
    ring, results = ring_on(context), {}
    for model in ["mean", "quantum", "quantum-kick"]:
        ring.configure_radiation(model=model)
        particles = seeded(context)
        ring.track(particles, num_turns=3)
        results |= {f"{model}_{name}": value for name, value in to_arrays(particles).items()}
        results[f"{model}_generator"] = np.array(fetch(context, particles._rng_s1))
    return results


@on("exact", "default")
def test_radiation(kind):
    compare(radiating, kind, tolerance=1e-7)
    results = with_stock(radiating)
    assert np.all(results["mean_generator"] != results["quantum_generator"])
    assert np.all(results["mean_delta"] != results["quantum-kick_delta"])


@pytest.mark.parametrize("model", ["mean", "quantum"])
def test_a_particle_depends_neither_on_its_place_nor_on_the_others(model):
    context = default_context()
    ring = ring_on(context)
    ring.configure_radiation(model=model)
    assert "magnet_radiation_x" in (
        ring.tracker.get_track_kernel_and_data_for_present_config()[0].generated_source
    )
    whole = seeded(context)
    parts = [whole.filter(np.arange(COUNT) % n == n - 1) for n in [3, 20, COUNT]]
    for particles in [whole, *parts]:
        ring.track(particles, num_turns=3)
    for part in map(to_arrays, parts):
        chosen = {name: value[part["particle_id"]] for name, value in to_arrays(whole).items()}
        require_agreement(part, chosen, 0)


def photons(context):
    ring = ring_on(context)
    ring.configure_radiation(model="quantum")
    record = ring.start_internal_logging_for_elements_of_type(xt.Multipole, capacity=100000)
    ring.track(seeded(context))
    ring.stop_internal_logging_for_elements_of_type(xt.Multipole)
    count = record._index.num_recorded
    assert count > COUNT
    return {"energies": np.sort(fetch(context, record.photon_energy)[:count])}


@on("exact", "default")
def test_photon_log(kind):
    compare(photons, kind, tolerance=1e-7)


def damping(context, method="kick_as_co"):
    ring = ring_on(context)
    ring.configure_radiation(model="mean")
    table = ring.twiss(radiation_method=method, radiation_analysis=True)
    names = ["betx", "delta", "energy_loss", "damping_constants_s"]
    return {name: np.array(table[name]) for name in names}


@pytest.mark.parametrize(
    "method", ["kick_as_co", pytest.param("scale_as_co", marks=pytest.mark.exhaustive)]
)
def test_twiss_where_particles_follow_the_first(method):
    scenario = functools.partial(damping, method=method)
    compare(scenario, "exact")


@pytest.mark.exhaustive
def test_twiss_with_radiation_and_the_default_threads():
    ours = damping(offloadcc.Context(target="cpu_openmp"))
    require_agreement(ours, with_stock(damping), 1e-4)


def samples(context, generators=(xt.RandomNormal,)):
    return {
        generator.__name__: np.array(
            generator(_context=context).generate(n_samples=3 * COUNT, particles=seeded(context))
        )
        for generator in generators
    }


@on("exact", without=["opencl"])
def test_normal_numbers(kind):
    compare(samples, kind)


def other_samples(context):
    return samples(context, [xt.RandomUniform, xt.RandomUniformAccurate, xt.RandomExponential])


@on(without=["opencl"])
def test_other_numbers(kind):
    compare(other_samples, kind)
