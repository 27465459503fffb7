"""What the cache is keyed on, and that processes can share it."""

import errno
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import xobjects as xo
import xtrack as xt

import offloadcc
from kernels import mapping, run
from offloadcc.__main__ import prebuild_classes, prebuild_lines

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


def test_the_entries_that_were_used_longest_ago_go_first(steps, monkeypatch):
    def size():
        files = [*Path("a cache").glob("*/objects/*"), *Path("a cache").glob("*/records/*")]
        return sum(file.stat().st_size for file in files)

    add(step(1))
    limit = size() * 5 // 2
    monkeypatch.setenv("OFFLOADCC_CACHE_SIZE", str(limit))
    for value in [2, 1, 3]:
        add(step(value))
    assert size() <= limit
    steps()
    assert (add(step(1)), add(step(3)), steps()) == (2, 4, [])
    assert add(step(2)) == 3 and steps()
    monkeypatch.setenv("OFFLOADCC_CACHE_SIZE", "0K")
    assert (add(step(4)), size()) == (5, 0)
    monkeypatch.setenv("OFFLOADCC_CACHE_SIZE", "much")
    with pytest.raises(ValueError, match="OFFLOADCC_CACHE_SIZE is 'much'"):
        add(step(5))


def test_settings_that_forbid_compiling(steps, monkeypatch):
    add(step(1))
    steps()
    with xo.settings.override(cffi_forbid_compile=True):
        assert add(step(1)) == 2
        with pytest.raises(RuntimeError, match=r"forbidden.*cffi_forbid_compile"):
            add(step(2))
    context = offloadcc.Context()
    context.allow_kernel_compilation = False
    with pytest.raises(RuntimeError, match=r"forbidden.*allow_kernel_compilation"):
        run(context, mapping("x[i] = 9;"), [1])
    monkeypatch.setenv("XSUITE_ALLOW_KERNEL_COMPILATION", "0")
    with pytest.raises(RuntimeError, match=r"forbidden.*XSUITE_ALLOW_KERNEL_COMPILATION"):
        add(step(2))
    assert steps() == []


def test_a_long_build_shows_on_a_terminal(monkeypatch):
    ours, theirs = pty.openpty()
    # The compiler ends once the terminal has had something to show.
    wait = "for i in $(seq 300); do [ -e shown ] || sleep 0.1; done"
    Path("bin/offloadcc").write_text(f"#!/bin/sh\n{wait}\nexit 1\n")
    with os.fdopen(theirs, "w") as terminal, ThreadPoolExecutor(1) as reader:
        monkeypatch.setattr(sys, "stderr", terminal)
        shown = reader.submit(lambda: (os.read(ours, 100), Path("shown").touch())[0])
        with pytest.raises(offloadcc.CompileError):
            add(step(1))
        print(file=terminal, flush=True)
    assert b"offloadcc: translating kernels" in shown.result()


def tracked(context, elements):
    line = xt.Line(elements=elements)
    line.build_tracker(_context=context)
    particles = xt.Particles(x=np.linspace(0, 0.01, 150), px=1e-4, _context=context)
    line.track(particles, num_turns=100)
    return particles.x[np.argsort(particles.particle_id)].tolist(), (particles.state > 0).sum()


@pytest.mark.parametrize("threads", [0, pytest.param(2, marks=pytest.mark.exhaustive)])
def test_prebuilt_kernels_serve_lines_with_some_of_their_classes(steps, threads):
    def elements():
        return [xt.SRotation(angle=1), xt.Drift(length=1), xt.LimitRect(max_x=0.009)]

    context = offloadcc.Context(threads)
    expected = tracked(offloadcc.Context(threads, cache_dir="elsewhere"), elements())
    assert 0 < expected[1] < 150
    classes = [c._XoStruct for c in [xt.Drift, xt.LimitEllipse, xt.LimitRect, xt.SRotation]]
    prebuild_lines(context, classes, radiation=False)
    prebuild_classes(context, classes, "elements")
    steps()
    assert tracked(context, elements()) == expected
    particles = xt.Particles(px=0.5, _context=context)
    xt.Drift(length=2, _context=context).track(particles)
    particles._init_random_number_generator()
    assert (particles.x[0], steps()) == (1, [])
    with xo.settings.override(cffi_forbid_compile=True), pytest.raises(RuntimeError):
        tracked(context, [*elements(), xt.XYShift()])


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
