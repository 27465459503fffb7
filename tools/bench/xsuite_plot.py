"""Draws time against particle count, on logarithmic axes."""

from pathlib import Path

import matplotlib.pyplot as plt

# For each name, the seconds that a turn takes with each number of particles.
Curves = dict[str, dict[int, float]]


def draw(panels: dict[str, Curves], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "offloadcc", "font.size": 9})
    figure, axes = plt.subplots(1, len(panels), figsize=(8, 3.4), sharey=True, layout="constrained")
    for axis, (title, curves) in zip(axes, panels.items(), strict=True):
        for name, seconds in curves.items():
            axis.loglog(list(seconds), list(seconds.values()), marker=".", label=name)
        axis.set(title=title, xlabel="Particles")
        axis.grid(color="#dddddd")
    axes[0].set_ylabel("Seconds for one turn")
    axes[0].legend(frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
