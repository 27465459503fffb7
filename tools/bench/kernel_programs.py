"""Builds and runs the benchmark's programs. As a script, checks their checksums."""

import argparse
import math
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "runtime/include"
DRIVER = HERE / "driver.c"
KERNELS = ["triad", "stencil", "black_scholes", "mandelbrot", "nbody", "track"]
SOURCES = [DRIVER, *(HERE / f"kernels/{kernel}.c" for kernel in KERNELS)]
TARGETS = ["cpu_serial", "cpu_openmp", "opencl"]
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Result:
    seconds: float
    checksum: float


@dataclass(frozen=True)
class Program:
    name: str
    path: Path
    target: str = ""

    def run(self, kernel: str, repeats: int) -> Result:
        """Runs a kernel on one OpenMP thread, and returns its best time."""
        variables = {"OMP_NUM_THREADS": "1", "OFFLOADCC_TARGET": self.target}
        output = subprocess.check_output(
            [self.path, kernel, str(repeats)], env=os.environ | variables, text=True
        )
        _, seconds, checksum = output.split()
        return Result(float(seconds), float(checksum))


def execute(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def build_with_gcc(folder: Path) -> Program:
    """Builds the baseline, with the options that Xsuite uses."""
    path = folder / "gcc"
    execute("gcc", "-O3", f"-I{HEADERS}", *SOURCES, "-lm", "-o", path)
    return Program("gcc -O3", path)


def build_with_ispc(folder: Path) -> Program:
    path, kernels = folder / "ispc", folder / "ispc.o"
    tuning = ["-O3", "--pic", "--target=avx2-i32x16", "--wno-perf"]
    execute("ispc", *tuning, HERE / "ispc/kernels.ispc", "-o", kernels)
    inputs = [DRIVER, HERE / "ispc/vector_math.c", kernels]
    execute("gcc", "-O2", "-march=native", *inputs, "-lmvec", "-lm", "-o", path)
    return Program("ISPC, tuned", path)


def build_with_offloadcc(folder: Path) -> dict[str, Program]:
    """Builds one program, and returns a way to run it for each target."""
    path = folder / "offloadcc"
    targets = "--offload-targets=" + ",".join(TARGETS)
    execute("offloadcc", "-O3", "-march=native", targets, *SOURCES, "-lm", "-o", path)
    return {target: Program(f"offloadcc {target}", path, target) for target in TARGETS}


def build_with_classes(folder: Path) -> dict[str, Program]:
    """The same for the kernels that are written in C++."""
    path, kernels = folder / "classes", folder / "classes.o"
    options = ["-O3", "-march=native", "--offload-targets=" + ",".join(TARGETS)]
    execute("offloadcc", *options, "-std=c++20", "-c", HERE / "classes/kernels.cpp", "-o", kernels)
    execute("offloadcc", *options, DRIVER, kernels, "-o", path)
    return {target: Program(f"offloadcc {target}, C++", path, target) for target in TARGETS}


def require_equal_checksums(baseline: Program, others: list[Program]) -> None:
    """Exits with a list of the differences, if there are any."""
    differences = []
    for kernel in KERNELS:
        expected = baseline.run(kernel, 1).checksum
        for program in others:
            actual = program.run(kernel, 1).checksum
            if not math.isclose(actual, expected, rel_tol=TOLERANCE):
                differences.append(
                    f"{kernel}: {program.name} gives {actual}, {baseline.name} gives {expected}"
                )
    if differences:
        sys.exit("\n".join(differences))
    names = "; ".join(program.name for program in others)
    print(f"Checksums agree with {baseline.name} to {TOLERANCE:g}: {names}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs are built")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    ours = [*build_with_offloadcc(folder).values(), *build_with_classes(folder).values()]
    require_equal_checksums(build_with_gcc(folder), ours)


if __name__ == "__main__":
    main()
