"""Compares many generated programs with their sequential builds, and counts the outcomes.

Each program runs on each of the targets. One that fails stays in the work folder.
Arguments after `--` go to both compilers.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "runtime/include"
AGREES, REFUSED, STOPPED = "agree", "are refused", "are stopped at run time"
ENDLESS, INVALID = "do not end sequentially", "are no valid programs"
OCLGRIND_REPORT = re.compile(r"data race|Invalid (read|write)")


def run(command, cpu_seconds=300, **variables):
    """The limit is on processor time, so that it means the same on a busy machine."""
    process = subprocess.run(
        command,
        env=os.environ | variables,
        preexec_fn=partial(signal.setitimer, signal.ITIMER_PROF, cpu_seconds),
        capture_output=True,
        text=True,
        errors="backslashreplace",
        check=False,
    )
    return process.returncode, process.stdout, process.stderr


def is_allowed(status, messages, options):
    errors = re.findall(r"error: (.*)", messages)
    return status == 1 and errors and all(re.search(options.refusal, e) for e in errors)


def outcome_in(folder, seed, options):
    source = folder / f"program{options.suffix}"
    generator = [sys.executable, options.generator, str(seed), options.argument]
    source.write_bytes(subprocess.check_output(generator))
    plus = "++" if options.suffix == ".cpp" else ""
    common = [source, "-w", *options.flags, "-lm", "-o"]

    sequential = [f"clang{plus}-22", f"-I{HEADERS}", "-D__blockingoffload="]
    status, _, _ = run([*sequential, *common, folder / "sequential"])
    if status != 0:
        return INVALID
    status, expected, _ = run([folder / "sequential"], options.seconds)
    if status != 0:
        return ENDLESS if status == -signal.SIGPROF else INVALID

    # Our passes are the same at any level, and the compilers after them are much faster at -O0.
    level = "-O0" if seed % 8 else "-O2"
    offloaded = [
        f"offloadcc{plus}",
        level,
        "-march=native",
        f"--offload-targets={options.targets}",
    ]
    status, _, messages = run([*offloaded, *common, folder / "offloaded"])
    if status != 0:
        (folder / "messages").write_text(messages)
        return REFUSED if is_allowed(status, messages, options) else "FAIL to compile"

    outcome = AGREES
    for target in options.targets.split(","):
        status, actual, messages = run(
            [folder / "offloaded"],
            OFFLOADCC_TARGET=target,
            OFFLOADCC_CACHE="off",
            POCL_CACHE_DIR=str(folder / "pocl"),
            OMP_WAIT_POLICY="passive",
        )
        if is_allowed(status, messages, options):
            outcome = STOPPED
        elif (status, actual) != (0, expected):
            (folder / "messages").write_text(messages)
            return f"FAIL on {target}, " + (
                f"with status {status}" if status else "with other output"
            )
        elif OCLGRIND_REPORT.search(messages):
            (folder / "messages").write_text(messages)
            return f"FAIL on {target}, with a report from Oclgrind"
    return outcome


def outcome_of(seed, options):
    folder = options.work_dir / str(seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    outcome = outcome_in(folder, seed, options)
    if outcome.startswith("FAIL") or options.verbose:
        print(f"{folder}: {outcome}", flush=True)
    if not outcome.startswith("FAIL"):
        shutil.rmtree(folder)
    return outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generator", help="a script that prints the program of a seed")
    parser.add_argument("argument", help="given to the script after the seed")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=1, help="the number of seeds")
    parser.add_argument("--work-dir", type=Path, required=True)
    parser.add_argument("--suffix", choices=[".c", ".cpp"], default=".c")
    parser.add_argument("--targets", default="cpu_serial,cpu_openmp,opencl")
    parser.add_argument("--refusal", default="(?!)", help="a pattern for the errors to allow")
    parser.add_argument("--seconds", type=float, default=0.1, help="for a sequential run")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print each outcome")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])
    options.flags = sys.argv[end + 1 :]

    seeds = range(options.first, options.first + options.count)
    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(pool.map(partial(outcome_of, options=options), seeds))
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    sys.exit(any(outcome.startswith("FAIL") for outcome in counts) or not counts[AGREES])


if __name__ == "__main__":
    main()
