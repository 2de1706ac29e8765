"""A panel draws the pinned setting too, and the results are laid in grey over its chart."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from regviz.charts.camera import Viewport, Viewports
from regviz.charts.captions import problem_phrases, strength_phrases
from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Area, Bars, Density, Dots, Line, Mark, Role, is_same, joined
from regviz.charts.panels import build_chart
from regviz.charts.style.theme import GHOST, Marker
from regviz.charts.variants import own_analysis
from regviz.language import language, tr
from regviz.model.actions.pinning import ghost_scene
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.penalties import REGIONS
from regviz.model.scene.typed import panel_kind

_REPEATED = frozenset({Role.RESULT, Role.SCATTER, Role.CURRENT, Role.CURSOR})
_ID = "ghost"


class GhostLayer:
    """This is one panel's ghost. It is drawn again only when the pinned scene or the view changes."""

    def __init__(self, panel: str) -> None:
        self._panel = panel
        self._drawn: tuple[object, Analysis, Chart] | None = None

    def add_to(self, chart: Chart, analysis: Analysis) -> None:
        if analysis.scene.ghost is None or chart.refusal:
            return
        pinned, other = self._pinned_chart(chart, analysis)
        shared = [
            (plot, other.plots[index])
            for index, plot in enumerate(chart.plots[: len(other.plots)])
            if all(_agree(chart.viewports[each], other.viewports[each]) for each in _cameras(chart, index))
        ]
        for plot, earlier in shared:
            _add_marks(plot, earlier)
            _add_numbers(plot, earlier)
            chart.has_two_cursors |= plot.cursor != earlier.cursor
        if other.refusal or not shared:
            chart.ghost = tr("Pinned, but not drawn here: {why}", why=other.refusal or tr("its axes are different"))
        else:
            chart.ghost = self._label(own_analysis(self._panel, pinned), own_analysis(self._panel, analysis))
        chart.fraction = min(chart.fraction, other.fraction)

    def _pinned_chart(self, chart: Chart, analysis: Analysis) -> tuple[Analysis, Chart]:
        scene, size = ghost_scene(analysis), (chart.width, chart.height)
        inputs = (
            scene,
            size,
            language(),
            chart.typesetter,
            [(view.box, view.by_hand) for view in chart.viewports.values()],
        )
        if self._drawn is None or self._drawn[0] != inputs:
            held: Viewports = defaultdict(Viewport, {index: replace(view) for index, view in chart.viewports.items()})
            pinned = Analysis(scene, analysis.worker)
            other = build_chart(self._panel, pinned, chart.typesetter, size, held, motion="hold", layout=chart.layout)
            is_final = other.fraction == 1 and not other.refusal
            self._drawn = inputs if is_final else None, pinned, other
        return self._drawn[1:]

    def _label(self, pinned: Analysis, now: Analysis) -> str:
        """Return the ghost's penalty and strength, and whatever else sets it apart."""
        kind = panel_kind(self._panel)
        penalty = pinned.scene.penalty_named(kind) if kind in REGIONS else pinned.penalty
        current, strength = problem_phrases(now), strength_phrases(pinned, penalty)
        if pinned.lambda_ratio(penalty) != 1:  # this λ was never typed
            strength.append(tr("to match {other}", other=" · ".join(strength_phrases(pinned, pinned.penalty)[:2])))
        apart = [phrase for phrase in problem_phrases(pinned) if phrase not in current]
        if pinned.scene.data != now.scene.data:
            apart.append(tr("other points"))
        return tr("Pinned: {settings}", settings=" · ".join([*strength, *apart]))


def _cameras(chart: Chart, plot: int) -> list[int]:
    """Return the index of a plot's own camera, and of any that belongs to no plot, such as that of the bowl's floor."""
    return [plot, *(index for index in chart.viewports if index >= len(chart.plots))]


def _agree(one: Viewport, other: Viewport) -> bool:
    """Say whether a place means the same in both. A list of names, such as the weights', may run further in one."""
    return all(
        all(a == b for a, b in zip(mine, theirs, strict=False))
        if isinstance(mine, tuple) and isinstance(theirs, tuple)
        else mine == theirs
        for mine, theirs in zip(one.meaning or (), other.meaning or (), strict=False)
    )


def _greyed(mark: Mark) -> Mark | None:
    """Return the ghost's copy of a mark. Washes and arrows have none, because they would hide the current ones."""
    if mark.role not in _REPEATED:
        return None
    if isinstance(mark, Line):
        pen = GHOST._replace(width=min(mark.style.width, GHOST.width), dash=mark.style.dash)
        return Line(mark.points, pen, _ID, Role.GHOST)
    if isinstance(mark, Dots) and mark.role is Role.SCATTER:
        return Dots(mark.points, mark.style._replace(ink=GHOST.ink), _ID, Role.GHOST)
    if isinstance(mark, Dots):
        ring = Marker(GHOST.ink, mark.style.radius - 0.5, mark.style.shape, hollow=True)
        return Dots(mark.points, ring, _ID, Role.GHOST)
    if isinstance(mark, Bars):
        outlines = mark.points.reshape(-1, 4)[:, [[0, 1], [0, 3], [2, 3], [2, 1], [0, 1]]]
        return Line(joined(outlines), GHOST._replace(width=1.4, opacity=1.0), _ID, Role.GHOST)
    return None


def _off_the_names(plot: Plot, points: Array) -> Array:
    """Return the points with a break in place of those beyond the ends of the x axis's curves, where names stand."""
    if plot.x.floor == -np.inf and plot.x.ceiling == np.inf:
        return points
    across = np.log10(np.maximum(points[:, :1], 1e-308)) if plot.x.log else points[:, :1]
    return np.where((across < plot.x.floor) | (across > plot.x.ceiling), np.nan, points)


def _add_marks(plot: Plot, earlier: Plot) -> None:
    """Add the ghost's marks over the washes, which would hide them, and under the current fit."""
    current, ghosts = [*plot.still, *plot.marks], []
    for mark in [*earlier.still, *earlier.marks]:
        if (ghost := _greyed(mark)) and not any(is_same(mark, other) for other in current):
            ghosts.append(ghost._replace(points=_off_the_names(plot, ghost.points)))
    plot.obstacles += [ghost.points for ghost in ghosts if isinstance(ghost, Line)]
    plot.has_ghost = bool(ghosts)
    layer = plot.marks if any(isinstance(mark, Area | Bars) for mark in plot.marks) else plot.still
    place = max((index + 1 for index, mark in enumerate(layer) if isinstance(mark, Area | Bars | Density)), default=0)
    layer[place:place] = ghosts


def _add_numbers(plot: Plot, earlier: Plot) -> None:
    """In a picture made of numbers, write the pinned value beneath each one that has changed."""
    current = {label.at: label.text for label in plot.labels if label.role is Role.RESULT}
    for label in earlier.labels:
        if current.get(label.at, label.text) != label.text:
            below = np.array(label.at) - (0, 0.9 * label.size * plot.pixel)
            plot.label(label.text, below, GHOST.ink, (0, 0), max(round(0.62 * label.size), 4), id=_ID, role=Role.GHOST)
