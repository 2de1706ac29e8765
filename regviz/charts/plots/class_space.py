"""Every panel that draws a classifier shares these plots of points of two classes."""

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot, Rect
from regviz.charts.marks import Area, Dots, KeyEntry, Mark, Role
from regviz.charts.names import own_name
from regviz.charts.plots.data_space import MAX_DOTS, class_names
from regviz.charts.shortening import fit_titles
from regviz.charts.style.theme import Marker, Wash
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices, Mask
from regviz.model.studies.boundary import SHARES, Decision, input_box
from regviz.model.studies.thinning import favoured_class, thinned_rows

_MARKERS = Marker("lower class", 3.0, "cross"), Marker("upper class", 3.5)
_IDS = "lower-class", "upper-class"
_HELD_OUT = (
    Marker("lower class", 2.9, "triangle", hollow=True),
    Marker("upper class", 2.9, hollow=True),
)
_DEPTHS = 0.17, 0.1, 0.035  # of the shading, from the surest band to the one beside the boundary
_WASHES = [Wash("lower class", depth, is_outlined=True) for depth in _DEPTHS]
_WASHES += [Wash("upper class", depth, is_outlined=True) for depth in reversed(_DEPTHS)]
_WIDEST = 2.0  # in a flatter cell, equal scales would leave the points in a small patch
_CELL, _MOST_CELLS = 4.5, 8000  # the grid's spacing in pixels, and its size


def has_boundary(analysis: Analysis) -> bool:
    return analysis.scene.inputs == 2 and analysis.scene.has_classes


def class_keys(analysis: Analysis, chart: Chart) -> list[KeyEntry]:
    lower, upper = map(KeyEntry, class_names(analysis, chart), _MARKERS, _IDS)
    held_out = KeyEntry(tr("held out"), _HELD_OUT[1]._replace(ink="muted"), "held-out")
    return [upper, lower, held_out] if len(analysis.sample.test) else [upper, lower]


def shading_note(analysis: Analysis) -> str:
    steps = ", ".join(f"{share:g}" for share in SHARES)
    if analysis.loss.classifies:
        return tr("shades step at probability {steps}", steps=steps)
    return tr("shaded by the fitted value")


def drawn_rows(analysis: Analysis) -> Indices:
    count = len(analysis.sample.base)
    return np.arange(count) if count <= MAX_DOTS else thinned_rows(analysis.sample)


def thinning_note(analysis: Analysis, chart: Chart) -> str:
    """Say how the drawn rows were chosen. Where a rare class got more than its share, give its count."""
    count, rare = len(thinned_rows(analysis.sample)), favoured_class(analysis.sample)
    if rare is None:
        return tr("a random {count} drawn", count=count)
    values = {
        "count": count,
        "kept": rare.kept,
        "total": rare.total,
        "name": class_names(analysis, chart)[rare.is_upper],
    }
    if rare.kept == rare.total:
        return tr("{count} drawn, with all {total} of class {name}", **values)
    return tr("{count} drawn, with {kept} of the {total:,} of class {name}", **values)


def class_dots(analysis: Analysis, points: Array, scale: float = 1.0) -> list[Mark]:
    """Return the marks for `points`, which has a row for each of `drawn_rows`."""
    rows = drawn_rows(analysis)
    return labelled_dots(points, analysis.sample.labels[rows], analysis.sample.held_out[rows], scale)


def labelled_dots(points: Array, labels: Array, held_out: Mask, scale: float) -> list[Mark]:
    scale *= 1.0 if len(points) <= 150 else 0.85 if len(points) <= 600 else 0.7
    marks: list[Mark] = []
    for is_held_out, markers, ids in ((True, _HELD_OUT, ("held-out",) * 2), (False, _MARKERS, _IDS)):
        for label, marker, id in zip((-1, 1), markers, ids, strict=True):
            own = points[(labels == label) & (held_out == is_held_out)]
            marks.append(Dots(own, marker._replace(radius=marker.radius * scale), id, Role.CONTEXT))
    return marks


def input_plane(analysis: Analysis, chart: Chart, cell: Rect | None = None, title: str | None = None) -> Plot:
    """Return a plot of the two inputs with the points on it.

    Generated inputs share a unit, so circles are round if there is room.
    """
    box, sample, is_table = input_box(analysis), analysis.sample, analysis.scene.imported
    across, up = map(own_name, sample.data.x_names) if is_table else ("$x_1$", "$x_2$")
    cell = cell or chart.cells(1)[0]
    flatness = cell.width / max(cell.height, 1) / _WIDEST
    spare = 0.0 if is_table else max(flatness - 1, 0.0) / 2  # so that a ring is never stretched out of recognition
    kind = "table" if is_table or flatness > 1 else "plane"
    origins = sample.data.x_origins or (None, None)
    axes = Axis(across, box[:2], pad=0.06 + spare, origin=origins[0]), Axis(up, box[2:], origin=origins[1])
    plot = chart.plot(*axes, cell, title, kind)
    fit_titles(plot)
    scale = min(max(min(plot.rect.width, plot.rect.height) / 300, 0.7), 1.0)
    plot.still += class_dots(analysis, sample.x[drawn_rows(analysis)], scale)
    return plot


def grid_of(plot: Plot) -> tuple[int, int]:
    """Return how many columns and rows a grid over the plot should have."""
    cell = max(_CELL, (plot.rect.width * plot.rect.height / _MOST_CELLS) ** 0.5)
    return int(plot.rect.width / cell) + 2, int(plot.rect.height / cell) + 2


def shading(decision: Decision) -> list[Mark]:
    """Return the bands of confidence. They are faint enough to lie over the points, which can then stay as pixels."""
    return [Area(band, wash, "shading", Role.CONTEXT) for band, wash in zip(decision.bands, _WASHES, strict=True)]
