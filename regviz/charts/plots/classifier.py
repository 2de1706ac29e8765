"""A fit to two classes is drawn as a boundary for two inputs, a sigmoid for one, and probabilities for more."""

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Column, Plot
from regviz.charts.marks import Handle, guide, xy
from regviz.charts.names import own_name
from regviz.charts.plots import class_space
from regviz.charts.plots.data_space import class_names, data_plot, input_headings
from regviz.charts.plots.hypothesis import Hypothesis
from regviz.charts.shortening import fit_titles
from regviz.charts.style import theme
from regviz.language import tr
from regviz.model.actions import class_edits, edits
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene
from regviz.model.studies.boundary import Decision, still_decision, upper_shares
from regviz.model.studies.row_groups import grouped_rows

_OVERFIT = theme.UNREGULARIZED._replace(width=1.2, opacity=0.85)  # a long, winding line must not outshout the fit
_GOLDEN = 0.618033988749895  # its multiples spread points evenly over a row
_PROBABILITIES = 0.05, 0.95  # padded, it reaches past 0 and 1 but not to a tick beyond them


def applies(analysis: Analysis) -> bool:
    return analysis.loss.classifies or class_space.has_boundary(analysis)


def draw(analysis: Analysis, chart: Chart, fits: list[Hypothesis], held: list[Hypothesis], main: Array | None) -> None:
    """Draw the `fits`, named in the key, and those `held`, named in the plot. `main` is shaded, if it exists."""
    inputs = analysis.scene.inputs
    chart.key(*class_space.class_keys(analysis, chart), *(fit.key_entry for fit in fits if inputs <= 2))
    if inputs == 1:
        plot, columns = _draw_sigmoids(analysis, chart, [*fits, *held])
    elif inputs == 2:
        plot, columns = _draw_boundaries(analysis, chart, [*fits, *held], main)
    else:
        plot, columns = _draw_probabilities(analysis, chart, held[-1].w if held else main), {}
    for hypothesis in held:
        hypothesis.name_in(plot)

    def numbers() -> list[Column]:
        sample = analysis.sample
        table = [*zip(input_headings(sample.data), sample.x.T, strict=True), (sample.data.y_name, sample.base)]
        if main is not None and not analysis.loss.classifies:
            table.append(("predicted", analysis.curves(main, sample.x)))
        elif main is not None:
            table.append(("probability", upper_shares(analysis, main, sample.x)))
        if len(sample.test):
            table.append(("held out", sample.held_out.astype(float)))
        return [(name, values.tolist()) for name, values in (*table, *columns.items())]

    chart.numbers = numbers


def _probability_name(analysis: Analysis, chart: Chart) -> str:
    return tr("probability of {name}", name=class_names(analysis, chart)[1])


def _draw_boundaries(
    analysis: Analysis, chart: Chart, hypotheses: list[Hypothesis], main: Array | None
) -> tuple[Plot, dict[str, Array]]:
    plot = class_space.input_plane(analysis, chart)
    columns: dict[str, Array] = {}
    view = plot.box, *class_space.grid_of(plot)
    for hypothesis in hypotheses:
        name, pen, w = hypothesis.name, hypothesis.pen, hypothesis.w
        if pen is theme.UNREGULARIZED:
            boundary = still_decision(analysis, w.tobytes(), *view).boundary
            plot.still.insert(0, hypothesis.line(boundary)._replace(style=_OVERFIT))
        else:
            decision = Decision(analysis, w, *view)
            boundary, is_shaded = decision.boundary, w is main
            shading = class_space.shading(decision) if is_shaded else []
            plot.marks = [*shading, *plot.marks, hypothesis.line(boundary)]
            if is_shaded and not len(boundary):
                middle = sum(plot.seen[:2]) / 2, plot.seen[2]
                plot.note(tr("no boundary in view"), middle, pen.ink, (0, 1), id="no-boundary-in-view")
        heading = chart.typesetter.plain(name).partition(":")[0]
        columns |= {f"{heading} across": boundary[:, 0], f"{heading} up": boundary[:, 1]}

    def add(live: Analysis, pointer: Array) -> Scene:
        nearest = np.hypot(*(plot.to_page(live.sample.x) - plot.to_page(pointer)).T).argmin()
        return class_edits.point_added(live, pointer, live.sample.labels[nearest] > 0)

    if edits.is_editable(analysis):
        plot.add = add
        _add_handle(plot, analysis.sample.x, 2)
    return plot, columns


def _draw_sigmoids(analysis: Analysis, chart: Chart, hypotheses: list[Hypothesis]) -> tuple[Plot, dict[str, Array]]:
    plot, x = data_plot(analysis, chart, y_span=_PROBABILITIES, with_points=False)
    plot.y = plot.y._replace(label=_probability_name(analysis, chart))
    sample, rows = analysis.sample, class_space.drawn_rows(analysis)
    points = xy(sample.x[rows, 0], (sample.labels[rows] + 1) / 2)
    plot.still += [guide(xy(list(plot.box[:2]), 0.5)), *class_space.class_dots(analysis, points)]
    x = np.union1d(x, np.linspace(x[0], x[-1], 301))  # a sigmoid can turn anywhere
    columns = {"curve x": x}
    for hypothesis in hypotheses:
        columns[chart.typesetter.plain(hypothesis.name).partition(":")[0]] = shares = upper_shares(
            analysis, hypothesis.w, x
        )
        layer = plot.still if hypothesis.pen is theme.UNREGULARIZED else plot.marks
        layer.append(hypothesis.line(xy(x, shares)))
    if edits.is_editable(analysis):
        plot.add = lambda live, pointer: class_edits.point_added(live, pointer[:1], pointer[1] > 0.5)
        _add_handle(plot, points, 1)
    return plot, columns


def _draw_probabilities(analysis: Analysis, chart: Chart, w: Array | None) -> Plot:
    """Return a plot in which each class has a row, and its points slide along it."""
    sample, rows, names = analysis.sample, class_space.drawn_rows(analysis), class_names(analysis, chart)
    observed = Axis(own_name(sample.data.y_name), (-0.5, 1.5), pad=0.0, names=names, steady=False)
    plot = chart.plot(Axis(_probability_name(analysis, chart), (0.0, 1.0), pad=0.03), observed, kind="table")
    fit_titles(plot)
    plot.still.append(guide(xy(0.5, list(plot.box[2:]))))
    plot.note(tr("the boundary"), (0.5, 0.5), "muted", (1, 0), id="boundary")
    if w is None:
        return plot
    if chart.layout.disclosure == "groups":
        features, _, labels, held_out = grouped_rows(analysis)
        shares, rows = (analysis.loss.prediction(features @ w) + 1) / 2, np.arange(len(labels))
    else:
        shares, labels, held_out = upper_shares(analysis, w, sample.x[rows]), sample.labels[rows], sample.held_out[rows]
    heights = (labels + 1) / 2 + 0.7 * (rows * _GOLDEN % 1 - 0.5)
    plot.marks += class_space.labelled_dots(xy(shares, heights), labels, held_out, 0.85)
    return plot


def _add_handle(plot: Plot, points: Array, inputs: int) -> None:
    def move(live: Analysis, pointer: Array, press: Array, row: int) -> Scene:
        return class_edits.point_moved(live, row, (points[row] + pointer - press)[:inputs])

    tip = tr(
        "Drag to move this point, double-click to flip its class, or right-click to delete it. "
        "Double-click elsewhere to add one."
    )
    plot.handles.append(Handle(points, move, tip, remove=class_edits.point_deleted, flip=class_edits.point_flipped))
