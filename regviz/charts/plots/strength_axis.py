"""Plots against the strength of the regularizer share these axes, and a cursor that drags it."""

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Plot
from regviz.charts.marks import Arrows, Drag, Handle, Line, Role, xy
from regviz.charts.plots.pointers import ON_THE_EDGE
from regviz.charts.style.theme import CURSOR
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, whole_decades
from regviz.model.scene import Scene
from regviz.model.studies.paths import useful_lambdas
from regviz.model.studies.subsets import SubsetPath, largest_budget

_ARROW = 12.0  # pixels: the length of a waiting cursor's arrow, and its height above the axis


def lambda_axis(analysis: Analysis, *quoted: float) -> Axis:
    """Return the axis of λ, which also holds the values that the panel quotes."""
    ends = [*useful_lambdas(analysis), *(lam for lam in quoted if 0 < lam < 1e300)]
    low, high = whole_decades((min(ends), max(ends)))
    lam = max(analysis.attempt.lam or low, analysis.lambda_span[0])  # λ = 0 parks at the edge
    return Axis("$λ$", (low, high), log=True, pad=0.0, steady=False, subject=(min(lam, high), high))


def size_axis(subsets: SubsetPath) -> Axis:
    names = tuple(str(size) for size in range(len(subsets.sizes)))
    return Axis(tr("weights allowed, $k$"), (-0.3, len(names) - 0.7), pad=0.0, names=names, steady=False)


def sizes_note(analysis: Analysis, subsets: SubsetPath) -> str:
    """Say why the axis stops short, if it does."""
    if subsets.sizes[-1] >= analysis.prepared.least_squares.penalized_rank:
        return ""
    return tr("Sizes above {count:g} cannot be searched.", count=subsets.sizes[-1])


def no_solution_note() -> str:
    return tr("$λ$ = 0 · separable, so there is no solution · any $λ$ > 0 brings one back")


def rounded(value: float) -> float:
    """Return the value to three digits, as a slider would give it."""
    return float(f"{max(value, 0.0):.3g}")


def drag_lambda(analysis: Analysis, pointer: Array, *_: object) -> Scene:
    return changed(analysis, lam=rounded(pointer[0]))


def drag_size(analysis: Analysis, pointer: Array, *_: object) -> Scene:
    return changed(analysis, C=min(max(round(pointer[0]), 0), largest_budget(analysis.gamma)))


def add_cursor(plot: Plot, position: float, drag: Drag = drag_lambda, tip: str = "") -> bool:
    """Draw the cursor, and say whether its position is in view.

    At one that is not, such as λ = 0, it waits at the edge, where it is dotted and has an arrow that points beyond.
    """
    rect, (_, _, bottom, top) = plot.rect, plot.seen
    across = plot.page_point(position, bottom)[0]
    is_in_view = rect.left - ON_THE_EDGE <= across <= rect.right + ON_THE_EDGE
    left, right = plot.from_page(rect.left + 1, 0)[0], plot.from_page(rect.right - 1, 0)[0]
    plot.cursor, plot.cursor_value = float(min(max(position, left), right)), position
    points = xy(plot.cursor, [bottom, top])
    if not is_in_view:
        edge, inward = (rect.left + 2, _ARROW) if across < rect.left else (rect.right - 2, -_ARROW)
        ends = [plot.from_page(x, rect.bottom - _ARROW) for x in (edge + inward, edge)]
        plot.marks.append(Arrows(np.array(ends), CURSOR, "cursor", Role.CURSOR))
    plot.marks.append(Line(points, CURSOR if is_in_view else CURSOR._replace(dash="dotted"), "cursor", Role.CURSOR))
    plot.handles.append(
        Handle(points, drag, tip or tr("Drag to change the strength."), is_line=True, takes_clicks=True)
    )
    return is_in_view
