"""Draws, as SVG, our lead over the fastest peer on each row that has a ratio for its target."""

import math
from xml.sax.saxutils import escape

from results import OURS
from tables import figure, number

WIDTH, MARGIN, TOP, ROW_HEIGHT, BOTTOM = 920, 20, 72, 40, 36
PLOT_LEFT, PLOT_RIGHT = 390, 840
INK, FAINT, GRID, MET, MISSED = "#1f2328", "#656d76", "#d8dee4", "#2f81f7", "#e16f24"


def text(x, y, words, colour=INK, size=13, anchor="start"):
    return (
        f'<text x="{x:.1f}" y="{y}" fill="{colour}" font-size="{size}" text-anchor="{anchor}">'
        f"{escape(words)}</text>"
    )


def upright(x, top, bottom, colour, style=""):
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{colour}" {style}/>'


class Axis:
    """A logarithmic scale over whole powers of two, which always shows both sides of 1."""

    def __init__(self, values):
        self.low = min(-1, math.floor(math.log2(min(values))))
        self.high = max(1, math.ceil(math.log2(max(values))))

    def x(self, ratio):
        share = (math.log2(ratio) - self.low) / (self.high - self.low)
        return PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT)

    def draw(self, bottom):
        for ratio in (2**power for power in range(self.low, self.high + 1)):
            yield upright(self.x(ratio), TOP, bottom, FAINT if ratio == 1 else GRID)
            yield text(self.x(ratio), bottom + 18, f"{number(ratio)}×", FAINT, 12, "middle")


def draw_row(row, top, axis):
    peer = row["best_peer"]
    left, right = sorted((axis.x(1), axis.x(row["ratio"])))
    yield text(MARGIN, top + 17, row["name"])
    yield text(MARGIN, top + 32, f"{figure(row, OURS)}; {peer} {figure(row, peer)}", FAINT, 11)
    yield (
        f'<rect x="{left:.1f}" y="{top + 11}" width="{right - left:.1f}" height="18" '
        f'fill="{MET if row["met"] else MISSED}"/>'
    )
    yield upright(axis.x(row["target"]), top + 6, top + 34, INK, 'stroke-width="2"')
    if row["aim"]:
        yield upright(axis.x(row["aim"]), top + 6, top + 34, INK, 'stroke-dasharray="3 2"')
    yield text(WIDTH - MARGIN, top + 25, f"{number(row['ratio'])}×", size=14, anchor="end")


def draw(all_rows):
    rows = [row for row in all_rows if row["goal"] == "ratio" and row["ratio"]]
    axis = Axis([1] + [row[key] for row in rows for key in ("ratio", "target", "aim") if row[key]])
    bottom = TOP + ROW_HEIGHT * len(rows)
    legend = "Solid mark: the target. Dashed mark: the aim. An orange bar misses its target."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + BOTTOM}" '
        'font-family="sans-serif">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(MARGIN, 32, "frameloop's speed, as a multiple of the fastest peer's", size=17),
        text(MARGIN, 52, legend, FAINT, 12),
        *axis.draw(bottom),
    ]
    for index, row in enumerate(rows):
        parts += draw_row(row, TOP + ROW_HEIGHT * index, axis)
    return "\n".join([*parts, "</svg>\n"])
