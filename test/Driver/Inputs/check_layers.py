"""Compares the layers of the architecture page, of lib/CMakeLists.txt and of the #include lines."""

import re
import sys
from pathlib import Path

project = Path(sys.argv[1])
folders = {each.name for each in (project / "lib").iterdir() if each.is_dir()}


def documented():
    page = (project / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", page, re.MULTILINE)
    return {name: set(re.findall(r"\w+", uses)) for name, uses in rows if name in folders}


def linked():
    text = (project / "lib/CMakeLists.txt").read_text().replace("clang-cpp", "Clang")
    rules = re.findall(r"^offloadcc_library\((\w+) (.*)\)", text, re.MULTILINE)
    return {name: {each.removeprefix("offloadcc") for each in uses.split()} for name, uses in rules}


def reached(layers, name):
    direct = layers[name] & (folders | {"Clang"})
    return {name}.union(direct, *(reached(layers, each) for each in direct & folders))


def includes(name):
    """Gives each file with the layer of a header that it names."""
    for top in [project / "lib", project / "include/offloadcc"]:
        for file in (top / name).rglob("*.*"):
            for header in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE):
                first, _, rest = header.partition("/")
                if (file.parent / header).exists():
                    yield file, (file.parent / header).resolve().relative_to(top.resolve()).parts[0]
                elif first == "offloadcc":
                    yield file, rest.partition("/")[0]
                elif first != "llvm":
                    yield file, "Clang" if first == "clang" else "runtime"


page, build = documented(), linked()
assert set(page) == set(build) == folders, (set(page), set(build), folders)
for name in folders:
    allowed = reached(page, name)
    assert allowed == reached(build, name), f"{name}: the page and the build differ"
    for file, used in includes(name):
        assert used in allowed | (page[name] & {"runtime"}), f"{file} includes {used}"
