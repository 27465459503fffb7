"""Prints the speed-up of offloadcc and of tuned ISPC over gcc -O3, on one thread."""

import argparse
import itertools
import math
import random
import statistics
from pathlib import Path

from kernel_programs import (
    KERNELS,
    Program,
    build_with_classes,
    build_with_gcc,
    build_with_ispc,
    build_with_offloadcc,
    require_equal_checksums,
)

# The first repeat in a process pays for page faults and for loading the kernels.
REPEATS_IN_A_PROCESS = 3

Times = dict[tuple[Program, str], float]


def best_times(programs: list[Program], rounds: int) -> Times:
    """Shuffles each round, so that a busy spell of the machine favours no program."""
    cases = list(itertools.product(programs, KERNELS))
    best = dict.fromkeys(cases, math.inf)
    for _ in range(rounds):
        random.shuffle(cases)
        for program, kernel in cases:
            seconds = program.run(kernel, REPEATS_IN_A_PROCESS).seconds
            best[program, kernel] = min(best[program, kernel], seconds)
    return best


def print_table(rows: list[list[str]]) -> None:
    """Prints Markdown that also lines up in a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for label, *cells in [rows[0], rule, *rows[1:]]:
        padded = [label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        print("| " + " | ".join(padded) + " |")


def print_speed_ups(times: Times, baseline: Program, others: list[Program]) -> None:
    rows = [
        ["", *KERNELS, "geomean"],
        [f"{baseline.name}, in ms", *(f"{1e3 * times[baseline, k]:.1f}" for k in KERNELS), ""],
    ]
    for program in others:
        ratios = [times[baseline, kernel] / times[program, kernel] for kernel in KERNELS]
        ratios.append(statistics.geometric_mean(ratios))
        rows.append([program.name, *(f"{ratio:.2f}" for ratio in ratios)])
    print_table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/run", description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the programs are built")
    parser.add_argument("--rounds", type=int, default=7, help="default: %(default)s")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.folder.mkdir(parents=True, exist_ok=True)

    gcc = build_with_gcc(options.folder)
    ispc = build_with_ispc(options.folder)
    ours = build_with_offloadcc(options.folder)
    classes = build_with_classes(options.folder)
    require_equal_checksums(gcc, [ispc, *ours.values(), *classes.values()])

    # OpenCL is not timed: its device may be a GPU, and it is not held to one thread.
    timed = [ispc, ours["cpu_serial"], ours["cpu_openmp"], classes["cpu_openmp"]]
    times = best_times([gcc, *timed], options.rounds)
    print(f"\nSpeed-up over {gcc.name} on one thread, the best of {options.rounds} rounds:\n")
    print_speed_ups(times, gcc, timed)


if __name__ == "__main__":
    main()
