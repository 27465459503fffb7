"""Draws speed-ups as bars."""

from pathlib import Path

import matplotlib.pyplot as plt

COLOURS = ["#9aa5b1", "#1f6fb2"]
BAR = 0.4


def draw(panels: list[tuple[list[str], dict[str, list[float]]]], path: Path) -> None:
    """Each panel has the names of its kernels, and a row of figures for each of two programs."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "offloadcc", "font.size": 9})
    figure, axes = plt.subplots(len(panels), figsize=(8, 2.5 * len(panels)), layout="constrained")
    for axis, (kernels, rows) in zip(axes, panels, strict=True):
        for k, (name, row) in enumerate(rows.items()):
            places = [x + (k - 0.5) * BAR for x in range(len(kernels))]
            axis.bar_label(axis.bar(places, row, BAR, label=name, color=COLOURS[k]), fmt="%.1f")
        axis.set_xticks(range(len(kernels)), kernels)
        axis.set_ylabel("Speed-up over gcc -O3")
        axis.spines[["top", "right"]].set_visible(False)
    axes[0].legend(frameon=False, loc="upper left")
    figure.savefig(path, metadata={"Date": None, "Creator": None})
