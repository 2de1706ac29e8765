"""These panels show gradient descent: its walk over the contours, its errors, and what it does to each weight."""

from regviz.charts import needs
from regviz.charts.chart import Chart, Column, Rect
from regviz.charts.company import Overlay
from regviz.charts.names import weight_name
from regviz.charts.panel import Panel
from regviz.charts.panels.descent import history, walk
from regviz.charts.style.markup import number
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.studies.descent import Descent, descent_for


def draw(analysis: Analysis, chart: Chart) -> None:
    descent = descent_for(analysis)
    chart.explain(_rule(descent))
    chart.names_penalty = descent.lam > 0
    chart.expect_status(f"{tr('step {step:,}', step=100)} · $η$ = 0.123 · {_too_fast(0.123)}")
    chart.status = _status(analysis, descent)
    columns: list[Column] = []
    if analysis.scene.size > 1 and Overlay.ERRORS_APART in chart.company.overlays:
        chart.key(*walk.keys(descent))
        walk.draw(analysis, chart, chart.cells(1)[0], descent)
    else:
        columns = _draw_with_graphs(analysis, chart, descent)

    def numbers() -> list[Column]:
        orders = analysis.scene.orders if analysis.scene.inputs == 1 else range(analysis.scene.size)
        weights = zip((f"w{order}" for order in orders), descent.iterates.T.tolist(), strict=True)
        return [("step", descent.steps.tolist()), *weights, *columns]

    chart.numbers = numbers


def _draw_with_graphs(analysis: Analysis, chart: Chart, descent: Descent) -> list[Column]:
    chart.key(*walk.keys(descent), *history.keys(analysis, descent))
    if analysis.scene.size > 1:
        plane, errors, third = _cells(chart)
        walk.draw(analysis, chart, plane, descent)
    else:
        errors, third = chart.tiles(2)
    columns = history.draw_errors(analysis, chart, errors, descent)
    if descent.stops_early and analysis.loss.is_quadratic:  # no other loss has directions that stay the same
        return columns + history.draw_kept(chart, third, descent)
    history.draw_weights(analysis, chart, third, descent)
    return columns


def draw_errors_alone(analysis: Analysis, chart: Chart) -> None:
    descent = descent_for(analysis)
    chart.names_penalty = descent.lam > 0
    chart.status = " · ".join([tr("step {step:,}", step=descent.step), *history.current_errors(analysis, descent)])
    columns = history.draw_errors(analysis, chart, None, descent)
    chart.numbers = lambda: [("step", descent.steps.tolist()), *columns]


def _rule(descent: Descent) -> str:
    """Return how a step is taken. It takes one line whatever λ is, so that no plot moves in a drag."""
    if descent.stops_early and descent.e_out is None:
        return tr("No penalty: descend $E_{in}$. Hold out rows to see when to stop.")
    if descent.stops_early and descent.best_stop is None and not descent.run.diverges:
        return tr("No penalty: descend $E_{in}$. Here it does not pay to stop early.")
    if descent.stops_early:
        return tr("No penalty: descend $E_{in}$, and stop before it overfits.")
    if not descent.penalty.is_quadratic:
        return tr("Each step: move by $−η∇E_{in}$, then let the penalty shrink each weight toward 0.")
    if descent.lam == 0:
        return tr("Each step: {rule}", rule="$𝐰 ← 𝐰 − η∇E_{in}$")
    gamma = "" if (descent.rule.problem.gamma == 1).all() else "γ"
    return tr("Each step: {rule}", rule=f"$𝐰 ← (1 − 2ηλ{gamma}/N)𝐰 − η∇E_{{in}}$")


def _cells(chart: Chart) -> list[Rect]:
    """Return a large cell for the plane, and two for the graphs beside it or, in a tall panel, under it."""
    if chart.width > 2.4 * chart.height:
        return chart.cells(3)
    if chart.width > 1.35 * chart.height:
        return [chart.cells([1.5, 1])[0], *chart.cells([1.5, 1], 2)[1::2]]
    return [chart.cells(1, [2, 1])[0], *chart.cells(2, [2, 1])[2:]]


def _too_fast(limit: float) -> str:
    return tr("diverges: above $η$ = {limit}, every step overshoots more", limit=number(limit))


def _status(analysis: Analysis, descent: Descent) -> str:
    parts = [tr("step {step:,}", step=descent.step), f"$η$ = {number(descent.rule.rate)}"]
    if descent.run.diverges:
        parts.append(_too_fast(descent.rate_limit))
    elif descent.rule.rate >= descent.rate_limit:
        parts.append(tr("above $η$ = {limit} it may never settle", limit=number(descent.rate_limit)))
    elif descent.step < analysis.scene.step:
        parts.append(tr("this penalty is run no further"))
    elif descent.matching_ridge is not None:
        parts.append(tr("roughly ridge at $λ$ = {lam}", lam=number(descent.matching_lambda)))
    elif descent.stops_early:
        parts.append(tr("it resembles ridge only from 0: right-click the start"))
    elif descent.is_trapped:
        parts.append(tr("it ends in a local minimum, and not at $𝐰_{REG}$"))
    else:
        parts.append(f"$λ$ = {number(descent.lam)}")
        if (factor := descent.decay_factor) is not None:
            parts.append(tr("decay multiplies every weight by {factor}", factor=_near_one(factor)))
        if descent.penalty.is_sparse and descent.step and (zeros := descent.zeros):
            names = " = ".join(weight_name(analysis, q) for q in zeros)
            parts.append(
                tr("{names} = 0 exactly", names=names)
                if len(zeros) < 3
                else tr("{count} weights are exactly 0", count=len(zeros))
            )
    return " · ".join(parts)


def _near_one(factor: float) -> str:
    """Return the factor with enough digits to tell it from 1."""
    return number(factor) if factor < 0.99 else f"1 − {number(1 - factor, 2)}"


_READS = ("early_stop", "step", "rate", "start", "show_target", "space", "across", "plane")

PANEL = Panel(
    later("Gradient descent"),
    draw,
    _READS,
    spaces=("fold",),
    width=1.5,
    height=1.6,
    aspect=1.2,
    needs=(needs.path_in_lambda,),
    overlays=(Overlay.ITERATE,),
    hosts=(Overlay.ERRORS_APART,),
)

ERRORS_PANEL = Panel(
    later("Errors along the descent"),
    draw_errors_alone,
    _READS,
    spaces=("fold",),
    needs=(needs.path_in_lambda,),
    overlays=(Overlay.ITERATE, Overlay.ERRORS_APART),
)
