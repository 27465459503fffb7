"""Runs the tests and the benchmark of this pack, and prints a table of each."""

import argparse
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cuda_speed
from cases import DESCRIPTION, Case

PACK = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Outcome:
    name: str
    verdict: str
    seconds: float = 0
    details: str = ""


def run_case(folder: Path, target: str) -> Outcome:
    case = Case.load(folder)
    name = " ".join([case.name, *case.command[1:]])
    if case.needs and not importlib.util.find_spec(case.needs):
        return Outcome(f"{name} (needs {case.needs})", "skipped")
    start = time.monotonic()
    fault = case.find_fault(folder, {"OFFLOADCC_TARGET": target})
    return Outcome(name, "FAILED" if fault else "passed", time.monotonic() - start, fault)


def run_tests(options: argparse.Namespace) -> bool:
    cases = {
        path.parent: Case.load(path.parent) for path in sorted(PACK.glob(f"cases/*/{DESCRIPTION}"))
    }
    chosen = [
        folder
        for folder, case in cases.items()
        if options.target.partition(":")[0] in case.targets and options.filter.search(case.name)
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        together = [folder for folder in chosen if not cases[folder].alone]
        outcomes = list(pool.map(lambda folder: run_case(folder, options.target), together))
    outcomes += [run_case(folder, options.target) for folder in chosen if cases[folder].alone]

    for each in outcomes:
        print(f"{each.verdict:8}{each.seconds:5.1f} s  {each.name}")
    for each in outcomes:
        if each.details:
            print(f"\n{each.name} {each.details}")
    counts = {
        verdict: sum(each.verdict == verdict for each in outcomes)
        for verdict in ["passed", "FAILED", "skipped"]
    }
    summary = ", ".join(f"{count} {verdict.lower()}" for verdict, count in counts.items())
    print(f"\nOn {options.target}: {summary}\n", flush=True)
    return counts["passed"] > 0 and counts["FAILED"] == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["tests", "benchmark"])
    parser.add_argument("--target", default="cuda", help="cuda:1, opencl, ...")
    parser.add_argument("--filter", type=re.compile, default="", help="for the tests' names")
    parser.add_argument("--jobs", type=int, default=min(16, len(os.sched_getaffinity(0))))
    parser.add_argument("--scale", type=float, default=1, help="of the benchmark's problems")
    options = parser.parse_args()
    libraries = [str(PACK / "lib"), os.environ.get("LD_LIBRARY_PATH", "")]
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, libraries))

    if shutil.which("nvidia-smi"):
        subprocess.run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"])
    passed = options.only == "benchmark" or run_tests(options)
    if options.only != "tests" and (PACK / "bench/patterns").exists():
        cuda_speed.report_patterns(PACK / "bench", options.scale, options.target)
    if options.only != "tests" and options.target.startswith("cuda"):
        cuda_speed.report(PACK / "bench", options.scale)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
