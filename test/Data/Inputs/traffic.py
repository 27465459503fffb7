"""Prints what each entry in a trace copied, rounded down to 8 KiB to leave out scalars."""

import json
import sys
from collections import Counter
from pathlib import Path

UNIT_KIB = 8


def main() -> None:
    entries: dict[str, Counter[str]] = {}
    for event in json.loads(Path(sys.argv[1]).read_text())["traceEvents"]:
        copied = entries.setdefault(event["args"]["entry"], Counter())
        copied[event["cat"]] += event["args"].get("bytes", 0)
    for name, copied in entries.items():
        inwards, outwards = (copied[way] // (UNIT_KIB * 1024) * UNIT_KIB for way in ("h2d", "d2h"))
        print(f"{name}: {inwards} KiB in, {outwards} KiB out")


if __name__ == "__main__":
    main()
