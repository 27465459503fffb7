"""Every class of element that xtrack exports, against stock Xsuite."""

import functools
import inspect

import elements
import numpy as np
import pytest
import xobjects as xo
import xtrack as xt
from contexts import compare, make, on, with_stock

from xsuite_ring import make_particles, to_arrays

GENERATORS = {"RandomUniform", "RandomUniformAccurate", "RandomNormal", "RandomExponential"}
ELSEWHERE = {
    # These two cannot be made.
    "BeamElement",
    "DipoleFringe",
    # xtrack does not ship its C source.
    "TempRF",
    # Tracking makes this one.
    "MultiElementMonitor",
    # test_radiation.py and the tests below have these.
    *GENERATORS,
    "RandomRutherford",
    "SyncTime",
}


def test_the_line_has_every_class():
    classes = {
        n for n, c in vars(xt).items() if inspect.isclass(c) and issubclass(c, xt.BeamElement)
    }
    line = elements.make_line(make("exact"), on_cpu=True)
    assert classes - {type(line.get(name)).__name__ for name in line.element_names} == ELSEWHERE


def recorded(element):
    """Returns the arrays in a monitor's data."""
    data = element.copy(_context=xo.ContextCpu())._xobject.data
    arrays = (getattr(data, field.name) for field in data._fields)
    return np.concatenate([a.to_nparray().ravel() for a in arrays if hasattr(a, "to_nparray")])


def whole_line(context, on_cpu=True):
    line = elements.make_line(context, on_cpu)
    line.build_tracker(_context=context)
    particles = make_particles(context, elements.PARTICLES, size=0.25)
    line.track(particles, multi_element_monitor_at=["Drift", "Wire"] if on_cpu else None)
    results = to_arrays(particles)
    assert 0.1 < np.mean(results["state"] > 0) < 0.9
    if on_cpu:
        results["at_two_elements"] = np.array(line.record_multi_element_last_track.get("x"))
    return results | {n: recorded(line.get(n)) for n in line.element_names if "Monitor" in n}


line_for_devices = functools.partial(whole_line, on_cpu=False)


@on("exact")
def test_one_line_of_all_classes(kind):
    scenario = line_for_devices if kind == "opencl" else whole_line
    if kind == "exact_threads":
        # Threads add to the monitors' sums in no fixed order.
        ours, stock = scenario(make(kind)), with_stock(scenario)
        for name in stock:
            np.testing.assert_allclose(ours[name], stock[name], 1e-12 * ("Monitor" in name))
    else:
        compare(scenario, kind, tolerance=1e-8)


def test_spline_boris_is_refused_on_a_device_as_in_stock():
    with pytest.raises(NotImplementedError, match="only supports CPU"):
        elements.cpu_only()[0].copy(_context=make("opencl"))


ALONE = [*elements.sliceable(), *elements.cpu_only(), *elements.others(), *elements.apertures()]


@pytest.mark.exhaustive
@pytest.mark.parametrize("element", ALONE, ids=lambda element: type(element).__name__)
def test_an_elements_own_kernel(element):
    def scenario(context):
        particles = make_particles(context, elements.PARTICLES)
        element.copy(_context=context).track(particles)
        return to_arrays(particles)

    compare(scenario, "exact")


def scattering(context):
    generator = xt.RandomRutherford(_context=context, A=0.001, B=50, lower_val=1e-3, upper_val=0.02)
    particles = make_particles(context, 20)
    particles._init_random_number_generator(seeds=np.arange(1, 21, dtype=np.uint32))
    return {"angles": np.array(generator.generate(n_samples=100, particles=particles))}


@on(without=["opencl"])
def test_rutherford_scattering(kind):
    compare(scattering, kind)


def coasting(context):
    from xtrack import synctime

    line = xt.Line(elements=[xt.Drift(length=10) for _ in range(6)])
    synctime.install_sync_time_at_collective_elements(line, at_element_names=["e2", "e4"])
    line.build_tracker(_context=context)
    zeta, delta = np.linspace(-25, 25, 30), np.linspace(-0.03, 0.03, 30)
    particles = xt.Particles(_context=context, p0c=1e9, zeta=zeta, delta=delta)
    line.track(particles, num_turns=20)
    return to_arrays(particles)


@on(without=["opencl"])
def test_sync_time(kind):
    compare(coasting, kind)
