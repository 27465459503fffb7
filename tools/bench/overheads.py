"""Measures what a tiny map costs, and how long the compiler takes."""

import math
import os
import random
import subprocess
import time
from pathlib import Path

from kernel_programs import HEADERS, HERE, execute
from tables import print_table

Command = list[str | Path]


def report_tiny_maps(folder: Path) -> None:
    source, serial, program = HERE / "overheads/tiny.c", folder / "serial.o", folder / "tiny"
    options = ["-O3", "-march=native"]
    execute("clang-22", *options, f"-I{HEADERS}", "-DSERIAL", "-c", source, "-o", serial)
    execute("offloadcc", *options, source, serial, "-o", program)
    variables = {"OMP_NUM_THREADS": "2", "OFFLOADCC_TARGET": "cpu_openmp"}
    lines = subprocess.check_output([program], env=os.environ | variables, text=True).splitlines()
    print("\nA call with one map, on two threads, against the same loop under Clang:\n")
    print_table([line.split("\t") for line in lines])


def best_seconds(commands: list[Command], rounds: int) -> list[float]:
    best = [math.inf] * len(commands)
    for _ in range(rounds):
        for k in random.sample(range(len(commands)), len(commands)):
            start = time.perf_counter()
            execute(*commands[k])
            best[k] = min(best[k], time.perf_counter() - start)
    return best


def write_reaching(count: int, path: Path) -> Path:
    """Writes a kernel that reaches that many functions."""
    functions = [
        f"static double f{k}(double x) {{ return x > {k} ? x * 0.5 - {k} : x * x + {k}; }}"
        for k in range(count)
    ]
    calls = "".join(f"y += f{k}(x[i] - y);" for k in range(count))
    kernel = (
        "GPUKERN void all(int n, double *x) {"
        f"VECTORIZE_OVER(i, n); double y = 0; {calls} x[i] = y; END_VECTORIZE; }}"
    )
    path.write_text("\n".join(["#include <xobjects/headers/common.h>", *functions, kernel]))
    return path


def write_track_for_ispc(path: Path) -> Path:
    text = (HERE / "ispc/kernels.ispc").read_text()
    path.write_text('#include "prelude.isph"\n' + text[text.index("enum Element") :])
    return path


def report_compile_times(folder: Path, rounds: int) -> None:
    output: Command = ["-o", folder / "timed.o"]

    def compiling(source: Path, *more: str) -> Command:
        return ["offloadcc", "-O3", *more, "-c", source, *output]

    ispc: Command = ["ispc", "-O3", "--pic", "--target=avx2-i32x16", "--wno-perf"]
    ispc += [f"-I{HERE}/ispc", write_track_for_ispc(folder / "track.ispc"), *output]
    track = HERE / "kernels/track.c"
    small, large = (write_reaching(count, folder / f"{count}.c") for count in (200, 2000))
    pairs = {
        "track.c; ISPC": [compiling(track, "-march=native"), ispc],
        "track.c with no -march; ISPC": [compiling(track), ispc],
        "2,000 functions; 200": [compiling(source, "-march=native") for source in (large, small)],
    }
    rows = [["Milliseconds to compile", "offloadcc", "peer", "ratio"]]
    for name, commands in pairs.items():
        ours, peer = best_seconds(commands, min(rounds, 5))
        rows.append([name, f"{1e3 * ours:.0f}", f"{1e3 * peer:.0f}", f"{ours / peer:.2f}"])
    print()
    print_table(rows)
