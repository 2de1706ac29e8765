"""This plot shows the iterates on the contours of E_in, with the next step in its two parts or the ridge trail."""

import math

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot, Rect
from regviz.charts.marks import Arrows, Dots, Handle, KeyEntry, Line, Role
from regviz.charts.names import axis_names
from regviz.charts.plots.contours import draw_contours
from regviz.charts.plots.pointers import mark_point
from regviz.charts.shortening import fit_titles
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker, Pen
from regviz.language import tr
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Box
from regviz.model.geometry.region import unit
from regviz.model.geometry.space import target_weights
from regviz.model.scene import Scene
from regviz.model.studies.descent import Descent
from regviz.model.studies.trail_frame import trail_box

_PATH = Pen("hand", 1.5)
_RIDGE_TRAIL = Pen("l2", 1.6, "dotted")
ITERATE = Marker("hand", 4.5)
_MATCH = Marker("l2", 4.5, "square")
_NAMED = 12.0  # pixels: a shorter arrow gets no name
_LEGIBLE = 24.0  # pixels: the arrows are magnified until the first step's is this long
_SHORT_WALK, _CLOSEST = 0.35, 0.02  # of the trail's frame: the view closes in on a shorter walk, but no closer
_MOST_EARLIER = 12  # steps that are drawn in their two parts
_MAGNIFICATIONS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def keys(descent: Descent) -> list[KeyEntry]:
    entries = [KeyEntry(tr("descent"), _PATH, "descent")]
    return [*entries, KeyEntry(tr("ridge"), _RIDGE_TRAIL, "ridge")] if descent.stops_early else entries


