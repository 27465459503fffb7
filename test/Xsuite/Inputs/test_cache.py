"""What the cache is keyed on, and that processes can share it."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import offloadcc
from kernels import mapping, run

# Forks, since importing Xsuite twenty times would take longer than all the rest.
PROCESSES = """
import multiprocessing, sys
import offloadcc
from kernels import mapping, run

def work(_):
    start.wait()
    return run(offloadcc.Context(), mapping("x[i] += 7;"), [1])

offloadcc.Context().get_installed_c_source_and_library_paths()
count = int(sys.argv[1])
start = multiprocessing.Barrier(count)
with multiprocessing.get_context("fork").Pool(count) as pool:
    assert pool.map(work, range(count), chunksize=1) == [[8]] * count
"""


@pytest.fixture(autouse=True)
def steps(tmp_path, monkeypatch):
    """Logs the compiler's runs. Returns a function that gives those since its last call."""
    log, wrapper = tmp_path / "log", tmp_path / "bin/offloadcc"
    log.touch()
    wrapper.parent.mkdir()
    wrapper.write_text(f"""#!/bin/sh
case "$*" in *--emit-source*) step=emit ;; *) step=link ;; esac
echo $step >> '{log}'
'{shutil.which("offloadcc")}' "$@" || exit
[ "$step" != "$STALL_AFTER" ] || {{ touch stalled; sleep 600; }}
""")
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    monkeypatch.setenv("OFFLOADCC_CACHE", str(tmp_path / "a cache"))

    def take():
        taken = log.read_text().split()
        log.write_text("")
        return taken

    return take


def add(before="", **options):
    return run(offloadcc.Context(**options), mapping("x[i] += step() * x[i];", before), [1])[0]


def step(value, name="step"):
    return f"GPUFUN double {name}(void) {{ return {value}; }}\n"


def test_the_key_is_what_is_reachable(steps):
    assert (add(step(1) + step(5, "other")), steps()) == (2, ["emit", "link"])
    assert (add(step(1) + step(5, "other")), steps()) == (2, [])
    assert (add(step(6, "other") + step(7, "more") + step(1)), steps()) == (2, ["emit"])
    assert (add(step(2) + step(5, "other")), steps()) == (3, ["emit", "link"])


def test_the_key_has_the_target_the_options_and_the_compiler(steps):
    for options in [{}, {"target": "cpu_serial"}, {"math": "exact"}, {"cache_dir": "elsewhere"}]:
        assert (add(step(1), **options), steps()) == (2, ["emit", "link"])
    os.utime("bin/offloadcc", (0, 0))
    assert (add(step(1)), steps()) == (2, ["emit", "link"])
    for value in [3, 4]:
        flags = {"extra_compile_args": [f"-DVALUE={value}"]}
        assert run(offloadcc.Context(), mapping("x[i] = VALUE;"), [0], **flags) == [value]


def test_headers_that_change_or_appear(tmp_path):
    def included():
        source = mapping("x[i] = step();", '#include "step.h"')
        return run(offloadcc.Context(), source, [0], extra_include_dirs=[tmp_path / "a $b #c"])

    (tmp_path / "a $b #c").mkdir()
    for file, value in [("a $b #c/step.h", 1), ("a $b #c/step.h", 2), ("step.h", 3)]:
        Path(file).write_text(step(value))
        os.utime(file, (0, 0))
        assert included() == [value]


@pytest.mark.parametrize("part", ["objects", "records"])
def test_damaged_files_are_built_again(steps, part):
    add(step(1))
    for file in list(Path("a cache").glob(f"*/{part}/*")):
        half = file.read_bytes()[: file.stat().st_size // 2]
        file.unlink()
        file.write_bytes(half)
    steps()
    assert (add(step(1)), steps()) == (2, ["emit", "link"])


def test_a_cache_that_cannot_be_written():
    Path("file").touch()
    with pytest.warns(offloadcc.SlowKernelWarning, match="OFFLOADCC_CACHE"):
        assert add(step(1), cache_dir="file/cache") == 2


def test_no_cache(monkeypatch):
    monkeypatch.setenv("OFFLOADCC_CACHE", "off")
    assert add(step(1)) == 2 and not Path("off").exists()


def test_a_file_system_without_locks(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    assert add(step(1)) == 2


def test_a_crash_of_the_compiler_is_no_reason_for_host_code(steps):
    Path("bin/offloadcc").write_text("#!/bin/sh\necho emit >> log\nexit 70\n")
    with pytest.raises(offloadcc.CompileError, match="status 70"):
        add(step(1))
    assert steps() == ["emit"]


def test_twenty_processes_build_once(steps):
    subprocess.run([sys.executable, "-c", PROCESSES, "20"], check=True, timeout=300)
    assert steps() == ["emit", "link"]


def test_a_killed_builder_leaves_nothing_in_the_way(steps):
    environment = os.environ | {"STALL_AFTER": "link"}
    command = [sys.executable, "-c", PROCESSES, "1"]
    with subprocess.Popen(command, env=environment, start_new_session=True) as builder:
        while not Path("stalled").exists():
            assert builder.poll() is None
            time.sleep(0.05)
        os.killpg(builder.pid, signal.SIGKILL)
    assert list(Path("a cache").glob("*/work/*"))
    steps()
    assert run(offloadcc.Context(), mapping("x[i] += 7;"), [1]) == [8]
    assert steps() == ["link"]
    assert not list(Path("a cache").glob("*/work/*"))
