"""Times Xsuite's tracking on one thread, built by offloadcc and by stock Xsuite."""

import argparse
import contextlib
import math
import os
import subprocess
import time
from pathlib import Path

import xtrack as xt

from xsuite_context import LibraryContext, StockContext, tracking_flags, tracking_source
from xsuite_ring import Beam, build_ring, by_particle_id, make_particles, require_agreement


def build_library(folder: Path) -> Path:
    source, library = folder / "track_line.c", folder / "libtrack_line.so"
    source.write_text(tracking_source())
    output = ["--offload-targets=cpu_openmp", "-shared", "-fPIC", "-o", str(library)]
    subprocess.run(["offloadcc", *tracking_flags(), source, *output], check=True)
    return library


def timed_tracking(ring: xt.Line, count: int, turns: int) -> tuple[float, Beam]:
    particles = make_particles(ring._context, count)
    start = time.perf_counter()
    ring.track(particles, num_turns=turns)
    return time.perf_counter() - start, by_particle_id(particles)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/xsuite", description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the kernels are built")
    parser.add_argument("--particles", type=int, default=2000, help="default: %(default)s")
    parser.add_argument("--turns", type=int, default=20, help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    options = parser.parse_args()
    if min(options.particles, options.turns, options.rounds) < 1:
        parser.error("--particles, --turns and --rounds must be at least 1")
    options.folder.mkdir(parents=True, exist_ok=True)

    # Both are read when the library is loaded.
    os.environ.update(OFFLOADCC_TARGET="cpu_openmp", OMP_NUM_THREADS="1")
    ours = build_ring(LibraryContext(build_library(options.folder)))
    # Stock Xsuite compiles in the current folder.
    with contextlib.chdir(options.folder):
        stock = build_ring(StockContext())

    our_best = stock_best = math.inf
    for _ in range(options.rounds):
        our_seconds, our_beam = timed_tracking(ours, options.particles, options.turns)
        stock_seconds, stock_beam = timed_tracking(stock, options.particles, options.turns)
        agreement = require_agreement(our_beam, stock_beam)
        our_best, stock_best = min(our_best, our_seconds), min(stock_best, stock_seconds)

    # Lost particles do not pass the rest of the elements.
    passes = (stock_beam["at_turn"] * len(stock) + stock_beam["at_element"]).sum()
    print(agreement)
    print(f"{len(stock)} elements, {options.turns} turns, the best of {options.rounds} rounds:")
    for name, seconds in [("stock Xsuite", stock_best), ("offloadcc cpu_openmp", our_best)]:
        print(f"  {name:<22}{1e9 * seconds / passes:7.1f} ns per particle and element")
    print(f"  {'speed-up':<22}{stock_best / our_best:7.2f}")


if __name__ == "__main__":
    main()
