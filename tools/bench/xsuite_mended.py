"""Stock Xsuite's OpenCL context, with the least edits that make its source build as OpenCL 1.2.

The edits are made to copies of the installed headers.
"""

import re
from pathlib import Path
from typing import Any
from unittest import mock

import pyopencl as cl
import xobjects as xo
import xtrack as xt

HEADERS = "xtrack/beam_elements/elements_src"


def _global_coefficients(text: str) -> str:
    return re.sub(r"(?<!GPUGLMEM )(const \w+\* k[ns]l,)", r"GPUGLMEM \1", text)


def _mend_kick(text: str) -> str:
    """Two helpers take both global and private coefficients, so each gets a twin."""
    helper, twin = r"\b(kick_simple_single_\w+)\(", r"\1_global("
    parts = re.split(r"(?s)(GPUFUN\nvoid kick_simple_single_\w+\([^;{]*(?:;|\{.*?\n\}))", text)
    # The calls whose coefficients are the element's own go to the twins.
    own = r"(?=[^;{]*(\(KN\)|  knl(_rel)?,))"
    parts[::2] = [re.sub(helper + own, twin, between) for between in parts[::2]]
    parts[1::2] = [f"{f}\n{_global_coefficients(re.sub(helper, twin, f))}" for f in parts[1::2]]
    return "".join(parts)


class MendedContext(xo.ContextPyopencl):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.mended = folder / "mended"
        (self.mended / HEADERS).mkdir(parents=True, exist_ok=True)
        edits = {"track_magnet_kick.h": _mend_kick, "track_mult_fringe.h": _global_coefficients}
        for name, edit in edits.items():
            text = (Path(xt.__file__).parents[1] / HEADERS / name).read_text()
            (self.mended / HEADERS / name).write_text(edit(text))

    def build_kernels(self, extra_headers: Any, **options: Any) -> Any:
        build = cl.Program.build

        def build_as_1_2(program: cl.Program, options: list[str]) -> Any:
            flags = [flag.replace("CL2.0", "CL1.2") for flag in options]
            return build(program, [f"-I{self.mended}", "-w", *flags])

        with mock.patch.object(cl.Program, "build", build_as_1_2):
            # PoCL's macro of this name would get into xtrack's pasted tokens.
            return super().build_kernels(extra_headers=["#undef length", *extra_headers], **options)
