"""Plots against the strength of the regularizer, with a cursor that drags it."""

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.edits import changed
from regviz.model.scene import Scene
from regviz.view.plot.axes import Axis
from regviz.view.plot.chart import Plot
from regviz.view.plot.marks import Drag, Handle, Line, xy
from regviz.view.theme import CURSOR


def lambda_axis(analysis: Analysis) -> Axis:
    return Axis("$λ$", analysis.lambda_span, log=True, pad=0.0, steady=False)


def rounded(value: float) -> float:
    """Three digits, as a slider would give."""
    return float(f"{max(value, 0.0):.3g}")


def drag_lambda(analysis: Analysis, pointer: Array, *_: object) -> Scene:
    return changed(analysis, lam=rounded(pointer[0]))


def add_cursor(plot: Plot, position: float, drag: Drag = drag_lambda) -> float:
    """A position off the axis, such as λ = 0, parks the cursor at the edge. Returns where it stands."""
    rect, (_, _, bottom, top) = plot.rect, plot.seen
    left, right = plot.from_page(rect.left + 1, 0)[0], plot.from_page(rect.right - 1, 0)[0]
    x = float(min(max(position, left), right))
    points = xy(x, [bottom, top])
    plot.marks.append(Line(points, CURSOR if x == position else CURSOR._replace(dash="dotted")))
    plot.handles.append(Handle(points, drag, tr("Drag to change the strength."), is_line=True, takes_clicks=True))
    return x
