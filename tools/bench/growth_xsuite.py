"""Xsuite's tracking kernel, repeated to any size.

Each copy of its source has a namespace of its own, and one kernel calls them all.
"""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from unittest import mock

import offloadcc
from kernel_programs import HEADERS
from offloadcc.compiler import Compiler
from xsuite_ring import make_ring

Target = Literal["cpu_openmp", "opencl"]

ENTRY = "python_entry_track_line"
PRELUDE = "#include <offloadcc_prelude.h>\n"


class InterceptedError(Exception):
    """Carries a source, and the flags with which the package would have compiled it."""


def intercept(context: Target, folder: Path) -> tuple[str, list[str]]:
    def run(compiler: Compiler, arguments: Sequence[str], work: Path) -> None:
        text = (work / "kernels.c").read_text() if "-MD" in arguments else ""
        if ENTRY not in text:
            return really_run(compiler, arguments, work)
        start = arguments.index("-MD")
        end = arguments.index(str(work / "kernels.c")) + 1
        raise InterceptedError(text, [*arguments[:start], *arguments[end:]])

    really_run = Compiler._run
    ring = make_ring(thick=True)
    with mock.patch.object(Compiler, "_run", run):
        try:
            ring.build_tracker(_context=offloadcc.Context(context, cache_dir=folder / "cache"))
        except InterceptedError as found:
            return found.args[0], found.args[1]
    raise RuntimeError("the package compiled no tracking kernel")


def macros(text: str, flags: list[str]) -> set[str]:
    # The package's text starts by asking for its context.
    context = [f"-D{name}" for name in re.findall(r"^#ifdef (\w+)", text, re.MULTILINE)[:1]]

    search = [flag for flag in flags if flag.startswith(("-I", "-i", "-D"))]
    command = ["clang-22", f"-I{HEADERS}", "-w", "-E", "-dM", "-xc++", *context, *search, "-"]
    listed = subprocess.check_output(command, input=text, text=True)
    return set(re.findall(r"^#define (\w+)", listed, re.MULTILINE))


def repeated(text: str, flags: list[str], count: int) -> str:
    # The next copy must not find the include guards of this one.
    own = macros(text, flags) - macros(PRELUDE, flags)
    own = {name for name in own if not name.startswith("XO_CONTEXT")}

    forget = "".join(f"#undef {name}\n" for name in sorted(own))
    parameters = re.findall(rf"{ENTRY}\((.*?)\)", text)[0]
    arguments = ", ".join(re.findall(r"\w+_\b", parameters))
    body = text.removeprefix(PRELUDE).replace("OFFLOADCC_ENTRY", "inline")
    return "".join(
        [
            f"{PRELUDE}#undef OFFLOADCC_LINKAGE\n#define OFFLOADCC_LINKAGE\n",
            *(f"namespace copy{k} {{\n{body}\n}}\n{forget}" for k in range(count)),
            f'extern "C" OFFLOADCC_ENTRY void all({parameters}) {{\n',
            *(f"copy{k}::{ENTRY}({arguments});\n" for k in range(count)),
            "}\n",
        ]
    )
