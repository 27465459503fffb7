"""Times histograms, a scatter and scans as maps, beside the plain loop and hand-written OpenMP."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from kernel_programs import (
    HEADERS,
    HERE,
    Program,
    Suite,
    build_with_offloadcc,
    execute,
    require_equal_checksums,
)
from kernel_speed import best_times
from tables import print_table

KERNELS = ["histogram_256", "histogram_1m", "scatter", "scan_int", "scan_double", "compact"]
SOURCES = Suite("dependent", HERE / "dependent/driver.c", ("histogram", "scatter", "scan"), 1e-10)
CASES = replace(SOURCES, kernels=tuple(k + size for size in ("", "_small") for k in KERNELS))
OTHERS = Suite("brief", HERE / "brief/driver.c", ("maps",), 1e-10)
OTHER_KERNELS = ["permutation", "sparse_rows", "counting_sort", "expansion", "butterflies"]
OTHER_KERNELS += ["red_black", "triangle", "gradient", "product", "maximum"]
OTHER_CASES = replace(OTHERS, kernels=tuple(OTHER_KERNELS))
PLAIN, BY_HAND, OURS = "the plain loop", "OpenMP by hand", "cpu_openmp"
CLANG = ["clang-22", "-O3", "-march=native", f"-I{HEADERS}"]


def build_plain(suite: Suite, folder: Path) -> Program:
    path = folder / f"{suite.name}-plain"
    execute(*CLANG, *suite.sources, "-lm", "-o", path)
    return Program(PLAIN, path)


def build_by_hand(folder: Path, form: int) -> Program:
    path, sources = folder / f"by-hand-{form}", [SOURCES.driver, HERE / "dependent/by_hand.c"]
    execute(*CLANG, "-fopenmp", f"-DFORM={form}", *sources, "-lm", "-o", path)
    return Program(BY_HAND, path)


def on_two_threads(program: Program) -> Program:
    return replace(program, name=f"{program.name}, two threads", threads=2)


def require_equal_bits(programs: list[Program]) -> None:
    """The checksums of integers are exact already."""
    for program in programs:
        for kernel in ("scatter", "scatter_small", "scan_double", "scan_double_small"):
            runs = [replace(program, threads=n).run(f"{kernel}_bits", 1) for n in (1, 2, 3)]
            if len({run.checksum for run in runs}) > 1:
                sys.exit(f"{kernel}: the bits of {program.path} depend on the number of threads")
    print("The bits are the same on one, two and three threads")


def report(plain: Program, threaded: list[Program], rounds: int) -> None:
    times = best_times(CASES, [plain, *threaded, *map(on_two_threads, threaded)], rounds)
    two = [times[f"{name}, two threads"] for name in (BY_HAND, OURS)]
    columns = [times[PLAIN], times[BY_HAND], times[OURS], *two]
    rows = [["", "Plain", "By hand", "Map", "By hand, 2", "Map, 2", "Over plain", "Over hand, 2"]]
    for kernel, *seconds in zip(CASES.kernels, *columns, strict=True):
        speed_ups = [seconds[0] / seconds[2], seconds[3] / seconds[4]]
        rows.append([kernel, *(f"{x:.2f}" for x in [*(1e3 * s for s in seconds), *speed_ups])])
    print(f"\nMilliseconds for 4,000,000 iterations on one thread or 2, best of {rounds} rounds:\n")
    print_table(rows)


def report_others(plain: Program, ours: Program, rounds: int) -> None:
    times = best_times(OTHER_CASES, [plain, ours, on_two_threads(ours)], rounds)
    rows = [["", "Plain, ms", "Over plain", "Over plain, 2"]]
    for kernel, alone, *maps in zip(OTHER_KERNELS, *times.values(), strict=True):
        rows.append([kernel, f"{1e3 * alone:.2f}", *(f"{alone / each:.2f}" for each in maps)])
    print("\nOther brief maps, on one thread or 2:\n")
    print_table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/dependent-speed", description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the programs are built")
    parser.add_argument("--rounds", type=int, default=5, help="default: 5; 0 only checks results")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    plain, other_plain = (build_plain(suite, options.folder) for suite in (SOURCES, OTHERS))
    ours, others = (build_with_offloadcc(suite, options.folder) for suite in (SOURCES, OTHERS))
    threaded = [*(build_by_hand(options.folder, form) for form in (1, 2, 3)), ours[OURS]]
    require_equal_checksums(CASES, plain, [*ours.values(), *map(on_two_threads, threaded)])
    require_equal_checksums(OTHER_CASES, other_plain, [on_two_threads(others[OURS])])
    require_equal_bits(threaded)
    if options.rounds > 0:
        report(plain, threaded, options.rounds)
        report_others(other_plain, others[OURS], options.rounds)


if __name__ == "__main__":
    main()
