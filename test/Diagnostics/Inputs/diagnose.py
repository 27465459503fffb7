"""Compiles each C and C++ file of a folder, and holds its diagnostics against its CHECK lines.

Every error and warning must be expected. A file that expects an error must exit with status 1 and
leave no object, not even that of an earlier build. A `// FLAGS:` line adds options.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path


def find_fault(source):
    text = source.read_text()
    flags = shlex.split(" ".join(re.findall(r"^// FLAGS:(.*)", text, re.MULTILINE)))
    refused = re.search(r"// CHECK.* error: ", text) is not None
    output = source.with_suffix(".o")
    if refused:
        output.write_text("from an earlier build")
    result = subprocess.run(
        ["offloadcc", "-c", source.name, "-o", output.name, *flags],
        cwd=source.parent,
        capture_output=True,
        text=True,
    )
    if result.returncode != int(refused):
        return f"exit status {result.returncode}\n{result.stderr}"
    if output.exists() == refused:
        return "an object is left" if refused else "no object is written"
    if "// CHECK" not in text:
        return result.stderr
    check = subprocess.run(
        ["FileCheck", source, "--implicit-check-not={{error|warning}}:", "--dump-input=never"],
        input=result.stderr,
        capture_output=True,
        text=True,
    )
    return f"{check.stderr}The compiler said:\n{result.stderr}" if check.returncode else ""


def main():
    folder = Path(sys.argv[1])
    sources = sorted([*folder.glob("*.c"), *folder.glob("*.cpp")])
    if not sources:
        sys.exit(f"no sources in {folder}")
    faults = [f"FAILED {each.name}: {fault}" for each in sources if (fault := find_fault(each))]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
