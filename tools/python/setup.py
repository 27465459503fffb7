"""Puts the compiler and its runtime into the wheel."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OFFLOADCC_BUILD_DIR") or ROOT / "build")
CARRIED = ["bin/offloadcc", "bin/offloadcc-clbuild", "lib/*.so*", "lib/offloadcc/**/*"]
NEEDS = (
    "building offloadcc needs: apt-get install clang-22 cmake g++ libclang-22-dev "
    "libclang-cpp22-dev libomp-22-dev llvm-22-dev ninja-build opencl-c-headers"
)


def is_built() -> bool:
    return (BUILD / "bin/offloadcc").exists() and (BUILD / "cmake_install.cmake").exists()


def can_build() -> bool:
    tools = [shutil.which(name) for name in ["clang-22", "cmake", "llvm-config-22", "ninja"]]
    return all(tools) and (ROOT / "CMakeLists.txt").exists()


def compile_into(build: Path) -> None:
    options = ["BUILD_TYPE=Release", "C_COMPILER=clang-22", "CXX_COMPILER=clang++-22"]
    if shutil.which("ccache"):
        options += ["CXX_COMPILER_LAUNCHER=ccache"]
    configure = ["-S", str(ROOT), "-B", str(build), "-GNinja", *(f"-DCMAKE_{o}" for o in options)]
    configure += ["-DOFFLOADCC_UNITY_BUILD=ON", "-DOFFLOADCC_BUILD_TESTS=OFF"]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    for arguments in [configure, ["--build", str(build), "--parallel", jobs]]:
        if subprocess.run(["cmake", *arguments]).returncode:
            raise SystemExit(NEEDS)


class CarryCompiler(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = Path(self.build_lib, "offloadcc/installation")
        shutil.rmtree(folder, ignore_errors=True)
        if self.editable_mode or not CARRIES:
            if not self.editable_mode and not shutil.which("offloadcc"):
                raise SystemExit(NEEDS)
            return
        with tempfile.TemporaryDirectory() as scratch:
            build, prefix = BUILD if is_built() else Path(scratch, "build"), Path(scratch, "prefix")
            if not is_built():
                compile_into(build)
            subprocess.run(["cmake", "--install", build, "--prefix", prefix, "--strip"], check=True)
            # A wheel cannot hold links, so they become copies.
            for file in (f for pattern in CARRIED for f in prefix.glob(pattern) if f.is_file()):
                copy = folder / file.relative_to(prefix)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)


class ForAnyPython(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", sysconfig.get_platform().replace("-", "_") if CARRIES else "any"


class ForOnePlatform(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return CARRIES


# Without it, the package takes the compiler that is on the PATH.
CARRIES = is_built() or can_build()

setup(cmdclass={"build_py": CarryCompiler, "bdist_wheel": ForAnyPython}, distclass=ForOnePlatform)
