"""Checks that a program prints on every target what it prints when run sequentially.

The sequential program is built by Clang, with `__blockingoffload` defined away. A program that
Clang cannot build that way has its output in a .expected file beside it. Arguments after `--`
are more sources and flags for both compilers.
"""

import argparse
import faulthandler
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from cases import Case, compare_output
from cuda_compilers import COMPILERS

DEFAULT_TARGETS = os.environ.get("CHECK_TARGETS", "cpu_serial,cpu_openmp,opencl,cuda")
TARGETS = ["cpu_serial", "cpu_openmp", "opencl", "cuda", "printf"]
CPU_TARGETS = ["cpu_serial", "cpu_openmp"]
GPU_TARGETS = ["opencl", "cuda"]
FLAGS = ["-O2", "-march=native"]
HEADERS = Path(__file__).resolve().parents[2] / "runtime/include"
TIME_LIMIT_SECONDS = 120
MAP_IN_ORDER = re.compile(r"(.*): warning: this map runs (?:in order )?on one thread")


class CheckError(Exception):
    """A command failed, or a result is wrong."""


@dataclass
class Device:
    """One way to run a target's code."""

    name: str
    target: str
    variables: dict = field(default_factory=dict)
    # A device that checks the code creates this file, and writes its complaints there.
    report: Path | None = None
    # Only some runs are traced, since a trace closes the shortcut past the runtime.
    trace: Path | None = None


def devices(options):
    """Lists the devices that run the chosen targets. A new device needs only an entry here."""
    report = options.work_dir / "oclgrind.log"
    trace = options.work_dir / "trace.json"
    oclgrind = {
        "OCL_ICD_VENDORS": options.oclgrind_vendors,
        "OCLGRIND_CHECK_API": "1",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_LOG": str(report),
    }
    stand_in = {
        "OFFLOADCC_CUDA_DRIVER": options.cuda_stand_in,
        "OFFLOADCC_NVRTC": options.cuda_stand_in,
    }
    # A brief map that races might otherwise never try its lanes.
    one_thread = {"OMP_NUM_THREADS": "1", "OFFLOADCC_LANES": "always"}
    known = [
        Device("cpu_serial", "cpu_serial"),
        Device("cpu_openmp, 1 thread", "cpu_openmp", one_thread),
        Device("cpu_openmp, 3 threads", "cpu_openmp", {"OMP_NUM_THREADS": "3"}, trace=trace),
        Device("opencl, PoCL", "opencl", trace=trace),
        Device("opencl, Oclgrind", "opencl", oclgrind, report),
        Device("cuda, stand-in driver", "cuda", stand_in),
        Device("printf", "printf"),
    ]
    chosen = [device for device in known if device.target in options.targets]
    return [device for device in chosen if not (options.large and device.report)]


def run(command, variables=None, stderr=None):
    """Returns what the command prints. By default its standard error passes through."""
    variables = variables or {}
    shown = shlex.join([*(f"{k}={v}" for k, v in variables.items()), *map(str, command)])
    print(f"$ {shown}", file=sys.stderr, flush=True)
    try:
        return subprocess.run(
            command,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            errors="backslashreplace",
            timeout=TIME_LIMIT_SECONDS,
            check=True,
        ).stdout
    except subprocess.CalledProcessError as error:
        if stderr:
            print(error.stdout, file=sys.stderr)
        raise CheckError(f"{Path(command[0]).name} ended with status {error.returncode}") from error
    except subprocess.TimeoutExpired as error:
        raise CheckError(f"{Path(command[0]).name} ran out of time") from error


