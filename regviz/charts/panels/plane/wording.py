"""These functions say what state a constraint is in, and how to read its picture."""

from regviz.charts.chart import Chart
from regviz.charts.names import nonzero_count, parameter_values, weight_name, weight_phrase
from regviz.charts.style.markup import number
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.ellipses import Quadratic
from regviz.model.geometry.space import WeightSpace


def describe(analysis: Analysis, chart: Chart, penalty: Penalty, space: WeightSpace, more: str) -> None:
    """Set the status and the explanation, before the key. Every penalty reserves the same room, so that plots align.

    `more` is as long as anything that the caller will add to the status.
    """
    fit, selected, landscape = space.fit, analysis.attempt.lam, space.landscape
    converted = " = 0.123·$s_y$" if analysis.scene.imported else ""
    longest = tr("on a vertex: {zeros}", zeros="$w_{10}$ = 0")
    if landscape.is_half:
        longest = f"{tr('on the top corner')} · {tr('{count} of {size} non-zero', count=10, size=11)}"
    chart.expect_status(f"$p$ = 1.25 · $λ$ = 0.00123{converted} · $C$ = 0.0123 · {longest}{more}")
    strength = number(fit.lam)
    if fit.lam != selected:  # imported data: the same λ once y is standardised
        strength += f" = {number(selected)}{_in_units_of_y(penalty.y_power - analysis.penalty.y_power)}"
    parts = [f"$λ$ = {strength}" if fit.has_lambda else tr("no $λ$ gives this"), f"$C$ = {number(fit.C)}"]
    chart.status = " · ".join([*parameter_values(penalty), *parts, _state(analysis, space)])
    if landscape.is_half:
        _explain_the_fold(chart, penalty, weight_words(analysis, landscape.axes[0]))
    elif not landscape.is_whole:
        chart.explain(tr("A slice of {size} weights: the others are held at their optimum.", size=space.problem.size))


def weight_words(analysis: Analysis, index: int) -> str:
    """Return a weight's name for a sentence. One that is named after its input is called that input's weight."""
    return weight_phrase(weight_name(analysis, index))


def _explain_the_fold(chart: Chart, penalty: Penalty, weight: str) -> None:
    """Say what the top of the region means. Either sentence takes the same lines, so that the plots align."""
    with_corner = tr("The dot is on the top corner exactly when {weight} = 0.", weight=weight)
    without = tr("No corner on top, so nothing makes {weight} = 0.", weight=weight)
    chart.explain(without if penalty.is_sparse else with_corner)
    other_lines = len(chart.explanation)
    chart.explain(with_corner if penalty.is_sparse else without)
    chart.explanation += [""] * (other_lines - len(chart.explanation))


def _in_units_of_y(power: float) -> str:
    exponent = "" if abs(power) == 1 else f"^{{{number(abs(power))}}}"
    return f"{'·' if power > 0 else '/'}$s_y{exponent}$"


def minimum_name(space: WeightSpace) -> str:
    """Return the name of the lowest point, or nothing where the lowest points form a valley."""
    if isinstance(space.landscape, Quadratic) and space.landscape.is_singular:
        return ""
    return "$𝐰_{LIN}$" if space.landscape.is_whole else tr("slice minimum")


def place(space: WeightSpace, point: Array) -> str:
    """Say where a point that is out of view lies. In a fold it has nearly always left by the top."""
    across, up = point.tolist()
    return (
        f"$b$ = {number(up)}" if space.landscape.is_half and up > abs(across) else f"({number(across)}, {number(up)})"
    )


def _state(analysis: Analysis, space: WeightSpace) -> str:
    if space.fit.lam == 0:
        return tr("inactive")
    if not space.is_active:
        return tr("both weights are free")
    if not space.fit.unique:
        return tr("not unique")
    zeros = " = ".join(weight_name(analysis, q) for q in space.zeros) + " = 0"
    if space.region.budget == 0:
        return tr("all penalized weights = 0") if space.landscape.is_half else zeros
    shape = space.region.penalty
    if not (shape.is_sparse and space.landscape.is_half):
        place = shape.place(space.optimum[space.region.gamma > 0], space.region.gamma[space.region.gamma > 0])
        if place == "vertex" and space.zeros:
            return tr("on a vertex: {zeros}", zeros=zeros)
        if place == "vertex" and space.region.is_bounded:
            return tr("on a vertex")
        if not shape.has_flat_sides:
            return tr("on the boundary")
        return tr("on an edge") if shape.is_sparse else tr("on a side")  # Chinese names the diamond or the square
    if space.optimum[1] == 0:
        return tr("on a vertex: {zeros}", zeros=tr("the others = 0"))
    count, size = nonzero_count(analysis, space.fit.w)  # a fold's edge hides the other weights' zeros
    counted = tr("{count} of {size} non-zero", count=count, size=size)
    return f"{tr('on the top corner')} · {counted}" if space.zeros else counted
