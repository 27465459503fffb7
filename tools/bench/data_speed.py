"""Measures what finding and moving data costs, on the first OpenCL device.

Each time is the least of several rounds. The status is 1 if a result is wrong.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "data_programs"
ON_OPENCL = {"OFFLOADCC_TARGET": "opencl:0"}
MIB = 1 << 20
BLOCKS_PER_ROUND = 3


def build(folder: Path, name: str, targets: str, *flags: str) -> Path:
    program = folder / f"{name}-{targets.replace(',', '-')}"
    source = PROGRAMS / f"{name}.cpp"
    subprocess.run(
        ["offloadcc++", "-O2", f"--offload-targets={targets}", source, *flags, "-o", program],
        check=True,
    )
    return program


def measure(program: Path, variables: dict[str, str], *arguments: object) -> list[float]:
    command = [str(program), *map(str, arguments)]
    printed = subprocess.check_output(command, env=os.environ | variables, text=True)
    return [float(word) for word in printed.split()]


def heat(folder: Path, rounds: int) -> None:
    program = build(folder, "heat", "cpu_openmp,opencl", "-lOpenCL")
    source = (PROGRAMS / "heat.cl").read_text()
    trace = folder / "heat.json"
    for target in ("opencl:0", "cpu_openmp"):
        tracing = {"OFFLOADCC_TARGET": target, "OFFLOADCC_TRACE": str(trace)}
        measure(program, tracing, 1, source, "relax")
        copied: Counter[str] = Counter()
        for event in json.loads(trace.read_text())["traceEvents"]:
            copied[event["cat"]] += event["args"].get("bytes", 0)
        inwards, outwards = (divmod(copied[way] // BLOCKS_PER_ROUND, MIB) for way in ("h2d", "d2h"))
        print(
            f"heat on {target}: {inwards[0]} MiB + {inwards[1]} B in, "
            f"{outwards[0]} MiB + {outwards[1]} B out"
        )
    for kernel, label in (("relax", "the same kernel"), ("relax_tuned", "a tuned kernel")):
        wall, hand_wall, cpu, hand_cpu = measure(program, ON_OPENCL, rounds, source, kernel)
        for clock, ours, theirs in (("elapsed", wall, hand_wall), ("CPU", cpu, hand_cpu)):
            print(
                f"heat, {clock} time: {ours * 1e3:.1f} ms, by hand with {label} "
                f"{theirs * 1e3:.1f} ms, ratio {ours / theirs:.2f}"
            )


def allocation(folder: Path, rounds: int) -> None:
    for targets in ("cpu_openmp,opencl", "cpu_openmp"):
        ours, plain, same = measure(build(folder, "allocate", targets), {}, rounds)
        print(
            f"malloc and free, built for {targets}: {ours:.1f} ns, {ours - plain:+.1f} ns over "
            f"the C library's; {'no hooks' if same else 'with hooks'}"
        )


def linked_list(folder: Path, rounds: int) -> None:
    program = build(folder, "list", "opencl")
    # The first run fills the caches of compiled code, and its compiler would set the peak.
    measure(program, ON_OPENCL, 1, 1)
    results = [measure(program, ON_OPENCL, rounds, nodes) for nodes in (10**5, 10**6)]
    (short_time, short_bytes), (long_time, long_bytes) = results
    print(
        f"list of 10^5 and 10^6 nodes, CPU time: {short_time * 1e3:.1f} and "
        f"{long_time * 1e3:.1f} ms, ratio {long_time / short_time:.1f}\n"
        f"list of 10^5 and 10^6 nodes, memory: {short_bytes / MIB:.1f} and "
        f"{long_bytes / MIB:.1f} MiB, ratio {long_bytes / short_bytes:.1f}"
    )


def main() -> None:
    parts = {"heat": heat, "malloc": allocation, "list": linked_list}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where to build")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--only", choices=parts, help="one part of the benchmark")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.folder.mkdir(parents=True, exist_ok=True)
    try:
        for name in [options.only] if options.only else parts:
            parts[name](options.folder, options.rounds)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} ended with status {error.returncode}")


if __name__ == "__main__":
    main()
