"""Prints the speed-up of offloadcc and of tuned ISPC over gcc -O3, and what a map costs."""

import argparse
import itertools
import math
import random
import statistics
from dataclasses import replace
from pathlib import Path

from kernel_chart import draw
from kernel_programs import (
    FIRST,
    MORE,
    Program,
    Suite,
    build_with_classes,
    build_with_gcc,
    build_with_ispc,
    build_with_offloadcc,
    ispc_targets,
    require_equal_checksums,
)
from overheads import report_compile_times, report_tiny_maps
from tables import print_table

# The first repeat in a process pays for page faults and for loading the kernels.
REPEATS_IN_A_PROCESS = 3
ISPC, OURS, THREADED = "ISPC, tuned", "cpu_openmp", "cpu_openmp, two threads"

Rows = dict[str, list[float]]


def best_times(suite: Suite, programs: list[Program], rounds: int) -> Rows:
    """Programs of one name share a row, which has the best of them for each kernel.

    Each round is shuffled, so that a busy spell of the machine favours no program.
    """
    cases = list(itertools.product(programs, enumerate(suite.kernels)))
    best = {program.name: [math.inf] * len(suite.kernels) for program in programs}
    for _ in range(rounds):
        random.shuffle(cases)
        for program, (k, kernel) in cases:
            row = best[program.name]
            row[k] = min(row[k], program.run(kernel, REPEATS_IN_A_PROCESS).seconds)
    return best


def ratios(slower: list[float], faster: list[float]) -> list[float]:
    each = [a / b for a, b in zip(slower, faster, strict=True)]
    return [*each, statistics.geometric_mean(each)]


def report(suite: Suite, folder: Path, rounds: int) -> Rows:
    """Returns the speed-ups."""
    gcc = build_with_gcc(suite, folder)
    ispc = [build_with_ispc(suite, folder, target) for target in ispc_targets()]
    ours = [build_with_offloadcc(suite, folder)]
    if suite is FIRST:
        ours.append(build_with_classes(folder))
    require_equal_checksums(suite, gcc, [*ispc, *(p for each in ours for p in each.values())])

    # OpenCL is not timed: its device may be a GPU, and it is not held to one thread.
    threaded = replace(ours[0][OURS], name=THREADED, threads=2)
    times = best_times(suite, [gcc, *ispc, *(each[OURS] for each in ours), threaded], rounds)
    baseline, two = times.pop(gcc.name), times.pop(THREADED)
    speed_ups = {name: ratios(baseline, row) for name, row in times.items()}
    rows = speed_ups | {
        f"{OURS} over ISPC": ratios(times[ISPC], times[OURS]),
        "Two threads over one": ratios(times[OURS], two),
    }
    print(f"\nSpeed-up over {gcc.name} on one thread, the best of {rounds} rounds:\n")
    print_table(
        [
            ["", *suite.kernels, "geomean"],
            [f"{gcc.name}, in ms", *(f"{1e3 * seconds:.1f}" for seconds in baseline), ""],
            *([name, *(f"{ratio:.2f}" for ratio in row)] for name, row in rows.items()),
        ]
    )
    return speed_ups


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/run", description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the programs are built")
    parser.add_argument("--rounds", type=int, default=7, help="default: %(default)s")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the speed-ups in")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.folder.mkdir(parents=True, exist_ok=True)

    panels = []
    for suite in (FIRST, MORE):
        speed_ups = report(suite, options.folder, options.rounds)
        panels.append(([*suite.kernels, "geomean"], {n: speed_ups[n] for n in (ISPC, OURS)}))
    if options.chart:
        draw(panels, options.chart)
    report_tiny_maps(options.folder)
    report_compile_times(options.folder, options.rounds)


if __name__ == "__main__":
    main()
