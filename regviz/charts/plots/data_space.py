"""Every panel that draws hypotheses as curves shares these plots of y against x."""

from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot, Rect
from regviz.charts.marks import Density, Dots, Line, Mark, Role, xy
from regviz.charts.names import own_name
from regviz.charts.plots.pointers import point_at_strays
from regviz.charts.shortening import fit_titles, fitted
from regviz.charts.style.markup import as_written, number
from regviz.charts.style.theme import HELD_OUT, POINT, TARGET, Marker, Wash
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Box, Span
from regviz.model.samples.data import Data, written_origin
from regviz.model.studies.summaries import curve_frame, density

MAX_DOTS = 2000
_MAX_POINTED = 60  # with more points, one that has left the view is not missed
_ROOM_FOR_A_NOTE = 0.15  # of the points' range
_ROOM_FOR_CLASS = 0.25  # of the panel's width, for the name of a class


def variable_names(analysis: Analysis) -> tuple[str, str]:
    data = analysis.sample.data
    x, y = (f"${name}$" if name in ("x", "y") else own_name(name) for name in (data.x_names[0], data.y_name))
    return (as_written(x), as_written(y)) if analysis.scene.imported else (x, y)


def class_names(analysis: Analysis, chart: Chart) -> tuple[str, ...]:
    """Return the names of the lower class and the upper."""
    sample = analysis.sample
    if sample.data.y_levels is not None:
        return fitted(tuple(map(own_name, sample.data.y_levels)), chart.typesetter, chart.width * _ROOM_FOR_CLASS)
    return ("−1", "+1") if sample.levels == (-1, 1) else tuple(number(level, 6) for level in sample.levels or ())


def with_class_names(axis: Axis, analysis: Analysis, chart: Chart) -> Axis:
    """Return an axis of outputs. If the table gave them as two words, it is ticked with those and not their codes."""
    sample = analysis.sample
    if sample.data.y_levels is None or sample.levels is None:
        return axis
    return axis._replace(names=class_names(analysis, chart), places=sample.levels)


def sized(marker: Marker, count: int) -> Marker:
    """Return the marker, made smaller and fainter as the points crowd."""
    return marker if count <= 60 else marker._replace(radius=2.4 if count <= 300 else 1.7, opacity=0.6)


def input_headings(data: Data) -> list[str]:
    """Return the inputs' headings for a file of numbers, where a date is a count of days."""
    pairs = zip_longest(data.x_names, data.x_origins)
    return [f"{name} (days from {written_origin(origin)})" if origin else name for name, origin in pairs]


def with_room_for_a_note(analysis: Analysis) -> Span:
    """Return the usual range of y, with room above the points for a line of text."""
    low, high = curve_frame(analysis)
    return low, high + _ROOM_FOR_A_NOTE * (high - low)


def data_plot(
    analysis: Analysis,
    chart: Chart,
    cell: Rect | None = None,
    title: str | None = None,
    y_span: Span | None = None,
    with_points: bool = True,
    with_y_label: bool = True,
    subject: Callable[[], Span] | None = None,
    frame: Callable[[Analysis], Span] = curve_frame,
) -> tuple[Plot, Array]:
    """Return a plot with the points and the target on it, and the inputs to draw curves over."""
    x_name, y_name = variable_names(analysis)
    x_axis = Axis(x_name, analysis.x_span, pad=0.025, origin=analysis.sample.data.x_origin)
    y_axis = Axis(y_name if with_y_label else "", pad=0.12)
    if with_points:
        y_axis = with_class_names(y_axis, analysis, chart)
    if not chart.is_held(x_axis, y_axis):
        y_axis = y_axis._replace(span=y_span or frame(analysis), subject=subject and subject())
    plot = chart.plot(x_axis, y_axis, cell, title)
    fit_titles(plot)
    # Curves end with the data, unless the user has panned or zoomed to look elsewhere.
    low, high = plot.box[:2] if chart.viewports[len(chart.plots) - 1].by_hand else analysis.x_span
    count = int(min(plot.rect.width / 3, 60 + 9 * analysis.scene.degree))
    x = _denser_at_the_ends(low, high, max(count, 40))
    if analysis.scene.show_target:
        plot.still += _target(analysis, x)
    if with_points:
        plot.still += _points(analysis, plot.seen, plot.rect)
    if not analysis.scene.imported and len(inputs := analysis.sample.x[:, 0]) <= _MAX_POINTED:
        x = np.union1d(x, inputs.clip(low, high))  # a wild fit dives to a point between any two other inputs
    return plot, x


@lru_cache(maxsize=16)
def _denser_at_the_ends(low: float, high: float, count: int) -> Array:
    """Return inputs that crowd toward the ends of the interval, where polynomials turn fastest."""
    even = np.linspace(-1, 1, count)
    return (low + high) / 2 + (high - low) / 2 * (0.3 * even + 0.7 * np.sin(even * np.pi / 2))


def _target(analysis: Analysis, x: Array) -> list[Mark]:
    traced = analysis.target_inputs(x)
    target = analysis.target_curve(traced)
    return [] if target is None else [Line(xy(traced, target), TARGET, "target", Role.CONTEXT)]


def _points(analysis: Analysis, seen: Box, rect: Rect) -> list[Mark]:
    sample, prepared = analysis.sample, analysis.prepared
    if len(sample.base) > MAX_DOTS:
        shape = int(rect.height / 2), int(rect.width / 2)
        return [Density(density(analysis, seen, shape), Wash("text", 0.8), "text-points", Role.CONTEXT)]
    points = xy(sample.x[:, 0], prepared.y)
    groups = (sample.test, HELD_OUT, "held-out"), (sample.train, POINT, "points")
    marks: list[Mark] = [
        Dots(points[rows], sized(marker, len(points)), id, Role.CONTEXT) for rows, marker, id in groups
    ]
    if len(points) <= _MAX_POINTED:
        marks.append(point_at_strays(seen, rect, points, POINT.ink))
    return marks
