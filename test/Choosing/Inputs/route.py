"""Runs a command with a trace, and then prints where each call ran and what it passed over."""

import json
import os
import subprocess
import sys
from pathlib import Path

trace = Path(sys.argv[1])
subprocess.run(sys.argv[2:], env=os.environ | {"OFFLOADCC_TRACE": str(trace)}, check=True)
device = ""
for event in json.loads(trace.read_text())["traceEvents"]:
    facts = event["args"]
    device = facts.get("device", device)
    if event["cat"] == "skip":
        print(f"{facts['entry']} passes over {device}: {facts['reason'].splitlines()[0]}")
    elif event["cat"] == "free":
        print(f"{facts['entry']} runs on {device}")
    elif event["cat"] == "launch" and facts["target"].startswith("cpu"):
        print(f"{facts['entry']} runs on the CPU")
