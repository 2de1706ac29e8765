"""Plots of y against x, shared by every panel that draws hypotheses as curves."""

from functools import lru_cache
from itertools import zip_longest

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Span
from regviz.model.scene.data import Data, written_origin
from regviz.model.studies.summaries import curve_frame, density
from regviz.view.plot.axes import Axis
from regviz.view.plot.chart import Chart, Plot, Rect
from regviz.view.plot.marks import Density, Dots, Line, xy
from regviz.view.plot.pointers import point_at_strays
from regviz.view.style.markup import as_written, literal
from regviz.view.style.theme import HELD_OUT, POINT, TARGET, Marker, Wash

MAX_DOTS = 2000
_MAX_POINTED = 60  # with more points, one that has left the view is not missed


def variable_names(analysis: Analysis) -> tuple[str, str]:
    data = analysis.sample.data
    x, y = (f"${name}$" if name in ("x", "y") else literal(name) for name in (data.x_names[0], data.y_name))
    return (as_written(x), as_written(y)) if analysis.scene.imported else (x, y)


def sized(marker: Marker, count: int) -> Marker:
    """Smaller and fainter as the points crowd."""
    return marker if count <= 60 else marker._replace(radius=2.4 if count <= 300 else 1.7, opacity=0.6)


def input_headings(data: Data) -> list[str]:
    """For a file of numbers, where a date is a count of days."""
    pairs = zip_longest(data.x_names, data.x_origins)
    return [f"{name} (days from {written_origin(origin)})" if origin else name for name, origin in pairs]


def data_plot(
    analysis: Analysis,
    chart: Chart,
    cell: Rect | None = None,
    title: str | None = None,
    y_span: Span | None = None,
    with_points: bool = True,
    with_y_label: bool = True,
    subject: Span | None = None,
) -> tuple[Plot, Array]:
    """A plot with the points and the target on it, and the inputs to draw curves over."""
    if analysis.scene.inputs > 1:
        raise Unavailable(tr("This view needs a single input column."))
    x_name, y_name = variable_names(analysis)
    x_axis = Axis(x_name, analysis.x_span, pad=0.025, origin=analysis.sample.data.x_origin)
    y_axis = Axis(y_name if with_y_label else "", y_span or curve_frame(analysis), pad=0.12, subject=subject)
    plot = chart.plot(x_axis, y_axis, cell, title)
    # Curves end with the data, unless the user has panned or zoomed to look elsewhere.
    low, high = plot.box[:2] if chart.viewports[len(chart.plots) - 1].by_hand else analysis.x_span
    count = int(min(plot.rect.width / 3, 60 + 9 * analysis.scene.degree))
    x = _denser_at_the_ends(low, high, max(count, 40))
    traced = analysis.target_inputs(x)
    target = analysis.target_curve(traced) if analysis.scene.show_target else None
    if target is not None:
        plot.still.append(Line(xy(traced, target), TARGET))
    if with_points:
        _add_points(analysis, plot)
    return plot, x


@lru_cache(maxsize=16)
def _denser_at_the_ends(low: float, high: float, count: int) -> Array:
    """Polynomials turn fastest near the ends of their interval."""
    even = np.linspace(-1, 1, count)
    return (low + high) / 2 + (high - low) / 2 * (0.3 * even + 0.7 * np.sin(even * np.pi / 2))


def _add_points(analysis: Analysis, plot: Plot) -> None:
    sample, prepared = analysis.sample, analysis.prepared
    if len(sample.base) > MAX_DOTS:
        shape = int(plot.rect.height / 2), int(plot.rect.width / 2)
        plot.still.append(Density(density(analysis, plot.box, shape), Wash("text", 0.8)))
        return
    for rows, marker in ((sample.test, HELD_OUT), (sample.train, POINT)):
        plot.still.append(Dots(xy(sample.x[rows, 0], prepared.y[rows]), sized(marker, len(sample.base))))
    if len(sample.base) <= _MAX_POINTED:
        plot.still.append(point_at_strays(plot, xy(sample.x[:, 0], prepared.y), POINT.ink))
