"""Times Xsuite's builds and its tracking, with offloadcc's contexts and with stock Xsuite."""

import argparse
import contextlib
import importlib.util
import json
import math
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import xobjects as xo
import xtrack as xt

import offloadcc
from xsuite_mended import MendedContext
from xsuite_plot import Curves, draw
from xsuite_ring import make_particles, make_ring, require_agreement, to_arrays, with_physics

RINGS = {"thick": True, "thin": False}
STOCK, ONE, TWO = "stock Xsuite", "offloadcc, 1 thread", "offloadcc, 2 threads"
# What the two threads run, on one.
ONE_OF_TWO = "omp_num_threads=1"
MENDED, OPENCL = "OpenCL, mended by hand", "OpenCL, offloadcc"


class StockContext(xo.ContextCpu):  # type: ignore[misc]
    """Xsuite's serial context. It builds its library as always, and keeps it for later runs."""

    def __init__(self, folder: Path, ring: str) -> None:
        super().__init__()
        self.allow_prebuilt_kernels = False
        self.folder, self.module = folder, f"stock_{ring}_{xt.__version__.replace('.', '_')}"

    def build_kernels(self, kernel_descriptions: Any, **options: Any) -> Any:
        if "track_line" not in kernel_descriptions:
            return super().build_kernels(kernel_descriptions, **options)
        if any(self.folder.glob(f"{self.module}.*.so")):
            return self.kernels_from_file(self.module, kernel_descriptions, self.folder)
        with contextlib.chdir(self.folder):
            return super().build_kernels(kernel_descriptions, self.module, **options)


def stock_context(folder: Path, ring: str) -> Any:
    """Most users have the prebuilt kernels of the package xsuite."""
    return xo.ContextCpu() if importlib.util.find_spec("xsuite") else StockContext(folder, ring)


def processor_seconds() -> float:
    return sum(os.times()[:4])


def time_build(ring: str, context: Any) -> float:
    """Both builds use one core at a time, so processor time is what a user waits."""
    line = make_ring(RINGS[ring])
    start = processor_seconds()
    line.build_tracker(_context=context)
    return processor_seconds() - start


def time_our_build(ring: str, cache: str) -> float:
    return time_build(ring, offloadcc.Context(cache_dir=cache))


def compare_builds(folder: Path) -> None:
    print(f"{'build_tracker, s':<18}{'stock':>8}{'cold':>8}{'warm':>8}{'stock/cold':>12}", end="")
    print(f"{'stock/warm':>12}")
    spawn = multiprocessing.get_context("spawn")
    for ring in RINGS:
        context = StockContext(folder, ring)
        record = folder / f"{context.module}.seconds"
        if not record.exists():
            for library in folder.glob(f"{context.module}.*.so"):
                library.unlink()
            record.write_text(json.dumps(time_build(ring, context)))
        stock = json.loads(record.read_text())
        with (
            tempfile.TemporaryDirectory() as cache,
            ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as processes,
        ):
            cold, warm = processes.map(time_our_build, [ring] * 2, [cache] * 2)
        print(
            f"{ring:<18}{stock:8.1f}{cold:8.1f}{warm:8.2f}{stock / cold:12.1f}{stock / warm:12.0f}"
        )


