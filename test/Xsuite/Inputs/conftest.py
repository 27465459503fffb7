"""Runs the tests on the package in the source tree, with the offloadcc on the PATH."""

import os
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).resolve().parents[3] / "tools"
FOLDERS = [str(TOOLS / "python"), str(TOOLS / "bench"), str(TOOLS.parent / "test/Harness")]
sys.path[:0] = FOLDERS
os.environ["PIP_DISABLE_PIP_VERSION_CHECK"] = "1"
os.environ["PYTHONPATH"] = os.pathsep.join(FOLDERS)


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="add the slow comparisons")


def pytest_configure(config):
    config.addinivalue_line("markers", "exhaustive: runs only with --exhaustive")
    for category in ["DeprecationWarning", "FutureWarning"]:
        config.addinivalue_line("filterwarnings", f"ignore::{category}")
    # A test that expects the slow route says so.
    config.addinivalue_line("filterwarnings", "error::offloadcc.SlowKernelWarning")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--exhaustive"):
        items[:] = [item for item in items if not item.get_closest_marker("exhaustive")]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Stock Xsuite compiles in the current folder."""
    monkeypatch.chdir(tmp_path)
