"""Draws, as SVG, our lead over the fastest peer on each of the given rows."""

import math
from xml.sax.saxutils import escape

from results import OURS, Row, best_peer, ratio
from tables import figure, lead, number

WIDTH, MARGIN, TOP, ROW_HEIGHT, BOTTOM = 920, 20, 72, 40, 36
PLOT_LEFT, PLOT_RIGHT = 390, 840
INK, FAINT, GRID, AHEAD, BEHIND = "#1f2328", "#656d76", "#d8dee4", "#2f81f7", "#e16f24"


def text(x, y, words, colour=INK, size=13, anchor="start"):
    return (
        f'<text x="{x:.1f}" y="{y}" fill="{colour}" font-size="{size}" text-anchor="{anchor}">'
        f"{escape(words)}</text>"
    )


def upright(x, top, bottom, colour):
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{colour}"/>'


class Axis:
    """A logarithmic scale over whole powers of two, which always shows both sides of 1."""

    def __init__(self, values):
        self.low = min(-1, math.floor(math.log2(min(values))))
        self.high = max(1, math.ceil(math.log2(max(values))))

    def x(self, times):
        share = (math.log2(times) - self.low) / (self.high - self.low)
        return PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT)

    def draw(self, bottom):
        for times in (2**power for power in range(self.low, self.high + 1)):
            yield upright(self.x(times), TOP, bottom, FAINT if times == 1 else GRID)
            yield text(self.x(times), bottom + 18, f"{number(times)}×", FAINT, 12, "middle")


def draw_row(label, row, top, axis):
    peer = best_peer(row)
    left, right = sorted((axis.x(1), axis.x(ratio(row))))
    yield text(MARGIN, top + 17, label)
    yield text(MARGIN, top + 32, f"{figure(row, OURS)}; {peer} {figure(row, peer)}", FAINT, 11)
    yield (
        f'<rect x="{left:.1f}" y="{top + 11}" width="{right - left:.1f}" height="18" '
        f'fill="{AHEAD if ratio(row) >= 1 else BEHIND}"/>'
    )
    yield text(WIDTH - MARGIN, top + 25, lead(row), size=14, anchor="end")


def draw(labelled_rows: dict[str, Row]) -> str:
    rows = {label: row for label, row in labelled_rows.items() if ratio(row)}
    axis = Axis([1, *map(ratio, rows.values())])
    bottom = TOP + ROW_HEIGHT * len(rows)
    legend = "An orange bar, to the left of 1×, means that the peer is faster."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + BOTTOM}" '
        'font-family="sans-serif">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(MARGIN, 32, "frameloop's speed, as a multiple of the fastest peer's", size=17),
        text(MARGIN, 52, legend, FAINT, 12),
        *axis.draw(bottom),
    ]
    for index, (label, row) in enumerate(rows.items()):
        parts += draw_row(label, row, TOP + ROW_HEIGHT * index, axis)
    return "\n".join([*parts, "</svg>\n"])