class Program:
    """The program under test, and the ways to build it."""

    def __init__(self, options):
        self.options = options
        self.source = options.source
        self.folder = options.work_dir
        self.is_cxx = self.source.suffix == ".cpp"

    def offloadcc(self, *arguments, targets=None):
        driver = "offloadcc++" if self.is_cxx else "offloadcc"
        chosen = "--offload-targets=" + ",".join(targets or self.options.targets)
        # This silences Clang's warnings alone, where -w would hide a map that runs in order.
        extra = ["-Wno-everything" if flag == "-w" else flag for flag in self.options.extra]
        command = [driver, *FLAGS, chosen, self.source, *extra, *arguments]
        messages = run(command, stderr=subprocess.STDOUT)
        print(messages, end="", file=sys.stderr)
        return messages

    def expected_output(self):
        beside = self.source.with_suffix(".expected")
        if self.options.expected or beside.exists():
            return (self.options.expected or beside).read_text()
        clang = "clang++-22" if self.is_cxx else "clang-22"
        extra = [a for a in self.options.extra if not a.startswith(("--offload-", "-Rpass"))]
        sequential = [f"-I{HEADERS}", "-D__blockingoffload=", "-w"]
        program = self.folder / "sequential"
        run([clang, *FLAGS, *sequential, self.source, *extra, "-lm", "-o", program])
        return run([program])

    def build(self):
        program = self.folder / "offloaded"
        messages = self.offloadcc("-o", program, *(["--save-temps"] if self.options.linked else []))
        # A map that runs in order gives the right answer, and proves nothing about threads.
        found, expected = len(set(MAP_IN_ORDER.findall(messages))), self.options.in_order
        if found != expected:
            raise CheckError(f"{found} maps run in order, and --in-order expects {expected}")
        return program

    def build_with_gcc(self):
        """Builds the emitted C and the glue with GCC."""
        stem = self.folder / self.source.stem
        self.offloadcc("--save-temps", "-c", "-o", f"{stem}.o")
        objects = [f"{stem}.host.o"]
        parts = ["glue", *(t for t in CPU_TARGETS if t in self.options.targets)]
        if "printf" in self.options.targets:
            parts += ["printf", "printf.device"]
        for part in parts:
            objects.append(f"{stem}.{part}.gcc.o")
            source = f"{stem}.{part}.c"
            run(["gcc", *FLAGS, f"-I{HEADERS}", "-fopenmp", "-c", source, "-o", objects[-1]])
        libraries = shlex.split(run(["offloadcc", "--print-libs"]))
        program = self.folder / "built-by-gcc"
        run(["g++" if self.is_cxx else "gcc", "-fopenmp", *objects, *libraries, "-o", program])
        return program

    def emit_cuda(self):
        if self.options.linked:
            return self.folder / f"{self.source.stem}.linked.cu"
        source = self.folder / "emitted.cu"
        self.offloadcc("--emit-source=cuda", "-o", source)
        return source


def check_launches(device, options):
    """A map whose test fails gives the right answer too, so only the trace shows that it did."""
    trace = device.trace
    events = json.loads(trace.read_text())["traceEvents"] if trace.exists() else []
    launches = [event["args"] for event in events if event["cat"] == "launch"]
    in_order = [launch["location"] for launch in launches if launch.get("in_order")]
    counts = f"{len(in_order)} of {len(launches)} launches run in order"
    wide = sum(launch.get("count", 0) > 1 for launch in launches)
    if device.target == "opencl" and wide < options.launches:
        raise CheckError(f"{wide} launches are parallel, and --launches expects {options.launches}")
    if options.some_in_order:
        if not 0 < len(in_order) < len(launches):
            raise CheckError(f"{counts}, and --some-in-order expects both kinds")
    elif len(in_order) != options.calls_in_order and not options.in_order:
        raise CheckError(f"{counts}, at {', '.join(sorted(set(in_order)))}")


def check_output(program, device, expected, options):
    variables = {"OFFLOADCC_TARGET": device.target, **device.variables}
    if device.trace:
        device.trace.unlink(missing_ok=True)
        variables["OFFLOADCC_TRACE"] = str(device.trace)
    if device.report:
        device.report.unlink(missing_ok=True)
    try:
        actual = run([program], variables)
    finally:
        if device.report and device.report.exists() and device.report.stat().st_size:
            raise CheckError("the device reports:\n" + device.report.read_text()[:4000])
    if device.report and not device.report.exists():
        raise CheckError("the program never opened the device")

    if difference := compare_output(expected, actual, options.any_order):
        raise CheckError(difference)
    if device.trace:
        check_launches(device, options)


