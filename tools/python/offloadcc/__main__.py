"""Builds the kernels of Xsuite's own classes once, so that no script waits for them."""

import argparse
import importlib
import importlib.util
import time
from typing import Any

import xobjects as xo
import xtrack as xt
from xtrack.base_element import _handle_per_particle_blocks

from .blocks import driver
from .cpu import ContextCpu
from .prebuilt import Group, prebuild

# The lists by which each package chooses what stock Xsuite prebuilds.
_IN_LINES = {
    "xtrack": ["ONLY_XTRACK_ELEMENTS", "NO_SYNRAD_ELEMENTS"],
    "xfields": ["DEFAULT_XFIELDS_ELEMENTS"],
    "xcoll": ["DEFAULT_XCOLL_ELEMENTS"],
}
_OTHERS = {
    "xtrack": ["NON_TRACKING_ELEMENTS"],
    "xfields": ["NON_TRACKING_ELEMENTS"],
    "xcoll": ["XCOLL_NON_TRACKING_ELEMENTS"],
}


def _installed(lists: dict[str, list[str]]) -> list[Any]:
    classes = []
    for package in filter(importlib.util.find_spec, lists):
        module = importlib.import_module(f"{package}.prebuilt_kernel_definitions")
        classes += [cls for name in lists[package] for cls in getattr(module, name)]
    return [getattr(cls, "_XoStruct", cls) for cls in classes]


def prebuild_lines(context: ContextCpu, classes: list[Any], radiation: bool) -> None:
    config = xt.Line().config
    config.XTRACK_MULTIPOLE_NO_SYNRAD = not radiation
    monitors = [xt.ParticlesMonitor._XoStruct, xt.MultiElementMonitor._XoStruct]
    built = xt.Tracker._compile_kernel_from_classes(
        context, config, {*classes, *monitors}, extra_classes=monitors, compile=False
    )
    kernel = built["kernel"]
    prebuild(kernel.recipe, [kernel.description], "elements")
    if context.omp_num_threads:
        context._openmp.get_threads()
        driver(context._compiler, kernel.description)


def prebuild_classes(context: ContextCpu, classes: list[Any], group: Group) -> None:
    """These are the kernels that track a single element, seed particles, and so on."""
    classes = [xt.Particles._XoStruct, *classes]
    descriptions: dict[str, xo.Kernel] = {}
    for cls in classes:
        descriptions |= getattr(cls, "_kernels", {})
    kernels = context.build_kernels(
        descriptions,
        extra_classes=classes,
        apply_to_source=[_handle_per_particle_blocks],
        compile=False,
    )
    recipe = next(iter(kernels.values())).recipe
    assert recipe
    prebuild(recipe, list(descriptions.values()), group)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m offloadcc", description=__doc__)
    parser.add_argument("command", choices=["prebuild"])
    parts = ["lines", "radiation", "elements"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts, help="default: all")
    parser.add_argument("--threads", action="store_true", help="for contexts that have threads")
    parser.add_argument("--math", choices=["vector", "exact"], default="vector")
    parser.add_argument("--cache-dir", metavar="PATH", help="default: that of a context")
    options = parser.parse_args()
    context = ContextCpu(
        omp_num_threads="auto" if options.threads else 0,
        math=options.math,
        cache_dir=options.cache_dir,
    )
    context.allow_kernel_compilation = True
    for part in options.parts:
        start, classes = time.monotonic(), _installed(_IN_LINES)
        try:
            if part == "elements":
                of_xcoll = _installed({"xcoll": _IN_LINES["xcoll"]})
                prebuild_classes(context, [c for c in classes if c not in of_xcoll], "elements")
                if of_xcoll:
                    prebuild_classes(context, of_xcoll, "xcoll")
                prebuild_classes(context, _installed(_OTHERS), "others")
            else:
                prebuild_lines(context, classes, radiation=part == "radiation")
        except (OSError, RuntimeError, ValueError) as error:
            parser.exit(1, f"{parser.prog}: {error}\n")
        print(f"Built {part} in {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
