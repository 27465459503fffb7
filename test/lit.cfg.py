"""Configures lit. Run it on build/test, whose site configuration loads this file."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import lit.formats

project = Path(config.project_root)
build = Path(config.build_root)
harness = project / "test/Harness"
bench = project / "tools/bench"

config.name = "offloadcc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ir", ".test"]
config.excludes = ["Inputs", "Runtime"]
config.test_source_root = str(project / "test")
config.test_exec_root = str(build / "test")

llvm_tools = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), llvm_tools, config.environment["PATH"]]),
    PYTHONPATH=str(bench),
    OCL_ICD_VENDORS=f"{build}/test/icd/pocl/",
    OFFLOADCC_CACHE=str(build / "test/cache/offloadcc"),
    POCL_CACHE_DIR=str(build / "test/cache/pocl"),
)


def python(*arguments):
    return shlex.join([sys.executable, *map(str, arguments)])


check_targets = python(
    harness / "check_targets.py",
    f"--oclgrind-vendors={build}/test/icd/oclgrind/",
    f"--cuda-stand-in={build}/test/Runtime/libstand-in-cuda.so",
)
config.substitutions += [
    ("%check-targets", f"{check_targets} --work-dir=%t.targets"),
    ("%nvrtc", python(harness / "cuda_compilers.py", "nvrtc")),
    ("%nvcc", python(harness / "cuda_compilers.py", "nvcc")),
    ("%python", python()),
    ("%bench", str(bench)),
]