def check_cuda(compiler, source):
    # NVRTC runs in this process, and takes exponential time on some chains of arithmetic.
    faulthandler.dump_traceback_later(TIME_LIMIT_SECONDS, exit=True)
    compiled, messages = COMPILERS[compiler](source)
    faulthandler.cancel_dump_traceback_later()
    if not compiled:
        raise CheckError(f"{source} does not compile:\n{messages}")


def passes(name, check, *arguments):
    """Reports one check. A failure does not stop the others, since the pattern helps debugging."""
    try:
        check(*arguments)
    except CheckError as error:
        print(f"FAILED {name}: {error}", flush=True)
        return False
    print(f"ok {name}", flush=True)
    return True


def nonempty(expected):
    if not expected:
        raise CheckError("the program prints nothing, so there is nothing to compare")
    return expected


def pack(options):
    """Saves the program for a machine that may have another CPU, and no OpenMP."""
    targets = [target for target in GPU_TARGETS if target in options.targets]
    if not targets:
        return True
    program = Program(options)
    expected = nonempty(program.expected_output())
    path = options.work_dir / "program"
    program.offloadcc("-march=x86-64", "-s", "-o", path, targets=targets)
    name = options.name.relative_to(Path(__file__).resolve().parents[1]).as_posix()
    case = Case(name, [path.name], expected, options.any_order, targets=targets)
    case.save(options.pack, [path])
    return True


def check_all(options):
    program = Program(options)
    expected = nonempty(program.expected_output())
    builds = {"": program.build()}
    if options.gcc:
        builds[", built by GCC"] = program.build_with_gcc()
    results = [
        passes(device.name + suffix, check_output, path, device, expected, options)
        for suffix, path in builds.items()
        for device in devices(options)
    ]
    if "cuda" in options.targets:
        source = program.emit_cuda()
        for compiler in ["nvrtc", "nvcc"] if options.nvcc else ["nvrtc"]:
            results.append(passes(f"cuda, compiled by {compiler}", check_cuda, compiler, source))
    return all(results)


def target_list(text):
    targets = text.split(",")
    if unknown := set(targets) - set(TARGETS):
        raise argparse.ArgumentTypeError(f"unknown target {', '.join(sorted(unknown))}")
    return targets


def parse_options(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--work-dir", type=Path, required=True, help="emptied first")
    parser.add_argument("--oclgrind-vendors", required=True, help="a folder with its ICD file")
    parser.add_argument("--cuda-stand-in", required=True, help="the stand-in driver's library")
    parser.add_argument("--name", type=Path, required=True, help="the test's file")
    parser.add_argument("--pack", type=Path, help="saves the program in this folder instead")
    parser.add_argument("--targets", type=target_list, default=DEFAULT_TARGETS)
    parser.add_argument("--expected", type=Path, help="a file with the expected output")
    parser.add_argument("--any-order", action="store_true", help="ignore the order of lines")
    parser.add_argument("--in-order", type=int, default=0, help="how many maps run in order")
    parser.add_argument("--some-in-order", action="store_true", help="some calls fail their test")
    parser.add_argument("--calls-in-order", type=int, default=0, help="just so many calls do")
    parser.add_argument("--launches", type=int, default=0, help="OpenCL has at least so many")
    parser.add_argument("--large", action="store_true", help="too long a run for Oclgrind")
    parser.add_argument("--gcc", action="store_true", help="also build the emitted C with GCC")
    parser.add_argument("--nvcc", action="store_true", help="also compile the CUDA with nvcc")
    parser.add_argument("--linked", action="store_true", help="its device code calls other files")
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:end])
    options.extra = arguments[end + 1 :]
    return options


def main():
    options = parse_options(sys.argv[1:])
    shutil.rmtree(options.work_dir, ignore_errors=True)
    options.work_dir.mkdir(parents=True)
    # Each test compiles its own images, so that no earlier run can hide a failure.
    os.environ["OFFLOADCC_CACHE"] = str(options.work_dir / "cache")
    try:
        sys.exit(0 if (pack if options.pack else check_all)(options) else 1)
    except CheckError as error:
        sys.exit(f"FAILED: {error}")


if __name__ == "__main__":
    main()
