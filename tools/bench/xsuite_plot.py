"""Draws time against particle count, on logarithmic axes, as SVG."""

import math
from collections.abc import Iterator
from html import escape

# For each name, the seconds that a turn takes with each number of particles.
Curves = dict[str, dict[int, float]]

WIDTH, HEIGHT = 420, 340
LEFT, RIGHT, TOP, BOTTOM = 70, 390, 35, 290
COLOURS = ["#555555", "#0072b2", "#d55e00"]


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _duration(power: int) -> str:
    unit = min(0, 3 * (power // 3))
    return f"{10 ** (power - unit)} {['s', 'ms', 'µs', 'ns'][-unit // 3]}"


def _decades(values: list[float]) -> range:
    first = math.floor(math.log10(min(values)))
    return range(first, max(first + 1, math.ceil(math.log10(max(values)))) + 1)


def _panel(title: str, curves: Curves, across: range, up: range) -> Iterator[str]:
    def x(power: float) -> float:
        return LEFT + (RIGHT - LEFT) * (power - across[0]) / (len(across) - 1)

    def y(power: float) -> float:
        return BOTTOM + (TOP - BOTTOM) * (power - up[0]) / (len(up) - 1)

    yield _text((LEFT + RIGHT) / 2, 20, f"{title}: time for one turn")
    yield _text((LEFT + RIGHT) / 2, BOTTOM + 38, "particles")
    for power in across:
        yield f'<path d="M{x(power):.0f} {TOP}V{BOTTOM}" stroke="#ddd"/>'
        yield _text(x(power), BOTTOM + 18, f"{10**power:,}")
    for power in up:
        yield f'<path d="M{LEFT} {y(power):.0f}H{RIGHT}" stroke="#ddd"/>'
        yield _text(LEFT - 8, y(power) + 4, _duration(power), "end")
    for row, (name, colour) in enumerate(zip(curves, COLOURS, strict=True)):
        points = [(x(math.log10(n)), y(math.log10(time))) for n, time in curves[name].items()]
        path = " ".join(f"{px:.1f},{py:.1f}" for px, py in points)
        yield f'<g stroke="{colour}" fill="{colour}" stroke-width="2">'
        yield f'<polyline points="{path}" fill="none"/>'
        yield from (f'<circle cx="{px:.1f}" cy="{py:.1f}" r="2"/>' for px, py in points)
        yield f'<path d="M{LEFT + 10} {TOP + 14 + 17 * row}h20"/></g>'
        yield _text(LEFT + 36, TOP + 18 + 17 * row, name, "start")


def draw(panels: dict[str, Curves]) -> str:
    curves = [curve for panel in panels.values() for curve in panel.values()]
    across = _decades([count for curve in curves for count in curve])
    up = _decades([time for curve in curves for time in curve.values()])
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH * len(panels)} {HEIGHT}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, (title, panel) in enumerate(panels.items()):
        parts += [f'<g transform="translate({WIDTH * index})">', *_panel(title, panel, across, up)]
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"])
