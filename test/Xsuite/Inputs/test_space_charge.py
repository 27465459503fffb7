"""xfields, against stock Xsuite."""

import numpy as np
import pytest
import xfields as xf
import xobjects as xo
import xtrack as xt
from contexts import compare, fetch, make, on

from xsuite_ring import make_particles, to_arrays


def kicks(element, context):
    particles = make_particles(context, 1003, size=0.3, weight=1e8, px=0, py=0)
    element.track(particles)
    beam = to_arrays(particles)
    assert np.count_nonzero(beam["px"]) > 900
    return beam


def frozen(context):
    profile = xf.LongitudinalProfileQGaussian(
        _context=context, number_of_particles=1e11, sigma_z=0.1
    )
    element = xf.SpaceChargeBiGaussian(
        _context=context, length=1, longitudinal_profile=profile, sigma_x=3e-3, sigma_y=1e-3
    )
    return kicks(element, context)


# xfields has one Faddeeva function for the serial context, and a coarser one for the others.
@on("exact", "default", "opencl", without=["exact_threads"])
def test_frozen_space_charge(kind):
    compare(frozen, kind, tolerance=1e-7)


def particle_in_cell(context):
    element = xf.SpaceCharge3D(
        _context=context,
        length=1,
        x_range=(-0.012, 0.012),
        y_range=(-0.005, 0.005),
        z_range=(-0.3, 0.3),
        nx=16,
        ny=16,
        nz=8,
        solver="FFTSolver2p5D",
        gamma0=2.35,
    )
    return kicks(element, context) | {"rho": fetch(context, element.fieldmap.rho)}


# Threads deposit charge in no fixed order.
@on("exact", "opencl", without=["exact_threads"])
def test_particle_in_cell(kind):
    compare(particle_in_cell, kind)


def beam_beam(context):
    flat = xf.BeamBeamBiGaussian2D(
        other_beam_q0=1,
        other_beam_num_particles=1e11,
        other_beam_Sigma_11=9e-6,
        other_beam_Sigma_33=1e-6,
    )
    sigmas = {"11": 9e-6, "12": 1e-8, "22": 1e-8, "33": 1e-6, "34": 1e-9, "44": 1e-8}
    sliced = xf.BeamBeamBiGaussian3D(
        phi=1e-3,
        alpha=0.3,
        other_beam_q0=1,
        slices_other_beam_num_particles=[3e10] * 3,
        slices_other_beam_zeta_center=[0.05, 0, -0.05],
        **{f"slices_other_beam_Sigma_{name}": value for name, value in sigmas.items()},
    )
    line = xt.Line(elements=[flat, xt.Drift(length=1), sliced])
    line.build_tracker(_context=context)
    return kicks(line, context)


@on(without=["exact_threads"])
def test_beam_beam(kind):
    compare(beam_beam, kind, tolerance=1e-7)


@on("default", "opencl")
@pytest.mark.parametrize("order", ["C", "F"])
def test_fft_plan(kind, order):
    context = make(kind)
    values = np.asarray(np.random.default_rng(2).normal(size=(8, 4, 3)), complex, order=order)
    data = context.nparray_to_context_array(values.copy(order))
    plan = context.plan_FFT(data, axes=(0, 1))
    plan.transform(data)
    np.testing.assert_allclose(fetch(context, data), np.fft.fftn(values, axes=(0, 1)), atol=1e-12)
    plan.itransform(data)
    np.testing.assert_allclose(fetch(context, data), values, atol=1e-12)


def test_wakes_ask_for_the_exact_type():
    from xfields.beam_elements.waketracker.convolution import _ConvData

    convolution = _ConvData.__new__(_ConvData)
    convolution._context = make("default")
    np.testing.assert_allclose(convolution.my_rfft(np.ones(4)), [4, 0, 0])
    assert type(make("opencl")) not in (xo.ContextCpu, xo.ContextCupy)
