"""An instance of each class of element that xtrack exports, set so that it has an effect."""

import numpy as np
import xtrack as xt

PARTICLES = 67
SHIFTED = {"shift_x": 1e-4, "shift_y": -2e-4, "shift_s": 1e-3, "rot_s_rad": 0.02}
ERRORS = {"knl": [1e-5, 1e-3, 0.1], "ksl": [0, 1e-3]}
EDGES = {"edge_entry_active": 1, "edge_exit_active": 1}
FACES = {"edge_entry_angle": 0.02, "edge_exit_angle": 0.01, "edge_entry_fint": 0.5}
SAMPLING = {"start_at_turn": 0, "stop_at_turn": 2, "frev": 1e6, "sampling_frequency": 1e6}


def sliceable():
    bend = {"angle": 0.02, "k1": 0.05, "num_multipole_kicks": 3, "edge_entry_hgap": 0.02}
    return [
        xt.Bend(length=1, edge_entry_model="full", **bend, **FACES, **ERRORS),
        xt.RBend(length_straight=1, **bend, **FACES),
        xt.Quadrupole(length=0.3, k1=0.4, k1s=0.01, **EDGES, **SHIFTED),
        xt.Sextupole(length=0.2, k2=2, **EDGES),
        xt.Octupole(length=0.2, k3=30, **EDGES),
        xt.UniformSolenoid(length=0.5, ks=0.1, **EDGES),
        xt.Cavity(length=0.2, voltage=1e5, frequency=4e8, phase=0.3),
        xt.CrabCavity(length=0.2, crab_voltage=1e4, frequency=4e8, phase=0.3),
        xt.Multipole(length=0.2, isthick=True, **ERRORS),
        xt.Drift(length=0.4),
        xt.DriftExact(length=0.4),
        xt.Device(length=0.3),
    ]


def expansion(context):
    """This and the polygon run a kernel when they are made."""
    strengths = [[0.01, 0.002], [0.1, 0]]
    return xt.BFieldExpansion(length=0.2, knc=strengths, num_integration_steps=2, _context=context)


def cpu_only():
    field = xt.Spline4(val_start=0.01, der_start=0.002, val_end=0.02, der_end=0, mean=0.014)
    return [xt.SplineBoris(bs=field, by=(field, field), bx=field, length=0.3, n_steps=3)]


