"""Plots of the expected E_out against λ share these axes, and the mark on the best λ."""

from regviz.charts.axes import Axis
from regviz.charts.chart import Plot
from regviz.charts.marks import Dots, Role, xy
from regviz.charts.plots.pointers import mark_on_graph
from regviz.charts.plots.strength_axis import lambda_axis
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.studies.bias_variance import BiasVariance

BEST = Marker("truth", 5.0, "diamond")
_HEADROOM = 1.2  # above the flattest fit's error at the most noise


def expected_error_axes(analysis: Analysis, moments: BiasVariance) -> tuple[Axis, Axis]:
    """Return axes that hold the dip from one end of the noise slider to the other."""
    flattest = float(moments.e_out[-2]) + max(analysis.noise_limit - moments.noise, 0.0)
    return lambda_axis(analysis), Axis(tr("expected $E_{out}$"), (0, _HEADROOM * flattest), pad=0.03)


def mark_best_lambda(plot: Plot, moments: BiasVariance) -> None:
    lam, error = moments.best_lambda()
    place, _ = mark_on_graph(plot, Dots(xy(lam, error), BEST, "best-lambda", Role.RESULT))
    plot.label(tr("best $λ$ = {lam}", lam=number(lam, 2)), place, "truth", (0, 1), SMALL + 1, id="best-lambda")
