"""A test that is built and ready to run, and the way to judge it."""

import dataclasses
import difflib
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

DESCRIPTION = "case.json"
TIME_LIMIT_SECONDS = 120


@dataclasses.dataclass
class Case:
    name: str
    # Its first word is a program or a Python script in the case's folder.
    command: list[str]
    output: str | None = None
    any_order: bool = False
    # The program must end with status 1 and one message, in which this pattern is found.
    error: str | None = None
    variables: dict[str, str] = dataclasses.field(default_factory=dict)
    targets: list[str] = dataclasses.field(default_factory=lambda: ["cuda"])
    # No other program may use the device at the same time.
    alone: bool = False
    # A Python module without which it cannot run.
    needs: str | None = None

    @staticmethod
    def load(folder: Path) -> "Case":
        return Case(**json.loads((folder / DESCRIPTION).read_text()))

    def save(self, parent: Path, files: list[Path]) -> Path:
        """Makes a new folder that holds the case and these files."""
        stem = parent / self.name.replace("/", "-")
        for number in itertools.count(1):
            folder = Path(f"{stem}.{number}")
            if not folder.exists():
                break
        folder.mkdir(parents=True)
        for file in files:
            shutil.copy(file, folder)
        (folder / DESCRIPTION).write_text(json.dumps(dataclasses.asdict(self), indent=2))
        return folder

    def find_fault(self, folder: Path, variables: dict[str, str]) -> str:
        """Runs the case, and returns what is wrong, or the empty string."""
        program, *arguments = self.command
        interpreter = [sys.executable] if program.endswith(".py") else []
        try:
            result = subprocess.run(
                [*interpreter, str(folder / program), *arguments],
                cwd=folder,
                env=os.environ | variables | self.variables,
                capture_output=True,
                text=True,
                errors="backslashreplace",
                timeout=TIME_LIMIT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return "ran out of time"
        if result.returncode != (0 if self.error is None else 1):
            return f"ended with status {result.returncode}:\n{result.stderr}"
        if self.error is not None and not (
            result.stderr.count("offloadcc: error: ") == 1 and re.search(self.error, result.stderr)
        ):
            return f"gave no single message like '{self.error}':\n{result.stderr}"
        if self.output is None:
            return ""
        return compare_output(self.output, result.stdout, self.any_order)


def compare_output(expected: str, actual: str, any_order: bool) -> str:
    """Describes the difference, or returns the empty string."""
    lines = [text.splitlines(keepends=True) for text in (expected, actual)]
    if any_order:
        lines = [sorted(each) for each in lines]
    difference = list(difflib.unified_diff(lines[0], lines[1], "expected", "actual"))
    return "wrong output:\n" + "".join(difference[:60]) if difference else ""
