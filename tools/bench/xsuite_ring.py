"""A thick ring and a thin one, a beam for them, and the comparison of two tracked beams."""

import importlib
import math
from typing import Any

import numpy as np
import numpy.typing as npt
import xfields as xf
import xtrack as xt

CELLS = 12
COORDINATES = ["x", "px", "y", "py", "zeta", "delta", "s"]
FATE = ["particle_id", "state", "at_turn", "at_element"]

# A fraction of each coordinate's largest value. Rounding errors grow from turn to turn.
TOLERANCE = 1e-9

Arrays = dict[str, npt.NDArray[Any]]


def half_cell(sign: int, thick: bool) -> list[xt.BeamElement]:
    angle = math.pi / CELLS
    nonlinear = xt.Multipole(knl=[0, 0, sign * 0.2, 3.0], ksl=[0, 1e-3])
    if thick:
        focus = xt.Quadrupole(length=0.4, k1=sign * 0.7)
        # Left to itself, a bend this strong takes hundreds of kicks.
        bend = xt.Bend(length=3.0, angle=angle, num_multipole_kicks=7)
        gaps = [0.3, 0.3, 0.6]
    else:
        focus = xt.Multipole(knl=[0, sign * 0.28])
        bend = xt.Multipole(knl=[angle], hxl=angle, length=3.0)
        gaps = [0.5, 1.8, 2.3]
    drifts = [xt.Drift(length=gap) for gap in gaps]
    return [focus, drifts[0], nonlinear, drifts[1], bend, drifts[2]]


def make_ring(thick: bool) -> xt.Line:
    """Returns a FODO ring with apertures and a cavity."""
    elements = [xt.Cavity(voltage=2e5, frequency=4e7)]
    for _ in range(CELLS):
        elements += half_cell(+1, thick)
        elements.append(xt.LimitRect(min_x=-0.02, max_x=0.02, min_y=-0.014, max_y=0.014))
        elements += half_cell(-1, thick)
        elements.append(xt.LimitEllipse(a=0.03, b=0.02))
    ring = xt.Line(elements=elements)
    ring.particle_ref = xt.Particles(p0c=2e9)
    return ring


def with_physics(kind: str, context: Any) -> xt.Line:
    """Returns a ring with "mean" or "quantum" radiation, "space charge" or a "collimator"."""
    elements = list(make_ring(thick=kind == "mean").elements)
    if kind == "space charge":
        profile = xf.LongitudinalProfileQGaussian(number_of_particles=1e10, sigma_z=0.2)
        for place in range(len(elements), 0, -7):
            sizes = {"sigma_x": 8e-4, "sigma_y": 3e-4}
            kick = xf.SpaceChargeBiGaussian(length=1, longitudinal_profile=profile.copy(), **sizes)
            elements.insert(place, kick)
    if kind == "collimator":
        xc = importlib.import_module("xcoll")
        elements.append(xc.EverestCollimator(length=1e-3, jaw=0.02, material=xc.materials.Copper))
    ring = xt.Line(elements=elements)
    ring.build_tracker(_context=context, compile=False)
    if kind in ("mean", "quantum"):
        ring.configure_radiation(model=kind)
    return ring


def make_particles(context: Any, count: int, size: float = 1, **options: Any) -> xt.Particles:
    """Returns the same protons each time. At full size, the apertures stop some of them."""
    random = np.random.default_rng(1)
    widths = {"x": 8e-3, "px": 6e-4, "y": 3e-3, "py": 6e-4, "zeta": 0.2, "delta": 1e-3}
    coordinates = {name: random.normal(0, size * width, count) for name, width in widths.items()}
    return xt.Particles(_context=context, **{"p0c": 2e9} | coordinates | options)


def to_arrays(particles: xt.Particles, by_id: bool = True) -> Arrays:
    """With `by_id`, undoes the reordering of lost particles, which differs between contexts."""
    fetch = particles._context.nparray_from_context_array
    arrays = {name: np.array(fetch(getattr(particles, name))) for name in FATE + COORDINATES}
    order = np.argsort(arrays["particle_id"], kind="stable") if by_id else slice(None)
    return {name: array[order] for name, array in arrays.items()}


def require_agreement(actual: Arrays, expected: Arrays, tolerance: float = TOLERANCE) -> None:
    """Raises unless integers are equal and the rest agree. A tolerance of 0 compares bits."""
    if actual.keys() != expected.keys():
        raise AssertionError(f"{list(actual)} are not {list(expected)}")
    for name, wanted in expected.items():
        if wanted.dtype.kind != "f":
            np.testing.assert_array_equal(actual[name], wanted, err_msg=name)
            continue
        margin = tolerance * np.max(np.abs(wanted), initial=0, where=np.isfinite(wanted))
        np.testing.assert_allclose(actual[name], wanted, 0, margin, equal_nan=False, err_msg=name)
        if not tolerance:
            np.testing.assert_array_equal(np.signbit(actual[name]), np.signbit(wanted), name)
