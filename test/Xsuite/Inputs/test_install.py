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
from kernels import mapping, run
print(offloadcc.__file__, run(offloadcc.Context(2), mapping("x[i] *= 2;"), [4]) == [8])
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
    url = f"git+{(tmp_path / 'clone').as_uri()}#subdirectory=tools/python"
    subprocess.run([*pip, "wheel", *offline, "--no-build-isolation", url], check=True)
    (wheel,) = Path().glob("offloadcc-*-py3-none-any.whl")
    subprocess.run([*pip, "install", *offline, "--no-compile", "--target=site", wheel], check=True)

    def files(folder):
        found = (file for file in folder.rglob("*.*") if file.suffix != ".pyc")
        return {file.relative_to(folder) for file in found}

    assert files(Path("site/offloadcc")) == files(package)
    path = os.pathsep.join([str(tmp_path / "site"), str(Path(__file__).parent)])
    said = subprocess.check_output(
        [sys.executable, "-c", USE], env=os.environ | {"PYTHONPATH": path}
    )
    assert said.decode() == f"{tmp_path}/site/offloadcc/__init__.py True\n"
