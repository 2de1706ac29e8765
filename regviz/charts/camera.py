"""A plot's camera holds still under a hand, and afterwards glides to its subject."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from regviz.charts.axes import Axis
from regviz.model.arrays import Box
from regviz.model.geometry.landscape import WarmStarts
from regviz.model.penalties import REGIONS
from regviz.model.scene.settings import View

Motion = Literal["jump", "glide", "hold"]  # how a view may follow its subject

_TOO_SMALL = 0.6  # the share of the view below which its contents are worth framing again


@dataclass
class Viewport:
    """A viewport remembers what one plot showed last time."""

    box: Box | None = None
    by_hand: bool = False
    meaning: tuple[object, ...] | None = None  # when the axes come to mean something else, the view starts afresh
    glide: tuple[Box, Box] | None = None  # from where to where
    progress: float = 0.0  # of the glide
    is_homing: bool = False
    is_close_up: bool = False  # it was framed on a detail, and not for the whole travel of the sliders
    warm_starts: WarmStarts = field(default_factory=WarmStarts, compare=False)  # for the next frame's contours

    def follow(self, x: Axis, y: Axis, aspect: float | None, motion: Motion) -> Box:
        """Keep the view unless what it must show has left it or become too small. `aspect` makes circles round."""
        meaning = _meaning(x, y)
        if self.meaning not in (None, meaning):
            self.box, self.by_hand, self.glide = None, False, None
        self.meaning = meaning
        if self.box is None:
            self.box = (*x.wanted(), *y.wanted())
        elif self.by_hand or motion == "hold":
            self.glide = None
        else:
            heading_for = self.glide[1] if self.glide else self.box
            goal = (*x.wanted(), *y.wanted()) if self.is_homing else _reframed(heading_for, x, y, aspect)
            self.is_homing = False
            if goal != heading_for and motion == "glide":
                self.glide, self.progress = (self.box, goal), 0.0
            elif motion == "jump":
                self.box, self.glide = goal, None
        return _with_aspect(self.box, aspect, y)

    def shows(self, x: Axis, y: Axis) -> bool:
        """Say whether it has a view along these axes already, whatever their spans."""
        return self.box is not None and self.meaning == _meaning(x, y)

    def go_home(self) -> None:
        """Have the next `follow` frame the plot afresh."""
        self.by_hand, self.is_homing = False, True

    def advance(self, share: float) -> None:
        """Go this share of the way through a glide."""
        if self.glide is None:
            return
        start, goal = self.glide
        self.progress = min(self.progress + share, 1.0)  # a slow frame can overshoot by far
        eased = self.progress * self.progress * (3 - 2 * self.progress)
        self.box = (*_between(start[:2], goal[:2], eased), *_between(start[2:], goal[2:], eased))
        if self.progress >= 1 or not is_drawable(self.box):
            self.box, self.glide = goal, None


def _meaning(x: Axis, y: Axis) -> tuple[object, ...]:
    return x.meaning + y.meaning


def _between(start: tuple[float, float], goal: tuple[float, float], share: float) -> tuple[float, float]:
    """Return a span on the way to the goal. Its size changes by equal factors, so that a deep zoom looks steady."""
    growth = math.log(goal[1] - goal[0]) - math.log(start[1] - start[0])
    if 1e-6 < abs(growth) < 600:
        share = math.expm1(share * growth) / math.expm1(growth)
    return start[0] + share * (goal[0] - start[0]), start[1] + share * (goal[1] - start[1])


def _reframed(box: Box, x: Axis, y: Axis, aspect: float | None) -> Box:
    seen, wanted, needed = _with_aspect(box, aspect, y), (*x.wanted(), *y.wanted()), (*x.needed(), *y.needed())
    is_outgrown = [needed[i] < seen[i] or needed[i + 1] > seen[i + 1] for i in (0, 2)]
    is_small = [wanted[i + 1] - wanted[i] < _TOO_SMALL * (seen[i + 1] - seen[i]) for i in (0, 2)]
    moves = [is_outgrown[i] or not axis.steady for i, axis in enumerate((x, y))]
    if aspect:
        return wanted if any(moves) or all(is_small) else box
    across, up = (wanted if moves[i] or is_small[i] else box for i in (0, 1))
    return across[0], across[1], up[2], up[3]


def _with_aspect(box: Box, aspect: float | None, up: Axis) -> Box:
    if aspect is None:
        return box
    left, right, bottom, top = box
    height = max(top - bottom, (right - left) / aspect)
    x, y = (left + right) / 2, (bottom + top) / 2
    if up.floor > bottom:
        y += 0.8 * (height - (top - bottom)) / 2
    return x - height * aspect / 2, x + height * aspect / 2, y - height / 2, y + height / 2


def is_drawable(box: Box) -> bool:
    """Say whether floats can place marks in this view, which they cannot if it is too deep or too wide."""
    spans = (box[:2], box[2:])
    return all(max(abs(low) * 1e-12, 1e-300) < high - low < 1e306 and abs(low) < 1e306 for low, high in spans)


Viewports = defaultdict[int, Viewport]  # by the plot's place in its panel


class Cameras:
    """These are the viewports of every panel. The pictures of weight space are compared, so they share theirs."""

    def __init__(self, views: tuple[View, ...] = ()) -> None:
        self._viewports: defaultdict[str, Viewports] = defaultdict(lambda: defaultdict(Viewport))
        for view in sorted(views, key=lambda view: view.by_hand):
            if is_drawable(view.box):
                self.of(view.panel)[view.plot] = Viewport(view.box, view.by_hand)

    def of(self, panel: str) -> Viewports:
        return self._viewports[REGIONS[0] if panel in REGIONS else panel]

    def saved(self, panels: tuple[str, ...]) -> tuple[View, ...]:
        """Return the views of these panels. One that is gliding is saved where it is heading."""
        views = []
        for panel in panels:
            for index, viewport in self.of(panel).items():
                box = viewport.glide[1] if viewport.glide else viewport.box
                if box is not None and is_drawable(box):
                    views.append(View(panel=panel, plot=index, box=box, by_hand=viewport.by_hand))
        return tuple(views)

    def gliding(self) -> list[Viewport]:
        return [viewport for each in self._viewports.values() for viewport in each.values() if viewport.glide]