def time_tracking(ring: str, contexts: dict[str, Any], counts: list[int], rounds: int) -> Curves:
    """Returns the best seconds for a turn. All contexts must agree with the first."""
    lines = {name: make_ring(RINGS[ring]) for name in contexts}
    for name, line in lines.items():
        line.build_tracker(_context=contexts[name])
    best: Curves = {name: dict.fromkeys(counts, math.inf) for name in contexts}
    for count in counts:
        turns = max(1, (8000 if RINGS[ring] else 60000) // (count + 7))
        for _ in range(rounds):
            beams = []
            for name, line in lines.items():
                # A small beam, so that no particle is lost and the work is known.
                particles = make_particles(contexts[name], count, size=0.1)
                start = time.perf_counter()
                line.track(particles, num_turns=turns)
                best[name][count] = min(best[name][count], (time.perf_counter() - start) / turns)
                beams.append(to_arrays(particles))
            for beam in beams:
                # One particle goes round thousands of times.
                require_agreement(beam, beams[0], tolerance=1e-6)
                if not (beam["at_turn"] == turns).all():
                    raise AssertionError("a particle was lost")
    return best


def compare_physics(folder: Path, rounds: int) -> None:
    kinds = ["mean", "quantum", "space charge"]
    kinds += ["collimator"] if importlib.util.find_spec("xcoll") else []
    print(f"\n{'2,000 particles, ms a turn':<28}{'stock':>8}{'ours':>8}{'stock/ours':>12}")
    for kind in kinds:
        contexts = [stock_context(folder, kind.replace(" ", "_")), offloadcc.Context()]
        lines, best = [with_physics(kind, context) for context in contexts], [math.inf] * 2
        electrons = {"mass0": xt.ELECTRON_MASS_EV, "p0c": 1e9} if kind in kinds[:2] else {}
        # The first round builds.
        for _ in range(rounds + 1):
            beams = []
            for i, (line, context) in enumerate(zip(lines, contexts, strict=True)):
                particles = make_particles(context, 2000, size=0.1, **electrons)
                particles._init_random_number_generator(seeds=range(1, 2001))
                start = time.process_time()
                line.track(particles, num_turns=5)
                best[i] = min(best[i], (time.process_time() - start) * 1000 / 5)
                beams.append(to_arrays(particles))
            require_agreement(beams[1], beams[0], tolerance=1e-6)
        print(f"{kind:<28}{best[0]:8.1f}{best[1]:8.1f}{best[0] / best[1]:12.1f}")


def report(ring: str, curves: Curves, ratios: list[tuple[str, str]]) -> None:
    elements, counts = len(make_ring(RINGS[ring])), list(next(iter(curves.values())))
    print(f"\n{f'{ring} ring: ns per particle and element':<48}", *(f"{n:8}" for n in counts))
    for name, seconds in curves.items():
        print(f"{name:<48}", *(f"{1e9 * seconds[n] / n / elements:8.1f}" for n in counts))
    for slow, fast in ratios:
        label = f"{slow} / {fast}"
        print(f"{label:<48}", *(f"{curves[slow][n] / curves[fast][n]:8.2f}" for n in counts))


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/xsuite", description=__doc__)
    parts = ["build", "cpu", "physics", "opencl"]
    parser.add_argument("--folder", type=Path, required=True, help="keeps stock's libraries")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts, help="default: all")
    counts = [1, 10, 200, 1000, 10000, 100000]
    parser.add_argument("--particles", nargs="+", type=int, default=counts, metavar="COUNT")
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    parser.add_argument("--plot", type=Path, help="default: xsuite.svg in the folder")
    options = parser.parse_args()
    if min(*options.particles, options.rounds) < 1:
        parser.error("--particles and --rounds must be at least 1")
    counts, folder = sorted(set(options.particles)), options.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    xo.settings.print_mode = "suppress"

    if "build" in options.parts:
        compare_builds(folder)
    if "cpu" in options.parts:
        panels = {}
        for ring in RINGS:
            contexts = {STOCK: stock_context(folder, ring), ONE: offloadcc.Context()}
            contexts |= {ONE_OF_TWO: offloadcc.Context(1), TWO: offloadcc.Context(2)}
            curves = time_tracking(ring, contexts, counts, options.rounds)
            report(ring, curves, [(STOCK, ONE), (ONE, TWO), (ONE_OF_TWO, TWO)])
            panels[f"{ring.title()} ring"] = {name: curves[name] for name in [STOCK, ONE, TWO]}
        plot = options.plot or folder / "xsuite.svg"
        draw(panels, plot)
        print(f"\nThe plot is {plot}")
    if "physics" in options.parts:
        compare_physics(folder, options.rounds)
    if "opencl" in options.parts:
        for ring in RINGS:
            contexts = {MENDED: MendedContext(folder), OPENCL: offloadcc.Context("opencl")}
            many = [count for count in counts if count >= 1000] or counts
            report(ring, time_tracking(ring, contexts, many, options.rounds), [(MENDED, OPENCL)])


if __name__ == "__main__":
    main()
