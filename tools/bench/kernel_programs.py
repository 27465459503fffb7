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
KERNELS = ["triad", "stencil", "black_scholes", "mandelbrot", "nbody", "track"]
TARGETS = ["cpu_serial", "cpu_openmp", "opencl"]


@dataclass(frozen=True)
class Suite:
    """Kernels that share a driver, a folder and a file of ports to ISPC."""

    name: str
    driver: Path
    kernels: tuple[str, ...]
    # For the checksums. Sums in single precision differ with the order of their terms.
    tolerance: float

    @property
    def sources(self) -> list[Path]:
        return [self.driver, *(HERE / self.name / f"{kernel}.c" for kernel in self.kernels)]


FIRST = Suite("kernels", HERE / "driver.c", tuple(KERNELS), 1e-9)
MORE = Suite(
    "more",
    HERE / "more/driver.c",
    ("blur", "waves", "hash", "lookup", "kepler", "moments", "sparse", "bounce"),
    1e-6,
)


@dataclass(frozen=True)
class Result:
    seconds: float
    checksum: float


@dataclass(frozen=True)
class Program:
    name: str
    path: Path
    target: str = ""
    threads: int = 1

    def run(self, kernel: str, repeats: int) -> Result:
        """Runs a kernel, and returns its best time."""
        variables = {"OMP_NUM_THREADS": str(self.threads), "OFFLOADCC_TARGET": self.target}
        output = subprocess.check_output(
            [self.path, kernel, str(repeats)], env=os.environ | variables, text=True
        )
        _, seconds, checksum = output.split()
        return Result(float(seconds), float(checksum))


def execute(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def build_with_gcc(suite: Suite, folder: Path) -> Program:
    """Builds the baseline, with the options that Xsuite uses."""
    path = folder / f"{suite.name}-gcc"
    execute("gcc", "-O3", f"-I{HEADERS}", *suite.sources, "-lm", "-o", path)
    return Program("gcc -O3", path)


def ispc_targets() -> list[str]:
    """Those worth trying on this machine."""
    wide = "avx512dq" in Path("/proc/cpuinfo").read_text()
    return ["avx2-i32x8", "avx2-i32x16"] + ["avx512skx-i32x8", "avx512skx-i32x16"] * wide


def build_with_ispc(suite: Suite, folder: Path, target: str) -> Program:
    path = folder / f"{suite.name}-ispc-{target}"
    kernels = path.with_suffix(".o")
    tuning = ["-O3", "--pic", f"--target={target}", "--wno-perf"]
    execute("ispc", *tuning, HERE / f"ispc/{suite.name}.ispc", "-o", kernels)
    inputs = [suite.driver, HERE / "ispc/vector_math.c", kernels]
    wide = ["-DWIDE"] * target.startswith("avx512")
    execute("gcc", "-O2", "-march=native", *wide, *inputs, "-lmvec", "-lm", "-o", path)
    return Program("ISPC, tuned", path)


def build_with_offloadcc(suite: Suite, folder: Path) -> dict[str, Program]:
    """Builds one program, and returns a way to run it for each target."""
    path = folder / f"{suite.name}-offloadcc"
    targets = "--offload-targets=" + ",".join(TARGETS)
    execute("offloadcc", "-O3", "-march=native", targets, *suite.sources, "-lm", "-o", path)
    return {target: Program(target, path, target) for target in TARGETS}


def build_with_classes(folder: Path) -> dict[str, Program]:
    """The same for the first kernels, written in C++."""
    path, kernels = folder / "classes", folder / "classes.o"
    options = ["-O3", "-march=native", "--offload-targets=" + ",".join(TARGETS)]
    execute("offloadcc", *options, "-std=c++20", "-c", HERE / "classes/kernels.cpp", "-o", kernels)
    execute("offloadcc", *options, FIRST.driver, kernels, "-o", path)
    return {target: Program(f"{target}, from C++", path, target) for target in TARGETS}


def require_equal_checksums(suite: Suite, baseline: Program, others: list[Program]) -> None:
    """Exits with a list of the differences, if there are any."""
    differences = []
    for kernel in suite.kernels:
        expected = baseline.run(kernel, 1).checksum
        for program in others:
            actual = program.run(kernel, 1).checksum
            if not math.isclose(actual, expected, rel_tol=suite.tolerance):
                differences.append(
                    f"{kernel}: {program.name} gives {actual}, {baseline.name} gives {expected}"
                )
    if differences:
        sys.exit("\n".join(differences))
    names = "; ".join(dict.fromkeys(program.name for program in others))
    print(f"Checksums agree with {baseline.name} to {suite.tolerance:g}: {names}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs are built")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    ours = [*build_with_offloadcc(FIRST, folder).values(), *build_with_classes(folder).values()]
    require_equal_checksums(FIRST, build_with_gcc(FIRST, folder), ours)
    ours = [*build_with_offloadcc(MORE, folder).values()]
    require_equal_checksums(MORE, build_with_gcc(MORE, folder), ours)


if __name__ == "__main__":
    main()
