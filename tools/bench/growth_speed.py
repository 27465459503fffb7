"""Measures how the compiler's time and memory grow when a program grows tenfold.

It times the whole of -c, with the C compiler. What an empty kernel costs is taken off both sizes
before they are compared, so 10 means linear. Clang compiles the larger one as a plain program.
"""

import argparse
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from growth_programs import PROGRAMS, kernel
from growth_xsuite import Target, intercept, repeated
from kernel_programs import HEADERS
from tables import print_table

TARGETS: list[Target] = ["cpu_openmp", "opencl"]
XSUITE = "Xsuite's kernel"


@dataclass(frozen=True)
class Cost:
    seconds: float
    elapsed: float
    mebibytes: float


def measure(text: str, source: Path, command: list[str], rounds: int) -> Cost:
    source.write_text(text)
    # This process is large, and a child of its own would start with its peak of memory.
    report, output = source.with_suffix(".time"), source.with_suffix(".out")
    timed = ["time", "--format=%U %S %e %M", f"--output={report}"]
    costs = []
    for _ in range(rounds):
        subprocess.run([*timed, *command, source, "-o", output], check=True)
        user, system, elapsed, kibibytes = map(float, report.read_text().split())
        costs.append(Cost(user + system, elapsed, kibibytes / 1024))
    return min(costs, key=lambda cost: cost.seconds)


def growth(name: str, target: Target, folder: Path, rounds: int) -> list[str]:
    flags = ["-c", "-O2", "-w", "-march=native"]
    if name == XSUITE:
        text, given = intercept(target, folder)
        texts, suffix = [repeated(text, given, count) for count in (0, 1, 10)], ".cpp"
        flags += [flag for flag in given if not flag.startswith("--emit-source")]
    else:
        write, size, suffix = PROGRAMS[name]
        texts = [kernel(""), write(size), write(10 * size)]
    source = (folder / "program").with_suffix(suffix)
    ours = ["offloadcc", *flags, f"--offload-targets={target}"]
    empty, small, large = (measure(text, source, ours, rounds) for text in texts)
    # Xsuite's text, as the package writes it, is only for offloadcc.
    clang = ["clang-22", *flags, f"-I{HEADERS}"]
    plain = None if name == XSUITE else measure(texts[-1], source, clang, rounds)
    slower = (large.seconds - empty.seconds) / max(small.seconds - empty.seconds, 0.01)
    larger = (large.mebibytes - empty.mebibytes) / max(small.mebibytes - empty.mebibytes, 1)
    return [
        f"{name}, {target}",
        *(f"{seconds:.2f}" for seconds in (small.seconds, large.seconds)),
        f"{slower:.1f}",
        f"{large.seconds / plain.seconds:.1f}" if plain else "",
        f"{large.elapsed / plain.elapsed:.1f}" if plain else "",
        *(f"{size:.0f}" for size in (small.mebibytes, large.mebibytes)),
        f"{larger:.1f}",
    ]


def main() -> None:
    names = [XSUITE, *PROGRAMS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="for the files that it makes")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="PROGRAM")
    options = parser.parse_args()
    folder = options.folder / "growth"
    folder.mkdir(parents=True, exist_ok=True)
    times = ["s", "s at 10x", "Growth", "Over Clang", "By the clock"]
    rows = [["Program", *times, "MiB", "MiB at 10x", "Growth"]]
    for name in options.only:
        print(f"Measuring: {name}", file=sys.stderr)
        rows += [growth(name, target, folder, options.rounds) for target in TARGETS]
    print_table(rows)


if __name__ == "__main__":
    main()
