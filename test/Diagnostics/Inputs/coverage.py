"""Names the diagnostics of a list that no FileCheck line under a folder expects.

A line counts only for the most specific format that matches its whole message.
"""

import re
import sys
from pathlib import Path

DEFINITION = re.compile(r'^DIAG\(\s*(\w+),\s*(\w+),\s*"(.*)"\)', re.MULTILINE)
EXPECTATION = re.compile(
    r"^\s*(?:// |; )?(?!RUN)[A-Z0-9-]+(?<!-NOT):.* ((?:error|warning|note|remark): .*)",
    re.MULTILINE,
)


def read_patterns(path):
    """Maps each name to a pattern, with the most literal text first."""
    pieces = {
        name: re.split(r"\{\d\}", f"{severity.lower()}: {text}")
        for name, severity, text in DEFINITION.findall(path.read_text())
    }
    names = sorted(pieces, key=lambda name: -len("".join(pieces[name])))
    return {name: re.compile(".*".join(map(re.escape, pieces[name]))) for name in names}


def main():
    definitions, folder = map(Path, sys.argv[1:])
    patterns = read_patterns(definitions)
    if not patterns:
        sys.exit(f"no diagnostics in {definitions}")
    missing = set(patterns)
    for path in folder.rglob("*"):
        if path.suffix in (".c", ".cpp", ".ir", ".test"):
            for message in EXPECTATION.findall(path.read_text(errors="replace")):
                matches = (name for name in patterns if patterns[name].fullmatch(message))
                missing.discard(next(matches, None))
    if missing:
        sys.exit("expected by no test: " + ", ".join(sorted(missing)))


if __name__ == "__main__":
    main()
