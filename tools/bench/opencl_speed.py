"""Times our kernels and launches beside hand-written OpenCL, on the first OpenCL device."""

import argparse
import json
import math
import os
import subprocess
import sys
from pathlib import Path

from tables import print_ratios, read_pairs

HERE = Path(__file__).resolve().parent
KERNELS = ["triad", "stencil", "black_scholes", "mandelbrot", "nbody", "track"]
# The hand-written kernel gets the best of these. Zero leaves the size to the driver.
GROUP_SIZES = [0, 64, 256]
TOLERANCE = 1e-9


def build(folder: Path) -> None:
    ours = ["offloadcc", "-O3", "--offload-targets=opencl"]
    sources = [HERE / f"kernels/{kernel}.c" for kernel in KERNELS]
    driver = folder / "driver.o"
    commands: list[list[str | Path]] = [
        ["gcc", "-O2", "-c", HERE / "driver.c", "-o", driver],
        [*ours, driver, *sources, "-o", folder / "ours"],
        [*ours, HERE / "opencl/launch.cpp", "-lOpenCL", "-o", folder / "launch"],
        ["g++", "-O2", driver, HERE / "opencl/by_hand.cpp", "-lOpenCL", "-o", folder / "by_hand"],
    ]
    for command in commands:
        subprocess.run(command, check=True)


def output_of(*command: str | Path, **variables: str) -> list[str]:
    common = {"OFFLOADCC_TARGET": "opencl:0", "KERNELS": str(HERE / "opencl/kernels.cl")}
    text = subprocess.check_output(command, env=os.environ | common | variables, text=True)
    return text.splitlines()


def time_kernel(folder: Path, kernel: str, repeats: int) -> tuple[float, float]:
    """Returns the best microseconds, from launch to end of wait, of ours and of theirs."""
    trace = folder / "trace.json"
    our_times, their_times = [], []
    for size in GROUP_SIZES:
        (ours,) = output_of(folder / "ours", kernel, str(repeats), OFFLOADCC_TRACE=str(trace))
        events = json.loads(trace.read_text())["traceEvents"]
        our_times += [each["dur"] for each in events if each["cat"] == "launch"]
        *times, theirs = output_of(folder / "by_hand", kernel, str(repeats), GROUP=str(size))
        their_times += [float(each) for each in times]
        checksums = [float(line.split()[-1]) for line in (ours, theirs)]
        if not math.isclose(*checksums, rel_tol=TOLERANCE):
            sys.exit(f"{kernel}: our checksum is {checksums[0]}, and by hand {checksums[1]}")
    return min(our_times), min(their_times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="kernels, or 'launch'; default: all")
    parser.add_argument("--folder", type=Path, required=True, help="where programs are built")
    parser.add_argument("--repeats", type=int, default=5, help="launches in each of three runs")
    parser.add_argument("--no-build", action="store_true", help="use the folder's programs")
    arguments = parser.parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    if not arguments.no_build:
        build(folder)
    pairs = []
    for case in arguments.cases or [*KERNELS, "launch"]:
        if case == "launch":
            pairs += read_pairs(output_of(folder / "launch"))
        else:
            pairs.append((case, *time_kernel(folder, case, arguments.repeats)))
    print_ratios(["Microseconds", "offloadcc", "By hand"], pairs)


if __name__ == "__main__":
    main()
