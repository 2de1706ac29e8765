"""The outlines and strokes of marks, which every backend draws alike."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regviz.charts.style.theme import DASH_PATTERNS, HAIRLINE, Marker, Pen, Theme, Wash
from regviz.model.arrays import Array

EXPORTED_HAIRLINE = 0.8  # its width where there are no device pixels to follow
LABEL_PLATE, LABEL_PLATE_RADIUS = Wash("paper", 0.62), 5
LABEL_INSET = 1, -1  # from the corner of a label's box to that of its text

_MOST_RIMMED_DOTS = 40
_SHORTEST_ARROW, _LONGEST_ARROW = 1.5, 1e5  # pixels
_UNIT_OUTLINES = {
    "square": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.9,
    "diamond": np.array([(0, -1), (1, 0), (0, 1), (-1, 0)]) * 1.25,
    "triangle": np.array([(0, -1.25), (1.15, 0.8), (-1.15, 0.8)]),
    "star": np.array([(math.sin(k * math.pi / 5), -math.cos(k * math.pi / 5)) for k in range(10)])
    * np.tile([[1.5], [0.62]], (5, 1)),
    "cross": np.array([(0, 0), (1, 1), (-1, -1), (0, 0), (1, -1), (-1, 1)], float),
}


class Stroke(NamedTuple):
    """A stroke is a pen in a backend's terms. Its corners are bevelled."""

    width: float
    opacity: float
    has_round_caps: bool
    dashes: list[float]  # dash, gap, dash, gap…, in units of the width; empty for a solid line


def stroke_of(pen: Pen, hairline: float = EXPORTED_HAIRLINE) -> Stroke:
    width, opacity = pen.width, pen.opacity
    if width == HAIRLINE:  # a thinner line needs more ink to weigh the same
        width, opacity = hairline, opacity / math.sqrt(hairline)
    dashes = [length * max(1.0, 1.2 / width) for length in DASH_PATTERNS.get(pen.dash, ())]
    return Stroke(width, min(opacity, 1.0), pen.dash in ("dotted", "dash-dot"), dashes)


def stretches(points: Array) -> list[Array]:
    """Return the unbroken stretches of a line that have at least two points."""
    if len(points) > 1 and not math.isnan(np.vdot(points, points)):
        return [points]
    breaks = np.isnan(points[:, 0] + points[:, 1]).nonzero()[0].tolist()
    return [points[before + 1 : after] for before, after in pairwise([-1, *breaks, len(points)]) if after - before > 2]


def marker_outline(shape: str, radius: float) -> Array:
    """Return the corners (n × 2) of any marker but a circle, about the origin."""
    return _UNIT_OUTLINES[shape] * radius


def is_a_crowd(marker: Marker, count: int) -> bool:
    """Say whether these are so many solid circles that they go without rims."""
    return marker.shape == "circle" and not marker.hollow and count > _MOST_RIMMED_DOTS


def marker_paints(marker: Marker, count: int) -> tuple[Pen | None, Wash]:
    """Return the rim and the fill of each of `count` markers."""
    if marker.hollow or marker.shape == "cross":
        return Pen(marker.ink, 1.5, opacity=marker.opacity), Wash("paper", 1.0)
    has_rim = marker.radius > 3 and not is_a_crowd(marker, count)
    return Pen("paper", 0.8) if has_rim else None, Wash(marker.ink, marker.opacity)


def arrow_parts(points: Array, pen: Pen) -> Iterator[tuple[complex, complex, complex]]:
    """Yield the tail, the tip and the head's own length and direction, as x + iy, of each arrow that can be seen."""
    ends = [complex(x, y) for x, y in points.tolist()]
    for tail, tip in zip(ends[::2], ends[1::2], strict=True):
        shaft = tip - tail
        if _SHORTEST_ARROW < abs(shaft) < _LONGEST_ARROW:
            yield tail, tip, shaft * min((3.2 * pen.width + 3) / abs(shaft), 0.7)


def arrow_outlines(points: Array, pen: Pen) -> Iterator[Array]:
    """Yield each arrow as one polygon (7 × 2), so that a translucent one has no darker overlap."""
    for tail, tip, head in arrow_parts(points, pen):
        half = min(pen.width / 2 / abs(head), 0.2)  # this and the corners are in units of the head
        side = np.array([complex(-1, 0.42), complex(-0.82, half), complex(-abs(tip - tail) / abs(head), half)])
        corners = tip + head * np.concatenate([[0], side, side[::-1].conj()])
        yield np.column_stack([corners.real, corners.imag])


def open_arrows(points: Array) -> Array:
    """Return the segments (3n × 4) of n thin arrows with open heads. Those of one too short to see are NaN."""
    tails, tips = np.ascontiguousarray(points).view(complex).reshape(-1, 2).T
    shafts = tips - tails
    lengths = np.abs(shafts)
    back = shafts * np.where(lengths > _SHORTEST_ARROW, np.minimum(4.5 / lengths, 0.6), np.nan)
    starts = np.concatenate([tails + 0 * back, tips - back * (1 + 0.45j), tips - back * (1 - 0.45j)])
    return np.column_stack([starts, np.tile(tips, 3)]).view(float)


def density_pixels(opacities: Array, theme: Theme, wash: Wash) -> NDArray[np.uint8]:
    """Return a density as an image of rows × columns × RGBA."""
    pixels = np.empty((*opacities.shape, 4), np.uint8)
    pixels[..., :3] = list(bytes.fromhex(theme[wash.ink][1:]))
    pixels[..., 3] = 255 * wash.opacity * opacities
    return pixels
