"""Says, for each trace, which device it used and what each step after the second copied."""

import json
import sys
from pathlib import Path

for path in map(Path, sys.argv[1:]):
    events = json.loads(path.read_text())["traceEvents"]
    calls = []
    for event in events:
        if event["cat"] == "alloc":
            calls.append({"h2d": 0, "d2h": 0})
        elif event["cat"] in calls[-1] and event["args"]["entry"] == "advance":
            calls[-1][event["cat"]] += event["args"]["bytes"]
    later = sorted({(call["h2d"], call["d2h"]) for call in calls[2:]})
    (device,) = {event["args"]["device"] for event in events if event["cat"] == "alloc"}
    (_,) = {event["pid"] for event in events}
    print(f"{path.name}: {len(calls)} steps, bytes in and out {later}, on {device}")