def others():
    random = np.random.default_rng(3)
    near_identity = np.eye(6) + 1e-3 * random.normal(size=(6, 6))
    lens = {"inner_radius": 1e-3, "outer_radius": 3e-3, "elens_length": 1, "voltage": 1e4}
    cooler = {"radius_e_beam": 0.03, "temp_perp": 0.1, "temp_long": 1e-3, "magnetic_field": 0.06}
    longitudinal = {"qs": 0.01, "bets": 100}
    return [
        xt.Marker(),
        xt.ReferenceEnergyIncrease(Delta_p0c=1e5),
        xt.ReferenceEnergyChange(p0c=2.0002e9),
        xt.XYShift(dx=1e-4, dy=2e-4),
        xt.Translation(shift_x=-1e-4, shift_y=1e-4),
        xt.Rotation(rot_s_rad=0.01, rot_x_rad=1e-4, rot_y_rad=-1e-4),
        xt.SRotation(angle=2),
        xt.XRotation(angle=0.01),
        xt.YRotation(angle=0.01),
        xt.ZetaShift(dzeta=1e-3),
        xt.TimeDelay(shift_zeta=1e-3),
        xt.Misalignment(dx=1e-4, theta=1e-4, psi=0.01, length=1, angle=0.01, h=0.01),
        xt.Elens(current=3, **lens),
        xt.NonLinearLens(knll=1e-6, cnll=0.05),
        xt.Wire(L_phy=1, L_int=2, current=100, xma=0.05, yma=0.04),
        xt.SimpleThinQuadrupole(knl=[0, -0.1]),
        xt.SimpleThinBend(knl=[0.01], hxl=0.01, length=0.5),
        xt.VariableSolenoid(length=0.3, ks_profile=[0.05, 0.1]),
        xt.Solenoid(length=0.3, ks=0.1),
        xt.Magnet(length=0.5, k0=0.01, angle=0.005, k1=-0.3, k2=1, num_multipole_kicks=2),
        xt.MagnetEdge(model="full", kn=[0.01, 0.1], ks=[0, 0], face_angle=0.02, length=1),
        xt.Wedge(angle=1e-4, k=0.01, k1=0.1),
        xt.RFMultipole(voltage=1e4, frequency=4e8, knl=[1e-5, 1e-3], phase_n=[0.2, 0.4]),
        xt.DipoleEdge(k=0.02, e1=0.05, hgap=0.02, fint=0.5, model="full"),
        xt.MultipoleEdge(kn=[0, 0.3], ks=[0, 0.1], order=1),
        xt.LineSegmentMap(qx=0.31, qy=0.32, betx=8, bety=5, dqx=2, det_xx=10, **longitudinal),
        xt.FirstOrderTaylorMap(m0=np.full(6, 1e-6), m1=near_identity),
        xt.SecondOrderTaylorMap(k=np.zeros(6), R=near_identity, T=np.full((6, 6, 6), 1e-3)),
        xt.ElectronCooler(current=2, length=1.5, **cooler),
        xt.ACDipole(volt=1e-4, freq=0.3, lag=0.1, ramp=[0, 1, 5, 6], plane="h"),
        xt.Exciter(samples=[1, -1, 2, 1], sampling_frequency=1e6, frev=1e6, knl=[1e-5]),
    ]


def apertures():
    """Each is a little tighter than the one before."""
    return [
        xt.LimitRect(min_x=-4.5e-3, max_x=4.5e-3, min_y=-2e-3, max_y=2e-3),
        xt.LimitRacetrack(min_x=-3.6e-3, max_x=4e-3, min_y=-2e-3, max_y=2e-3, a=2e-3, b=1e-3),
        xt.LimitEllipse(a=3.6e-3, b=1.5e-3),
        xt.LimitRectEllipse(max_x=2.6e-3, max_y=1e-3, a=3.6e-3, b=1.5e-3),
        xt.LongitudinalLimitRect(min_zeta=-0.07, max_zeta=0.07, min_pzeta=-1, max_pzeta=1),
    ]


def polygon(context):
    x, y = 2.5e-3 * np.array([[1, 0, -1, 0], [0, 1, 0, -1]])
    return xt.LimitPolygon(x_vertices=x, y_vertices=y, _context=context)


def monitors():
    return [
        xt.ParticlesMonitor(start_at_turn=0, stop_at_turn=2, num_particles=PARTICLES),
        xt.LastTurnsMonitor(n_last_turns=2, num_particles=PARTICLES),
        xt.BeamPositionMonitor(**SAMPLING),
        xt.BeamSizeMonitor(**SAMPLING),
        xt.BeamProfileMonitor(n=8, range=0.02, **SAMPLING),
        xt.BeamStatsMonitor(start_at_turn=0, stop_at_turn=2),
    ]


def slices(parents):
    """Returns a slice of each class that xtrack has for these named parents."""
    made = {}
    kinds = ["_thin", "_thick", "_drift", "_entry", "_exit"]
    for name, parent in parents.items():
        for kind in kinds:
            if cls := getattr(parent, f"{kind}_slice_class", None):
                made[name + kind] = cls(weight=0.5)
                made[name + kind].parent_name = name
    return made


def make_line(context, on_cpu):
    named = lambda elements: {type(each).__name__: each for each in elements}  # noqa: E731
    parents = named([*sliceable(), expansion(context), *(cpu_only() if on_cpu else [])])
    rest = named([*others(), *monitors()])
    elements = named([*apertures(), polygon(context)]) | parents | slices(parents) | rest
    return xt.Line(elements=elements, element_names=list(elements))
