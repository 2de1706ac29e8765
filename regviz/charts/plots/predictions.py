"""A fit to several inputs is drawn as predicted against observed y."""

from contextlib import suppress

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Rect
from regviz.charts.marks import Dots, KeyEntry, Line, Role, xy
from regviz.charts.names import own_name
from regviz.charts.plots.class_space import thinning_note
from regviz.charts.plots.data_space import sized, with_class_names
from regviz.charts.plots.hypothesis import Hypothesis
from regviz.charts.plots.pointers import point_at_strays
from regviz.charts.shortening import fit_titles
from regviz.charts.style import theme
from regviz.charts.style.theme import Marker
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.studies.row_groups import GROUP_SIZE, DrawnRows, grouped_rows, single_rows

_UNREGULARIZED = Marker("e_in", 2.2, "cross", opacity=0.6)
_MOST_COMPARED = 40  # dots; with more, the λ = 0 fit's would only crowd them
_MOST_POINTED_AT = 60


def groups_note(rows: DrawnRows) -> str:
    if not len(rows.y):
        return tr("too few rows to draw without giving them away")
    return tr("each dot is the mean of {count} or more rows", count=GROUP_SIZE)


def draw(analysis: Analysis, chart: Chart, w: Array, in_hand: list[Hypothesis]) -> str:
    """Draw the fit `w` and the hypotheses in hand. Return a note on the dots, unless they are simply the rows."""
    scene, sample, disclosure = analysis.scene, analysis.sample, chart.layout.disclosure
    is_grouped = disclosure == "groups" or (disclosure == "one fit" and bool(in_hand))
    rows = grouped_rows(analysis) if is_grouped else single_rows(analysis)
    count = len(rows.y)

    def places(weights: Array) -> Array:
        return xy(rows.y, rows.features @ weights)

    points, train = places(w), sized(Marker(analysis.penalty.ink), count)
    kinds = [
        (tr("training"), Dots(points[~rows.held_out], train, "training", Role.SCATTER)),
        (tr("held out"), Dots(points[rows.held_out], sized(theme.HELD_OUT, count), "held-out", Role.CONTEXT)),
    ]
    kinds = [(name, dots) for name, dots in kinds if len(dots.points)]
    keys, unregularized = [KeyEntry(name, dots.style, dots.id) for name, dots in kinds], []
    if scene.show_unregularized and count <= _MOST_COMPARED and (is_grouped or disclosure == "rows"):
        with suppress(Unavailable):
            unregularized = [Dots(places(analysis.unregularized.w), _UNREGULARIZED, "unregularized", Role.CONTEXT)]
            keys.append(KeyEntry("$λ = 0$", _UNREGULARIZED, "unregularized"))
    chart.key(*keys)

    name, span, cell = own_name(sample.data.y_name), analysis.prepared.y_span, None
    if not scene.imported:
        beside, cell = chart.tiles(2)
        _draw_twins(analysis, chart, beside)
    axes = Axis(tr("observed {name}", name=name), span), Axis(tr("predicted"), span, pad=0.12)
    across, up = (with_class_names(axis, analysis, chart) for axis in axes)
    plot = chart.plot(across, up, cell)
    fit_titles(plot)
    plot.still += [
        Line(xy(list(plot.box[:2]), list(plot.box[:2])), theme.TARGET, "target", Role.CONTEXT),
        *unregularized,
    ]
    plot.marks += [dots for _, dots in kinds]
    for held in in_hand:
        plot.marks.append(Dots(places(held.w), train._replace(ink="hand"), "training", Role.SCATTER))
        held.name_in(plot)

    drawn_inputs = [] if scene.imported else list(zip(sample.data.x_names, sample.x.T.tolist(), strict=True))
    chart.numbers = lambda: [
        *drawn_inputs,
        (sample.data.y_name, analysis.prepared.y.tolist()),
        ("predicted", (analysis.prepared.basis.features(sample.x) @ w).tolist()),
        ("held out", sample.held_out.astype(float).tolist()),
    ]
    if is_grouped:
        return groups_note(rows)
    return thinning_note(analysis, chart) if count < len(sample.base) else ""


def _draw_twins(analysis: Analysis, chart: Chart, cell: Rect) -> None:
    """Draw the inputs as they were measured. The frame follows neither the correlation nor units that flatten them."""
    x, units = analysis.sample.x, analysis.scene.units
    reach = max(3.0, float(np.abs(x / [1, units]).max()))
    height = reach * max(units, 1.0)
    plot = chart.plot(Axis("$x_1$", (-reach, reach)), Axis("$x_2$", (-height, height)), cell)
    plot.still.append(Dots(x, sized(theme.POINT, len(x)), "points", Role.CONTEXT))
    if len(x) <= _MOST_POINTED_AT:
        plot.still.append(point_at_strays(plot.seen, plot.rect, x, theme.POINT.ink))
