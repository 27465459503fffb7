"""Writes Xsuite's source, the flags for it and stock Xsuite's result into the current folder."""

import re
import shlex
from pathlib import Path

import numpy as np
from track import track

from xsuite_context import StockContext, tracking_flags, tracking_source
from xsuite_ring import build_ring


class QuickStockContext(StockContext):
    """Leaves out cffi's wrappers for thousands of accessors, which take minutes to compile.

    Tracking calls none of them, and the kernel is built as always.
    """

    def compile_kernel(self, module_name, kernel_descriptions, cdefs, *arguments, **options):
        types = "\n".join(re.findall(r"^\s*typedef [^;{]*;", cdefs, re.MULTILINE))
        return super().compile_kernel(
            module_name, kernel_descriptions, types, *arguments, **options
        )


Path("track_line.c").write_text(tracking_source())
Path("flags").write_text(shlex.join(tracking_flags()))

ring = build_ring(QuickStockContext())
beam = track(ring)
lost = beam["state"] <= 0
assert 0.05 < lost.mean() < 0.5, "the apertures must stop some particles and pass most"
assert len(set(beam["at_turn"][lost])) > 3, "particles must be lost on several turns"
stoppers = {type(ring.get(ring.element_names[at])).__name__ for at in beam["at_element"][lost]}
assert stoppers == {"LimitEllipse", "LimitRect"}, "both kinds of aperture must stop particles"
np.savez("stock.npz", **beam)
