"""Packs the built tests and the benchmark into a folder that runs on a machine with a GPU.

That machine needs a driver, NVRTC and Python 3.10. There, run `python3 FOLDER/run.py`.
"""

import argparse
import importlib.metadata
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
BENCH = PROJECT / "tools/bench"
LARGEST_BYTES = 56_000_000
PACKED_LINE = re.compile(r"RUN:.*%check-(targets|cuda)\b(?!.*--targets (cpu_\w+,?)+ )")


def execute(*command: str | Path) -> None:
    if subprocess.run(command).returncode != 0:
        sys.exit(f"error: {Path(command[0]).name} failed")


def pack_tests(build: Path, wanted: re.Pattern[str], folder: Path) -> None:
    """Has lit run the tests with substitutions that save each program instead of running it."""
    root = PROJECT / "test"
    names = [
        path.relative_to(root)
        for path in sorted(root.rglob("*"))
        if path.suffix in (".c", ".cpp", ".ir", ".test")
        and PACKED_LINE.search(path.read_text(errors="replace"))
    ]
    # The harness's own tests are meant to fail.
    tests = [
        build / "test" / name
        for name in names
        if name.parts[0] != "Harness" and wanted.search(str(name))
    ]
    if not tests:
        sys.exit(f"error: no test matches '{wanted.pattern}'")
    with tempfile.TemporaryDirectory() as work:
        lit = Path(sys.executable).with_name("lit")
        execute(lit, "-sv", f"-Dpack={folder}", f"-Dwork={work}", *tests)


def pack_benchmark(build: Path, runtime: Path, folder: Path) -> None:
    folder.mkdir()
    compiler: list[str | Path] = [build / "bin/offloadcc", "-O2", "--offload-targets=cuda"]
    execute(
        *compiler, BENCH / "driver.c", *sorted(BENCH.glob("kernels/*.c")), "-o", folder / "ours"
    )
    # The hand-written programs load the driver and NVRTC with the runtime's code.
    cxx: list[str | Path] = [*compiler, "-std=c++20", f"-I{PROJECT}/runtime/src"]
    core = runtime / "runtime/liboffloadcc_runtime_core.a"
    with tempfile.TemporaryDirectory() as work:
        driver = Path(work, "driver.o")
        execute(*compiler, "-c", BENCH / "driver.c", "-o", driver)
        execute(*cxx, BENCH / "cuda/by_hand.cpp", driver, core, "-o", folder / "by_hand")
    for name in ["launch", "tables"]:
        execute(*cxx, BENCH / f"cuda/{name}.cpp", core, "-o", folder / name)
    for source in BENCH.glob("cuda/*.cu"):
        shutil.copy(source, folder)


def pack_patterns(build: Path, folder: Path) -> None:
    """CUB has host code of its own, so the peers are built by nvcc."""
    toolkit = Path(
        str(importlib.metadata.distribution("nvidia-cuda-nvcc").locate_file("nvidia/cu13"))
    )
    main, maps, peers = (
        BENCH / "patterns" / name for name in ["main.cpp", "maps.cpp", "by_hand.cu"]
    )
    ours = ["-O2", "-s", "-std=c++20", "--offload-targets=cuda,opencl"]
    execute(build / "bin/offloadcc++", *ours, main, maps, "-o", folder / "patterns")
    theirs = ["-O2", "-arch=sm_80", "--extended-lambda", f"-L{toolkit}/lib"]
    theirs += ["-gencode=arch=compute_90,code=sm_90"]
    execute(toolkit / "bin/nvcc", *theirs, main, peers, "-o", folder / "patterns_by_hand")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="new, empty, or an earlier pack")
    parser.add_argument("--build", type=Path, required=True, help="a build with its tests")
    parser.add_argument("--runtime", type=Path, help="another build to take the runtime from")
    parser.add_argument("--filter", type=re.compile, default="", help="for the tests' names")
    parser.add_argument(
        "--no-patterns", action="store_true", help="leaves out the comparison with CUB"
    )
    options = parser.parse_args()
    folder, build = options.folder.resolve(), options.build.resolve()
    runtime = options.runtime or build
    if folder.exists() and not (folder / "cases").is_dir() and any(folder.glob("*")):
        sys.exit(f"error: '{folder}' holds something other than a pack")

    with tempfile.TemporaryDirectory() as draft:
        pack = Path(draft, "pack")
        (pack / "cases").mkdir(parents=True)
        pack_tests(build, options.filter, pack / "cases")
        pack_benchmark(build, runtime, pack / "bench")
        if not options.no_patterns:
            pack_patterns(build, pack / "bench")
        (pack / "lib").mkdir()
        shutil.copy(runtime / "lib/liboffloadcc.so.1", pack / "lib")
        # The programs with OpenMP keep the host's own code for each construct.
        openmp = ["clang-22", "-print-file-name=libomp.so.5"]
        shutil.copy(subprocess.check_output(openmp, text=True).strip(), pack / "lib")
        for script in [
            HERE / "run.py",
            HERE / "cases.py",
            BENCH / "cuda_speed.py",
            BENCH / "tables.py",
        ]:
            shutil.copy(script, pack)
        size = sum(path.stat().st_size for path in pack.rglob("*"))
        if size >= LARGEST_BYTES:
            sys.exit(f"error: the pack takes {size} bytes, and may take {LARGEST_BYTES}")
        shutil.rmtree(folder, ignore_errors=True)
        shutil.move(pack, folder)
    count = len(list(folder.glob("cases/*")))
    print(f"Packed {count} cases in {size / 1e6:.1f} MB. Run: python3 {folder}/run.py")


if __name__ == "__main__":
    main()
