"""Tells a terminal that a build is still running."""

import contextlib
import itertools
import sys
import threading
from collections.abc import Iterator

import xobjects as xo


@contextlib.contextmanager
def showing(work: str) -> Iterator[None]:
    """Counts the seconds on one line, from the first on, and clears it at the end."""
    terminal = sys.stderr
    if not (terminal and terminal.isatty()) or xo.settings.print_mode == "suppress":
        yield
        return
    done = threading.Event()

    def count() -> None:
        for seconds in itertools.count(1):
            if done.wait(1):
                break
            print(f"\r\x1b[Koffloadcc: {work}, {seconds} s", end="", file=terminal, flush=True)
        if seconds > 1:
            print("\r\x1b[K", end="", file=terminal, flush=True)

    counter = threading.Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()
