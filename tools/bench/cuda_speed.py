"""Times the programs of a pack: our kernels and launches, beside hand-written CUDA."""

import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tables import print_ratios, read_pairs

# How many times larger than on a CPU each problem is, so that it fills a large GPU.
SCALES = {
    "triad": 11,
    "stencil": 256,
    "black_scholes": 64,
    "mandelbrot": 64,
    "nbody": 44,
    "track": 528,
}
TRIAD_BYTES = 24 * 6_000_000
RUNS = 7
TOLERANCE = 1e-9
# Some are sums of floats, in another order.
PATTERN_TOLERANCE = 1e-4


def output_of(*command: str | Path, **variables: str) -> list[str]:
    environment = os.environ | {"OFFLOADCC_TARGET": "cuda"} | variables
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(f"The benchmark's program {command[0]} ended with status {result.returncode}.")
    return result.stdout.splitlines()


def time_kernel(folder: Path, kernel: str, scale: float) -> tuple[float, float]:
    """Returns the best microseconds, from launch to end of wait, of ours and of theirs."""
    arguments = [kernel, str(RUNS), str(scale)]
    with tempfile.NamedTemporaryFile() as trace:
        (ours,) = output_of(folder / "ours", *arguments, OFFLOADCC_TRACE=trace.name)
        events = json.loads(Path(trace.name).read_text())["traceEvents"]
    *times, theirs = output_of(folder / "by_hand", *arguments)
    checksums = [float(line.split()[-1]) for line in (ours, theirs)]
    if not math.isclose(*checksums, rel_tol=TOLERANCE):
        sys.exit(f"{kernel}: our checksum is {checksums[0]}, and by hand it is {checksums[1]}")
    return min(each["dur"] for each in events if each["cat"] == "launch"), min(map(float, times))


def report_patterns(folder: Path, scale: float, target: str) -> None:
    """The peers are CUDA, whatever the target."""
    sides = [
        [line.split("\t") for line in output_of(folder / name, str(scale), OFFLOADCC_TARGET=target)]
        for name in ["patterns", "patterns_by_hand"]
    ]
    pairs = []
    for (name, ours, checksum), (_, theirs, other) in zip(*sides, strict=True):
        if not math.isclose(float(checksum), float(other), rel_tol=PATTERN_TOLERANCE):
            sys.exit(f"{name}: our checksum is {checksum}, and by hand it is {other}")
        pairs.append((name, float(ours), float(theirs)))
    print_ratios([f"Microseconds on {target}", "offloadcc", "CUB, or by hand"], pairs)
    print(f"\nThe checksums agree to {PATTERN_TOLERANCE:g}.\n")


def report(folder: Path, scale: float) -> None:
    pairs = []
    for kernel, own_scale in SCALES.items():
        ours, theirs = time_kernel(folder, kernel, scale * own_scale)
        rate = TRIAD_BYTES * scale * own_scale / ours / 1e3
        pairs.append((f"triad, at {rate:.0f} GB/s" if kernel == "triad" else kernel, ours, theirs))
    pairs += read_pairs(output_of(folder / "launch", str(math.ceil(1000 * scale))))
    print_ratios(["Microseconds", "offloadcc", "By hand"], pairs)
    print(f"\nThe checksums agree to {TOLERANCE:g}.\n")
    reads = read_pairs(output_of(folder / "tables", str(math.ceil(2**22 * scale))))
    print_ratios(["Microseconds to read a table", "Constant", "Global"], reads)