def _frame(descent: Descent) -> Box:
    """Return a box around the start and the ridge trail, or around the walk if that covers little of the trail."""
    corners = np.reshape(trail_box(descent.folded, descent.landscape, 0.04), (2, 2)).T
    walk = descent.landscape.locate(np.vstack([descent.iterates, descent.parts_of(0), descent.next_step]))
    if descent.run.diverges or not np.ptp(walk, axis=0).max() < _SHORT_WALK * np.ptp(corners, axis=0).max():
        points = np.vstack([walk[0], corners])
    else:
        points = np.vstack([walk, _CLOSEST * corners])
    (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, right, bottom, top


def _subject(descent: Descent, home: Box) -> Box:
    """Return a box around the iterate or, if the run diverges, around as much of its zigzag as is near `home`."""
    points = descent.landscape.locate(descent.w)[None]
    if descent.run.diverges:
        path = descent.landscape.locate(descent.iterates)
        points = path[: _count_near(path, home, 0.6)]
    (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, right, bottom, top


def _count_near(path: Array, box: Box, margin: float) -> int:
    """Return how many points, at least one, come before the path is this many of the box's sizes outside it."""
    low, high = np.reshape(box, (2, 2)).T
    room = margin * (high - low).max()
    is_near = ((low - room <= path) & (path <= high + room)).all(axis=1)
    return max(int(np.append(is_near, False).argmin()), 1)


def draw(analysis: Analysis, chart: Chart, cell: Rect, descent: Descent) -> None:
    landscape = descent.landscape
    names, floor = axis_names(analysis, landscape), 0.0 if landscape.is_half else -math.inf
    across, up = Axis(names[0], pad=0.12), Axis(names[1], pad=0.1, floor=floor)
    if not chart.is_held(across, up):
        home = _frame(descent)
        subject = _subject(descent, home)
        across, up = (
            across._replace(span=home[:2], subject=subject[:2]),
            up._replace(span=home[2:], subject=subject[2:]),
        )
    plot = chart.plot(across, up, cell, kind="plane")
    fit_titles(plot)
    draw_contours(plot, landscape, landscape.relief(plot.box, analysis.worker))

    path, steps = landscape.locate(descent.iterates), descent.steps
    now = path[descent.row]
    if descent.run.diverges:  # its later strides would only stripe the picture
        count = _count_near(path, plot.box, 0.3) + 1
        path, steps = path[:count], steps[:count]
    done = steps <= descent.step
    # A dot for each step, until they are too short to tell apart, or are no longer all listed.
    strides = np.hypot(*np.diff(path, axis=0, prepend=np.inf).T)
    is_dotted = (strides > 4 * plot.pixel) & (steps == np.arange(len(path)))
    if descent.stops_early:
        _draw_ridge(plot, descent)
    elif descent.lam > 0 and not descent.run.diverges:
        _draw_earlier_parts(
            plot, descent, int(np.count_nonzero(strides[1 : _MOST_EARLIER + 1] > _LEGIBLE * plot.pixel))
        )
    plot.marks += [
        Line(path[steps >= descent.step], _PATH._replace(width=1.0, opacity=0.45), "descent", Role.CONTEXT),
        Dots(path[is_dotted & ~done], Marker("hand", 1.6, opacity=0.45), "descent", Role.CONTEXT),
        Line(path[done], _PATH, "descent", Role.RESULT),
        Dots(path[is_dotted & done], Marker("hand", 2.4), "descent", Role.CONTEXT),
    ]
    plot.obstacles.append(path[done])
    if (star := target_weights(analysis)) is not None:
        plot.marks.append(Dots(landscape.locate(star)[None], theme.TARGET_WEIGHTS, "target", Role.CONTEXT))
        if plot.shows(place := landscape.locate(star)):
            plot.label(tr("target"), place, "truth", (1, -1), SMALL, optional=True, id="target")
    if landscape.minimum is not None:
        mark_point(plot, landscape.minimum, theme.LEAST_SQUARES, "$𝐰_{LIN}$", (1, 1), id="w-lin", role=Role.CONTEXT)
    has_arrived = False
    if not descent.stops_early:
        if descent.lam > 0 and analysis.attempt.reliable:
            optimum, marker = landscape.locate(analysis.fit.w), Marker(descent.penalty.ink, 5.0)
            mark_point(plot, optimum, marker, "$𝐰_{REG}$", (1, -1), id="w-reg", role=Role.RESULT)
            has_arrived = plot.shows(now) and math.dist(now, optimum) < ITERATE.radius * plot.pixel
        _draw_parts(plot, descent)
    plot.marks.append(Dots(path[:1], Marker("hand", 4.0, hollow=True), "start", Role.RESULT))
    if has_arrived:  # one name is enough for one place
        plot.marks.append(Dots(now[None], ITERATE, "iterate", Role.RESULT))
    else:
        mark_point(plot, now, ITERATE, f"$t$ = {descent.step:,}", (-1, 1), id="iterate", role=Role.RESULT)
    plot.labels.reverse()  # the iterate's and the arrows' matter most
    if descent.step:
        plot.label(tr("start"), path[0], "hand", (-1, -1), SMALL, optional=True, id="start")

    def restart(live: Analysis, pointer: Array, *_: object) -> Scene:
        point = pointer.clip((-np.inf, 0.0)) if landscape.is_half else pointer
        is_origin = math.hypot(*point) < 6 * plot.pixel
        return edits.changed(live, start=None if is_origin else tuple(point.tolist()))

    tip = tr("Drag the start, or click anywhere to start there. Right-click it to start from 0.")
    plot.handles.append(
        Handle(path[:1], restart, tip, takes_clicks=True, remove=lambda live, _: edits.changed(live, start=None))
    )


def _named_parts(descent: Descent) -> list[tuple[str, Pen, str]]:
    """Return the name, the pen and the ID of each part of a step, in the order in which they are taken."""
    penalty_part = (
        tr("decay") if descent.rule.decays else tr("shrink"),
        theme.DESCENT._replace(ink=descent.penalty.ink),
        "penalty-step",
    )
    parts = [penalty_part, ("$−η∇E_{in}$", theme.DESCENT, "gradient-step")]
    return parts if descent.rule.decays else parts[::-1]


def _draw_earlier_parts(plot: Plot, descent: Descent, most: int) -> None:
    """Draw the first steps, up to the current one, faintly in their two parts."""
    if count := min(descent.step, most):
        places = np.array([descent.landscape.locate(descent.parts_of(step)) for step in range(count)])
        for first, (_, pen, id) in enumerate(_named_parts(descent)):
            ends = places[:, first : first + 2].reshape(-1, 2)
            plot.marks.append(Arrows(ends, pen._replace(width=1.3, opacity=0.5), id, Role.CONTEXT))


def _magnification(plot: Plot, descent: Descent) -> int:
    """Return how many times longer the arrows are drawn. Decay never overshoots 0, and nor may its arrow."""
    removed = 2 * descent.rule.penalty_step if descent.rule.decays else 0.0  # of each weight, in one step
    allowed = [each for each in _MAGNIFICATIONS if each == 1 or each * removed <= 1]
    return next((each for each in allowed if each * descent.first_move >= _LEGIBLE * plot.pixel), allowed[-1])


def _draw_parts(plot: Plot, descent: Descent) -> None:
    places, times = descent.landscape.locate(descent.next_step), _magnification(plot, descent)
    now, middle, end = places[0] + times * (places - places[0])
    if descent.decay_factor is not None and plot.shows(now):  # decay heads straight for 0
        aim = Pen(descent.penalty.ink, 1.2, "dotted", 0.8)
        plot.marks.append(Line(np.array([now, (0.0, 0.0)]), aim, "toward-zero", Role.CONTEXT))
    first, second = unit(middle - now), unit(end - middle)
    left = np.array([-first[1], first[0]])
    outside = -left if left @ second > 0 else left  # of the turn that the step makes
    gap = 3.5 * plot.pixel * outside * (first @ second < -0.97)  # parts that cancel would hide each other
    arrows = np.array([(now + gap, middle + gap), (middle - gap, end - gap)])
    sides = outside, np.array([-second[1], second[0]]) * (outside @ left)
    for (name, pen, id), ends, side in zip(_named_parts(descent), arrows, sides, strict=True):
        plot.marks.append(Arrows(ends, pen, id, Role.CONTEXT))
        if math.dist(*ends) > _NAMED * plot.pixel and plot.shows(halfway := ends.mean(axis=0)):
            plot.label(name if times == 1 else f"{name} × {times}", halfway, pen.ink, side, id=id)


def _draw_ridge(plot: Plot, descent: Descent) -> None:
    plot.still.append(
        Line(descent.landscape.locate(descent.subproblem.ridge_trail), _RIDGE_TRAIL, "ridge", Role.RESULT)
    )
    if descent.matching_ridge is not None:
        match = descent.landscape.locate(descent.matching_ridge)
        text = f"$λ$ = {number(descent.matching_lambda)}"
        mark_point(plot, match, _MATCH, text, (1, -1), id="matching-ridge", role=Role.RESULT)
