"""Times everyday kernels, beside the faster of GCC and Clang on the plain loop."""

import argparse
import math
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from kernel_programs import HEADERS, HERE, execute
from tables import print_table

OPTIONS = ["-std=c++20", "-O3", "-march=native"]
# Sums in single precision differ with the order of their terms.
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Run:
    """What measure.h prints."""

    cpu_seconds: float
    checksum: float
    wall_seconds: float


@dataclass(frozen=True)
class Timing:
    """CPU seconds on one thread, and the speed of two threads over one by the wall clock."""

    gcc: float
    clang: float
    ours: float
    scaling: float

    @property
    def speed(self) -> float:
        return min(self.gcc, self.clang) / self.ours


def build_plain(compiler: str, source: Path, folder: Path) -> Path:
    """Keeps an earlier build, unless the source or a header beside it is newer."""
    path = folder / f"{source.stem}-{compiler}"
    changed = max(file.stat().st_mtime for file in [source, *source.parent.glob("*.h")])
    if not path.exists() or path.stat().st_mtime < changed:
        execute(compiler, *OPTIONS, f"-I{HEADERS}", source, "-o", path)
    return path


def build_with_offloadcc(source: Path, folder: Path) -> Path:
    path = folder / f"{source.stem}-offloadcc"
    execute("offloadcc", *OPTIONS, "--offload-targets=cpu_openmp", source, "-o", path)
    return path


def run(program: Path, threads: int) -> Run:
    variables = {"OMP_NUM_THREADS": str(threads), "OFFLOADCC_TARGET": "cpu_openmp"}
    output = subprocess.check_output([program], env=os.environ | variables, text=True)
    return Run(*map(float, output.splitlines()[-1].split()))


def measure(source: Path, folder: Path, rounds: int) -> Timing:
    """Exits if a checksum differs from GCC's."""
    plain = [build_plain(compiler, source, folder) for compiler in ("g++", "clang++-22")]
    ours = build_with_offloadcc(source, folder)
    cases = [(plain[0], 1), (plain[1], 1), (ours, 1), (ours, 2)]
    by_round = [[run(*case) for case in cases] for _ in range(rounds)]
    by_case = list(zip(*by_round, strict=True))
    expected = by_case[0][0].checksum
    for (program, threads), runs in zip(cases, by_case, strict=True):
        for actual in (each.checksum for each in runs):
            if not math.isclose(actual, expected, rel_tol=TOLERANCE):
                sys.exit(f"{program.name} on {threads} thread(s) gives {actual}, GCC {expected}")
    gcc, clang, one, _ = (min(each.cpu_seconds for each in runs) for runs in by_case)
    wall = [min(each.wall_seconds for each in runs) for runs in by_case]
    return Timing(gcc, clang, one, scaling=wall[2] / wall[3])


def report(timings: dict[str, Timing]) -> None:
    rows = [["", "GCC, ms", "Clang, ms", "Map, ms", "Speed", "Two threads over one"]]
    for name, t in timings.items():
        figures = [1e3 * t.gcc, 1e3 * t.clang, 1e3 * t.ours, t.speed, t.scaling]
        rows.append([name, *(f"{figure:.2f}" for figure in figures)])
    ratios = [[t.speed for t in timings.values()], [t.scaling for t in timings.values()]]
    rows.append(
        ["Geometric mean", "", "", "", *(f"{statistics.geometric_mean(r):.2f}" for r in ratios)]
    )
    rows.append(["Worst", "", "", "", *(f"{min(r):.2f}" for r in ratios)])
    print_table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/everyday-speed", description=__doc__)
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help="default: all")
    parser.add_argument("--folder", type=Path, required=True, help="where the programs are built")
    parser.add_argument(
        "--sources", type=Path, default=HERE / "everyday", help="another folder of such kernels"
    )
    parser.add_argument("--rounds", type=int, default=3, help="default: 3")
    options = parser.parse_args()
    sources = {source.stem: source for source in sorted(options.sources.glob("*.cpp"))}
    if not sources:
        parser.error(f"no .cpp file in {options.sources}")
    if unknown := [name for name in options.kernels if name not in sources]:
        parser.error(f"no kernel {unknown[0]}; there are {', '.join(sources)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    folder = options.folder.resolve() / options.sources.resolve().name
    folder.mkdir(parents=True, exist_ok=True)

    timings = {}
    for name in options.kernels or sources:
        print(f"Measuring: {name}", file=sys.stderr)
        timings[name] = measure(sources[name], folder, options.rounds)
    report(timings)


if __name__ == "__main__":
    main()
