"""The drags in a picture that move along one line, as sliders."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from regviz.charts.chart import Plot
from regviz.charts.sliders.base import Slider, scenes_at
from regviz.charts.sliders.continuous import ContinuousSlider, Scale
from regviz.charts.style.markup import number
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.actions.animation import probed_penalty, slide_scenes
from regviz.model.actions.edits import point_moved
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.lone_column import lone_column


@dataclass(frozen=True)
class ProbeSlider(Slider):
    """It takes the probe from where `opening` has it down to the optimum. In any other scene it has no travel."""

    opening: Scene

    is_continuous = True
    is_time = True
    play_title = later("Slide down")

    def label(self, analysis: Analysis) -> str:
        return tr("Probe")

    def reading(self, analysis: Analysis) -> str:
        return ""

    def grip(self, plot: Plot) -> tuple[float, float] | None:
        probes = [handle.points for handle in plot.handles if handle.step is not None and handle.points is not None]
        return plot.page_point(*probes[0][0]) if probes and plot.kind == "plane" else None

    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        if start.scene == self.opening:
            with suppress(Unavailable):
                return [start.scene, *slide_scenes(start, probed_penalty(start.scene), count)[1:]]
        return [start.scene]


@dataclass(frozen=True)
class PointSlider(Slider):
    """It moves one point straight up or down, as far as `reach` either way."""

    row: int
    reach: float

    is_continuous = True

    def label(self, analysis: Analysis) -> str:
        return tr("The point's $y$")

    def reading(self, analysis: Analysis) -> str:
        return number(float(analysis.prepared.y[self.row]))

    def grip(self, plot: Plot) -> tuple[float, float] | None:
        points = plot.handles[-1].points if plot.add is not None and plot.handles else None
        return None if points is None else plot.page_point(*points[self.row])

    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        x, y = float(start.sample.x[self.row, 0]), float(start.prepared.y[self.row])
        side = max(count // 2, 1)
        shifts = (self.reach * np.arange(-side, side + 1) / side).tolist()
        return scenes_at(shifts, 0.0, start, lambda shift: point_moved(start, self.row, x, y + shift))


class LoneWeightSlider(ContinuousSlider):
    """It moves the Shrinkage panel's cursor."""

    def value(self, analysis: Analysis) -> float:
        return lone_column(analysis).least_squares

    def scale(self, analysis: Analysis) -> Scale:
        reach = 1.5 * (abs(lone_column(analysis).own) or 1.0)
        return Scale(
            lambda place: reach * (2 * place - 1), lambda weight: (weight / reach + 1) / 2, starts_at_zero=False
        )


def gesture_between(start: Analysis, end: Analysis) -> Slider | None:
    """Return the slider for the drag that leads from one scene to the other, if that moves along one line."""
    before, after = start.scene, end.scene
    if before.probe is not None and after.probe != before.probe and before.regions:
        return ProbeSlider(before)
    if after.lone_weight != before.lone_weight:
        return LoneWeightSlider("lone_weight", "$w_{LIN}$", "")
    if after.data == before.data or before.inputs != 1 or before.has_classes:
        return None
    if not np.array_equal(start.sample.x, end.sample.x):
        return None
    shifts = end.prepared.y - start.prepared.y
    rows = np.flatnonzero(shifts).tolist()
    return PointSlider(rows[0], 3 * abs(float(shifts[rows[0]]))) if len(rows) == 1 else None
