"""The package as pip installs it, from a repository's subdirectory."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import xobjects as xo

import offloadcc
from offloadcc import releases

USE = """
import offloadcc
import xtrack as xt
context, line = offloadcc.Context(2), xt.Line(elements=[xt.Drift(length=2)])
line.build_tracker(_context=context)
particles = xt.Particles(px=0.0625, _context=context)
line.track(particles, num_turns=4)
print(offloadcc.__file__, particles.x[0])
"""


def test_the_range_of_xobjects_is_the_tested_one():
    project = (Path(offloadcc.__file__).parents[1] / "pyproject.toml").read_text()
    assert f'"xobjects>={releases.OLDEST_TESTED}"' in project
    assert xo.__version__ in (releases.OLDEST_TESTED, releases.NEWEST_TESTED)


def test_a_release_of_xobjects_that_lacks_what_we_use():
    code = "import xobjects.context_cpu as c; del c._preload_shared_libraries; import offloadcc"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert f"xobjects {xo.__version__}: it lacks xobjects.context_cpu._preload_shared" in said


def test_a_release_of_xobjects_with_a_new_parameter(monkeypatch):
    monkeypatch.setattr(xo.ContextCpu, "build_kernels", lambda self, sources, novel: None)
    with pytest.raises(ImportError, match="build_kernels has the new parameter novel"):
        offloadcc.Context()


def test_a_wheel_from_a_git_url(tmp_path):
    package = Path(offloadcc.__file__).parent
    leftovers = shutil.ignore_patterns("__pycache__", "build", "*.egg-info")
    shutil.copytree(package.parent, "clone/tools/python", ignore=leftovers)
    git = ["git", "-C", "clone", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in [["init"], ["add", "."], ["commit", "-m", "All"]]:
        subprocess.run([*git, *command], check=True)
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index"]
    url = f"git+file://localhost{tmp_path}/clone#subdirectory=tools/python"
    # It takes the compiler from here, and does not build it again.
    build = Path(shutil.which("offloadcc")).parents[1]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", f"offloadcc[opencl] @ {url}"],
        env=os.environ | {"OFFLOADCC_BUILD_DIR": str(build)},
        check=True,
    )
    (wheel,) = Path().glob("offloadcc-*-py3-none-linux_*.whl")
    subprocess.run([*pip, "install", *offline, "--no-compile", "--target=site", wheel], check=True)

    def files(folder):
        found = (file.relative_to(folder) for file in folder.rglob("*.*") if file.suffix != ".pyc")
        return {file for file in found if file.parts[0] != "installation"}

    assert files(Path("site/offloadcc")) == files(package)
    path = os.pathsep.join(d for d in os.get_exec_path() if not Path(d, "offloadcc").exists())

    def use():
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PATH": path}
        command = [sys.executable, "-c", USE]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert use().stdout.endswith(f"{tmp_path}/site/offloadcc/__init__.py 0.5\n")
    # This is how the loader ends a program whose libraries are missing.
    Path("site/offloadcc/installation/bin/offloadcc").write_text("#!/bin/sh\nexit 127\n")
    assert "apt-get install clang-22" in use().stderr
