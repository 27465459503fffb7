"""A small ring and a beam for it, and the comparison of two tracked beams."""

import math
from typing import Any

import numpy as np
import numpy.typing as npt
import xobjects as xo
import xtrack as xt

CELLS = 12
COORDINATES = ["x", "px", "y", "py", "zeta", "delta", "s"]
FATE = ["particle_id", "state", "at_turn", "at_element"]

# A fraction of each coordinate's largest value. Rounding errors grow from turn to turn.
TOLERANCE = 1e-9

Beam = dict[str, npt.NDArray[Any]]


def half_cell(sign: int) -> list[xt.BeamElement]:
    angle = math.pi / CELLS
    return [
        xt.Quadrupole(length=0.4, k1=sign * 0.7),
        xt.Drift(length=0.3),
        xt.Multipole(knl=[0, 0, sign * 0.2, 3.0], ksl=[0, 1e-3]),
        xt.Drift(length=0.3),
        # Left to itself, a bend this strong takes hundreds of kicks.
        xt.Bend(length=3.0, angle=angle, num_multipole_kicks=7),
        xt.Drift(length=0.6),
    ]


def build_ring(context: xo.ContextCpu) -> xt.Line:
    """Returns a FODO ring whose tracker has its kernel from `context`."""
    elements = [xt.Cavity(voltage=2e5, frequency=4e7)]
    for _ in range(CELLS):
        elements += half_cell(+1)
        elements.append(xt.LimitRect(min_x=-0.02, max_x=0.02, min_y=-0.014, max_y=0.014))
        elements += half_cell(-1)
        elements.append(xt.LimitEllipse(a=0.03, b=0.02))
    ring = xt.Line(elements=elements)
    ring.build_tracker(_context=context, use_prebuilt_kernels=False)
    return ring


def make_particles(context: xo.ContextCpu, count: int) -> xt.Particles:
    """Returns the same protons each time. The apertures stop some of them."""
    random = np.random.default_rng(1)
    widths = {"x": 8e-3, "px": 6e-4, "y": 3e-3, "py": 6e-4, "zeta": 0.2, "delta": 1e-3}
    coordinates = {name: random.normal(0, width, count) for name, width in widths.items()}
    return xt.Particles(_context=context, p0c=2e9, **coordinates)


def by_particle_id(particles: xt.Particles) -> Beam:
    """Undoes the reordering of lost particles, which differs between contexts."""
    order = np.argsort(particles.particle_id)
    return {name: np.array(getattr(particles, name))[order] for name in FATE + COORDINATES}


def require_agreement(actual: Beam, expected: Beam) -> str:
    """Raises unless the beams agree to rounding and lost the same particles at the same places."""
    for name in FATE:
        np.testing.assert_array_equal(actual[name], expected[name], err_msg=name)
    worst = 0.0
    for name in COORDINATES:
        scale = np.max(np.abs(expected[name]))
        np.testing.assert_allclose(
            actual[name], expected[name], 0, TOLERANCE * scale, equal_nan=False, err_msg=name
        )
        worst = max(worst, np.max(np.abs(actual[name] - expected[name])) / scale)
    lost = np.count_nonzero(expected["state"] <= 0)
    count = len(expected["state"])
    return f"The same {lost} of {count} particles are lost; coordinates agree to {worst:.1e}."
