"""Builds each program for AArch64, with and without offloadcc, and compares what they print."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS = ["--target=aarch64-linux-gnu", "-O1", "-w", "-fwrapv", "-ffp-contract=off"]
CLANG = ["clang-22", *FLAGS, f"-I{HERE.parents[2]}/runtime/include", "-static"]


def output_of(program, *sources):
    subprocess.run([*CLANG, *sources, "-lm", "-o", program], check=True)
    return subprocess.check_output(["qemu-aarch64", program])


def main():
    folder, *sources = map(Path, sys.argv[1:])
    for source in sources:
        stem = folder / source.stem
        ours = ["offloadcc", *FLAGS, "-O0", "--offload-targets=cpu_openmp", "--save-temps"]
        subprocess.run([*ours, "-c", source, "-o", f"{stem}.o"], check=True)
        parts = [f"{stem}.{part}" for part in ("host.o", "glue.c", "cpu_openmp.c")]
        expected = output_of(f"{stem}.sequential", source)
        if not expected or output_of(stem, *parts, HERE / "direct-runtime.c") != expected:
            sys.exit(f"{source.name} prints something else")


if __name__ == "__main__":
    main()
