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

sys.path.append(str(harness))
from cuda_compilers import toolkit_file  # noqa: E402

config.name = "offloadcc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ir", ".test"]
config.excludes = ["Fuzz", "Inputs", "Runtime"]
config.test_source_root = str(project / "test")
config.test_exec_root = lit_config.params.get("work", str(build / "test"))

# With this, the checks save their programs in that folder, for a machine with a GPU to run.
pack = lit_config.params.get("pack")
if pack:
    config.available_features.add("gpu")

# Without this, the slowest tests leave out some targets or sizes.
thorough = bool(pack or lit_config.params.get("thorough"))
if thorough:
    config.available_features.add("thorough")
if pack:
    config.available_features.add("pack")

llvm_tools = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), llvm_tools, config.environment["PATH"]]),
    PYTHONPATH=os.pathsep.join([str(bench), str(project / "tools/gpu")]),
    OCL_ICD_VENDORS=f"{build}/test/icd/pocl/",
    OFFLOADCC_CACHE="off",
    POCL_CACHE_DIR=str(build / "test/cache/pocl"),
)
# This replaces the targets of %check-targets, where a test names none.
if targets := lit_config.params.get("targets"):
    config.environment["CHECK_TARGETS"] = targets


def python(*arguments):
    return shlex.join([sys.executable, *map(str, arguments)])


stand_in = build / "test/Runtime/libstand-in-cuda.so"
for_checks = [f"--cuda-stand-in={stand_in}", *([f"--pack={pack}"] if pack else [])]
check_targets = python(
    harness / "check_targets.py", f"--oclgrind-vendors={build}/test/icd/oclgrind/", *for_checks
)
check_cuda = python(harness / "check_cuda.py", *for_checks)
config.substitutions += [
    ("%check-targets", f"{check_targets} --name=%s --work-dir=%t.targets"),
    ("%check-cuda", f"{check_cuda} --name=%s --work-dir=%t.cuda"),
    ("%or-cpu-only", "" if thorough else "--targets=cpu_openmp"),
    ("%cuda-stand-in", str(stand_in)),
    ("%build", str(build)),
    ("%project", str(project)),
    ("%fenced", python(harness / "fenced.py")),
    ("%pip", python("-m", "pip", "--quiet", "--disable-pip-version-check")),
    ("%real-nvrtc", toolkit_file("nvidia-cuda-nvrtc", "lib/libnvrtc.so.13")),
    ("%nvrtc", python(harness / "cuda_compilers.py", "nvrtc")),
    ("%nvcc", python(harness / "cuda_compilers.py", "nvcc")),
    ("%python", python()),
    ("%bench", str(bench)),
]
