"""The package as pip installs it, from a repository's subdirectory."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import offloadcc

USE = """
import offloadcc
from kernels import mapping, run
print(offloadcc.__file__, run(offloadcc.Context(2), mapping("x[i] *= 2;"), [4]) == [8])
"""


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
