"""Times the standard's parallel algorithms, beside libstdc++ with TBB under GCC and Clang."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from kernel_programs import HERE, execute
from tables import print_table

THREADS = 2
SIZES = [1_000, 10_000_000]
SOURCE = HERE / "algorithms/main.cpp"
OPTIONS = ["-std=c++17", "-O3", "-march=native", f"-DTHREADS={THREADS}"]
# libstdc++ vectorises by `omp simd`.
WITH_TBB = ["-fopenmp-simd", "-w", "-ltbb"]
OURS = "offloadcc++"
COMPILERS = {"g++": WITH_TBB, "clang++-22": WITH_TBB, OURS: ["--offload-parallel"]}


@dataclass(frozen=True)
class Result:
    microseconds: float
    checksum: float


@dataclass(frozen=True)
class Timing:
    """Microseconds for a call, with TBB under the faster compiler and with offloadcc."""

    tbb: float
    ours: float

    @property
    def speed(self) -> float:
        return self.tbb / self.ours


def build(compiler: str, policy: str, folder: Path) -> Path:
    path = folder / f"algorithms-{policy}-{compiler}"
    start = time.monotonic()
    execute(compiler, *OPTIONS, f"-DPOLICY={policy}", SOURCE, *COMPILERS[compiler], "-o", path)
    print(f"{compiler} builds it in {time.monotonic() - start:.1f} s")
    return path


def run(program: Path, size: int) -> dict[str, Result]:
    variables = {"OMP_NUM_THREADS": str(THREADS), "OFFLOADCC_TARGET": "cpu_openmp"}
    output = subprocess.check_output([program, str(size)], env=os.environ | variables, text=True)
    lines = (line.split("\t") for line in output.splitlines())
    return {name: Result(float(taken), float(checksum)) for name, taken, checksum in lines}


def measure(programs: dict[str, Path], size: int, rounds: int) -> dict[str, Timing]:
    """Exits if a checksum differs from GCC's."""
    runs = [(c, run(path, size)) for _ in range(rounds) for c, path in programs.items()]
    timings = {}
    for name, expected in runs[0][1].items():
        for compiler, results in runs:
            actual = results[name].checksum
            if not math.isclose(actual, expected.checksum, rel_tol=1e-14):
                sys.exit(f"{name} gives {actual} with {compiler}, and {expected.checksum} with g++")
        timings[name] = Timing(
            tbb=min(results[name].microseconds for c, results in runs if c != OURS),
            ours=min(results[name].microseconds for c, results in runs if c == OURS),
        )
    return timings


def report(by_size: dict[int, dict[str, Timing]]) -> None:
    headings = ["Microseconds"]
    rows: dict[str, list[str]] = {}
    for size, timings in by_size.items():
        headings += [f"TBB, {size:,}", "offloadcc", "Speed"]
        for name, t in timings.items():
            times = [f"{us:,.0f}" if us >= 100 else f"{us:.2f}" for us in (t.tbb, t.ours)]
            rows.setdefault(name, []).extend([*times, f"{t.speed:.2f}"])
        mean = statistics.geometric_mean(t.speed for t in timings.values())
        rows.setdefault("Geometric mean", []).extend(["", "", f"{mean:.2f}"])
    print_table([headings, *([name, *cells] for name, cells in rows.items())])


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/algorithm-speed", description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the programs are built")
    parser.add_argument(
        "--policy", choices=["par", "par_unseq"], default="par_unseq", help="default: par_unseq"
    )
    parser.add_argument("--rounds", type=int, default=3, help="default: 3")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)

    programs = {compiler: build(compiler, options.policy, folder) for compiler in COMPILERS}
    report({size: measure(programs, size, options.rounds) for size in SIZES})


if __name__ == "__main__":
    main()
