"""Times the first launch in a program of one kernel and in a program of many."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from tables import print_table

KERNEL = """
GPUKERN void kernel{k}(int64_t n, float *x) {{
  VECTORIZE_OVER(i, n);
    x[i] = sqrtf(x[i] + {k}) * expf(-x[i]) + {k};
  END_VECTORIZE;
}}
"""
MAIN = """
int main(void) {
  float x[64] = {0};
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  kernel1(64, x);
  clock_gettime(CLOCK_MONOTONIC, &end);
  printf("%f\\n", 1e3 * (end.tv_sec - start.tv_sec) + 1e-6 * (end.tv_nsec - start.tv_nsec));
  return x[63] != 2;
}
"""


def build(folder: Path, kernels: int, split: str) -> Path:
    program = folder / f"first-launch-{kernels}-{split}"
    source = program.with_suffix(".c")
    headers = "".join(f"#include <{name}>\n" for name in ["liboffload", "stdio.h", "time.h"])
    source.write_text(headers + "".join(KERNEL.format(k=k + 1) for k in range(kernels)) + MAIN)
    options = ["-O2", "--offload-targets=opencl,cuda", f"--offload-split={split}"]
    subprocess.run(["offloadcc", *options, source, "-o", program], check=True)
    return program


def cold_and_warm(program: Path, target: str) -> list[float]:
    """Runs twice, starting with our cache and those of the drivers empty."""
    with tempfile.TemporaryDirectory() as caches:
        variables = os.environ | {"OFFLOADCC_TARGET": target}
        for name in ["OFFLOADCC_CACHE", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"]:
            variables[name] = f"{caches}/{name}"
        return [float(subprocess.check_output([program], env=variables)) for _ in range(2)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where programs are built")
    parser.add_argument("--target", default="opencl", help="as in OFFLOADCC_TARGET")
    parser.add_argument("--kernels", type=int, default=100)
    parser.add_argument("--split", default="auto", help="as in --offload-split")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    programs = [build(arguments.folder, count, arguments.split) for count in (1, arguments.kernels)]
    rounds = [
        [cold_and_warm(program, arguments.target) for program in programs]
        for _ in range(arguments.rounds)
    ]
    rows = [["Milliseconds", "1 kernel", str(arguments.kernels), "Ratio"]]
    for state, name in enumerate(["empty caches", "second run"]):
        one, many = (min(each[which][state] for each in rounds) for which in range(2))
        rows.append([name, f"{one:.1f}", f"{many:.1f}", f"{many / one:.2f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
