"""Tracks with the library in the current folder, and compares with stock Xsuite's result."""

from pathlib import Path

import numpy as np

from xsuite_context import LibraryContext
from xsuite_ring import build_ring, by_particle_id, make_particles, require_agreement

# No multiple of a vector's or a work-group's width.
PARTICLES = 503
TURNS = 20


def track(ring):
    particles = make_particles(ring._context, PARTICLES)
    ring.track(particles, num_turns=TURNS)
    return by_particle_id(particles)


if __name__ == "__main__":
    beam = track(build_ring(LibraryContext(Path("libtrack_line.so"))))
    print(require_agreement(beam, dict(np.load("stock.npz"))))
