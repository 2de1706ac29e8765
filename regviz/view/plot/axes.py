"""Axes: what they must show, how they hold still, and their ticks."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from regviz.model.arrays import Span
from regviz.model.region import Box
from regviz.model.scene import View
from regviz.view.markup import number, power_of_ten

_TOO_SMALL = 0.36  # the share of the view below which its subject is hard to read
_HEADROOM = 0.18  # added on a side that the subject outgrew, so that the next jump is not soon


class Axis(NamedTuple):
    label: str
    span: Span  # what must be in view, in data units
    log: bool = False
    pad: float = 0.06
    names: tuple[str, ...] | None = None  # the labels of positions 0, 1, 2…, instead of round numbers
    steady: bool = True  # False: always show exactly the span

    def wanted(self) -> Span:
        """The span in the plot's own coordinates, padded, and never empty."""
        low, high = (math.log10(min(max(end, 1e-307), 1e307)) if self.log else float(end) for end in self.span)
        low, high = (min(max(end, -1e305), 1e305) if end == end else 0.0 for end in (low, high))
        size = max(abs(low), abs(high))
        if not high - low > max(size * 2e-12, 1e-299):
            half = size / 2 if size > 1e-300 and not self.log else 1.0
            return low - half, low + half
        return low - self.pad * (high - low), high + self.pad * (high - low)


@dataclass
class Viewport:
    """What one plot showed last time."""

    box: Box | None = None
    by_hand: bool = False
    subject: object = None  # when the axes come to mean something else, the view starts afresh

    def follow(self, x: Axis, y: Axis, aspect: float | None, frozen: bool) -> Box:
        """Keep the view unless its subject would leave it or become too small. `aspect` makes circles round."""
        subject = x.label, x.log, x.names, y.label, y.log
        if self.subject not in (None, subject):
            self.box, self.by_hand = None, False
        self.subject = subject
        wanted = (*x.wanted(), *y.wanted())
        if self.box is None:
            self.box = wanted
        elif not (self.by_hand or frozen):
            seen = _with_aspect(self.box, aspect)
            needed = (*x._replace(pad=x.pad / 3).wanted(), *y._replace(pad=y.pad / 3).wanted())
            shares = [(wanted[i + 1] - wanted[i]) / (seen[i + 1] - seen[i]) for i in (0, 2)]
            outgrown = [needed[i] < seen[i] if i % 2 == 0 else needed[i] > seen[i] for i in range(4)]
            box = list(self.box)
            for i, axis in ((0, x), (2, y)):
                moves = any(outgrown) if aspect else any(outgrown[i : i + 2])
                if moves or not axis.steady or (max(shares) if aspect else shares[i // 2]) < _TOO_SMALL:
                    room = _HEADROOM * (wanted[i + 1] - wanted[i]) * axis.steady
                    box[i : i + 2] = wanted[i] - room * outgrown[i], wanted[i + 1] + room * outgrown[i + 1]
            self.box = box[0], box[1], box[2], box[3]
        return _with_aspect(self.box, aspect)


Viewports = defaultdict[int, Viewport]  # by the plot's place in its panel


def saved_views(panel: str, viewports: Viewports) -> list[View]:
    return [
        View(panel=panel, plot=index, box=viewport.box, by_hand=viewport.by_hand)
        for index, viewport in viewports.items()
        if viewport.box is not None and is_drawable(viewport.box)
    ]


def viewports_from(panel: str, views: tuple[View, ...]) -> Viewports:
    usable = (view for view in views if view.panel == panel and is_drawable(view.box))
    return defaultdict(Viewport, {view.plot: Viewport(view.box, view.by_hand) for view in usable})


def is_drawable(box: Box) -> bool:
    """False for a view so deep or so wide that floats cannot place marks in it."""
    spans = (box[:2], box[2:])
    return all(max(abs(low) * 1e-12, 1e-300) < high - low < 1e306 and abs(low) < 1e306 for low, high in spans)


def _with_aspect(box: Box, aspect: float | None) -> Box:
    if aspect is None:
        return box
    left, right, bottom, top = box
    height = max(top - bottom, (right - left) / aspect)
    x, y = (left + right) / 2, (bottom + top) / 2
    return x - height * aspect / 2, x + height * aspect / 2, y - height / 2, y + height / 2


class Ticks(NamedTuple):
    positions: tuple[float, ...]
    labels: tuple[str, ...]
    note: str = ""  # a factor or offset taken out of the labels to keep them short


@lru_cache(maxsize=256)
def ticks(low: float, high: float, most: int, log: bool, names: tuple[str, ...] | None = None) -> Ticks:
    """At most about `most` round values."""
    if log and abs(low) < 9 and 0.9 <= high - low <= most / 2.2:  # there is room for 1, 2 and 5 in each decade
        steps = [factor * 10.0**power for power in range(math.floor(low), math.ceil(high)) for factor in (1, 2, 5)]
        values = [value for value in steps if low <= math.log10(value) <= high]
        if all(len(number(value)) <= 5 for value in values):
            return Ticks(tuple(map(math.log10, values)), tuple(map(number, values)))
    if names is not None or (log and high - low >= 1.5):
        every = max(math.ceil((high - low) / most - 0.2), 1)
        places = [every * k for k in range(math.ceil(low / every), math.floor(high / every) + 1)]
        if names is not None:
            places = [place for place in places if 0 <= place < len(names)]
            return Ticks(tuple(places), tuple(names[place] for place in places))
        return Ticks(tuple(places), tuple(number(10.0**p) if abs(p) < 3 else power_of_ten(p) for p in places))
    if log:
        low, high = (10 ** min(max(end, -300), 300) for end in (low, high))
        values = _round_values(low, high, min(most, 4))[0] if high > low else []
        values = [value for value in values if value > 0]
        return Ticks(tuple(map(math.log10, values)), tuple(number(value, 5) for value in values))

    values, step = _round_values(low, high, most)
    size, offset, note = max(abs(low), abs(high)), 0.0, ""
    if size > 3e4 * step:
        coarse = 10.0 ** math.ceil(math.log10(high - low))
        offset = math.floor(low / coarse) * coarse
        size, note = high - offset, f" {'+' if offset > 0 else '−'} {number(abs(offset), 14)}"
    exponent = 0 if step >= 0.001 and size < 1e5 else math.floor(math.log10(size))
    if exponent:
        note = f"×{power_of_ten(exponent)}{note}"
    decimals = max(exponent - math.floor(math.log10(step) + 1e-9), 0)
    labels = (f"{round((value - offset) / 10.0**exponent, decimals) + 0.0:.{decimals}f}" for value in values)
    return Ticks(tuple(values), tuple(text.replace("-", "−") if float(text) else "0" for text in labels), note.strip())


def _round_values(low: float, high: float, most: int) -> tuple[list[float], float]:
    least = (high - low) / most
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least * 0.999)
    return [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)], step
