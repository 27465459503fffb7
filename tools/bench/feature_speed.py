"""Times one kernel for each feature of the language, from C, C++ and Python.

The tables give the plain program's time, and then each target's speed over it. The plain program is
Clang's at -O3 -march=native, and in Python stock Xobjects' serial context. Times are by the wall
clock. From C and C++, OpenCL's include moving the data; in Python it stays on the device.
"""

import argparse
import math
import os
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import xobjects as xo

import offloadcc
from kernel_programs import HEADERS, HERE, execute
from tables import print_table

SOURCES = HERE / "features"
SIZES = [100, 10_000_000]
FORMS = ["Plain", "One thread", "Two threads", "OpenCL"]
KERNELS = [
    *["reduction", "indirect_call", "complex_numbers"],
    *["other_file", "atomic_sum", "atomic_histogram"],
]
BINS = 64

# The seconds for a call and the checksum, by feature.
Results = dict[str, tuple[float, float]]
Runner = Callable[[int], Results]


def run(program: Path, target: str, threads: int, size: int) -> Results:
    variables = {"OFFLOADCC_TARGET": target, "OMP_NUM_THREADS": str(threads)}
    output = subprocess.check_output([program, str(size)], env=os.environ | variables, text=True)
    lines = (line.split("\t") for line in output.splitlines())
    return {name: (float(seconds), float(checksum)) for name, seconds, checksum in lines}


def compiled(language: str, folder: Path) -> list[Runner]:
    mode = "--driver-mode=" + ("g++" if language == "c++" else "gcc")
    flags = [mode, "-O3", "-march=native", f"-x{language}"]
    files = [SOURCES / "main.c", SOURCES / "other.c"]
    plain, ours = folder / f"plain-{language}", folder / f"offloaded-{language}"
    execute("clang-22", *flags, "-DPLAIN", f"-I{HEADERS}", *files, "-lm", "-o", plain)
    execute("offloadcc", *flags, "--offload-targets=cpu_openmp,opencl", *files, "-lm", "-o", ours)
    cases = [(plain, "", 1), (ours, "cpu_openmp", 1), (ours, "cpu_openmp", 2), (ours, "opencl", 2)]
    return [partial(run, *case) for case in cases]


def call(context: xo.context.XContext, size: int) -> Results:
    x = context.nparray_to_context_array(np.random.default_rng(1).random(size))
    results = {}
    for name in KERNELS:
        y, out = context.zeros(size, np.float64), context.zeros(BINS, np.float64)
        kernel = partial(getattr(context.kernels, name), n=size, x=x, y=y, out=out)
        kernel()
        y_sum, bins = (context.nparray_from_context_array(each) for each in (y, out))
        checksum = y_sum.sum() + bins @ np.arange(1, BINS + 1)
        calls = 200 if size < 10_000 else 1
        results[name] = min(timeit.repeat(kernel, number=calls, repeat=5)) / calls, checksum
    return results


def from_python() -> list[Runner]:
    arrays = [xo.Arg(xo.Float64, pointer=True, const=n == "x", name=n) for n in ("x", "y", "out")]
    arguments = [xo.Arg(xo.Int64, name="n"), *arrays]
    contexts = [
        xo.ContextCpu(),
        offloadcc.Context(),
        offloadcc.Context(omp_num_threads=2),
        offloadcc.Context(target="opencl"),
    ]
    for context in contexts:
        context.add_kernels(
            sources=[SOURCES / "kernels.c", SOURCES / "other.c"],
            kernels={name: xo.Kernel(args=arguments, n_threads="n") for name in KERNELS},
        )
    return [partial(call, context) for context in contexts]


def best_of(runners: list[Runner], size: int, rounds: int) -> list[Results]:
    runs = [[runner(size) for runner in runners] for _ in range(rounds)]
    return [
        {name: min(results[name] for results in form) for name in form[0]}
        for form in zip(*runs, strict=True)
    ]


def cells_of(language: str, forms: list[Results]) -> dict[str, list[str]]:
    plain, *others = forms
    cells = {}
    for name, (seconds, checksum) in plain.items():
        for form, results in zip(FORMS[1:], others, strict=True):
            if not math.isclose(results[name][1], checksum, rel_tol=1e-9):
                sys.exit(f"{name} from {language}, {form}: {results[name][1]}, not {checksum}")
        figures = [1e6 * seconds, *(seconds / results[name][0] for results in others)]
        cells[name] = [
            np.format_float_positional(figure, precision=2, fractional=False, trim="-")
            for figure in figures
        ]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/feature-speed", description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the programs are built")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, metavar="ITERATIONS")
    parser.add_argument("--only", nargs="+", choices=["C", "C++", "Python"], metavar="LANGUAGE")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    folder = options.folder.resolve() / "features"
    folder.mkdir(parents=True, exist_ok=True)
    runners = {
        language: from_python() if language == "Python" else compiled(language.lower(), folder)
        for language in options.only or ["C", "C++", "Python"]
    }
    for size in options.sizes:
        found = [
            cells_of(name, best_of(each, size, options.rounds)) for name, each in runners.items()
        ]
        rows = [[f"{size:,} iterations: {' / '.join(runners)}", "Plain, µs", *FORMS[1:]]]
        for name in found[0]:
            columns = zip(*(cells[name] for cells in found if name in cells), strict=True)
            rows.append([name, *(" / ".join(column) for column in columns)])
        print_table(rows)
        print()


if __name__ == "__main__":
    main()
