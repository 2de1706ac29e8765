"""These two plots follow the noise slider: the best λ at every level, and the expected E_out at several."""

from functools import lru_cache

import numpy as np

from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Dots, Line, Role, on_cursor, xy
from regviz.charts.plots.expected_error import BEST, expected_error_axes
from regviz.charts.plots.strength_axis import add_cursor, rounded
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker, Pen
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene
from regviz.model.studies.bias_variance import BiasVariance, BiasVarianceExperiment

_LEVELS = 0.0, 0.5, 1.0  # the shares of the slider's greatest σ² that get a curve
_TRAIL = np.linspace(0, 1, 25) ** 2  # and those at which the best λ is found


@lru_cache(maxsize=2)
def _minima(moments: BiasVariance, most: float) -> Array:
    """Return rows of σ², the best λ and its expected E_out, from no noise to the most."""
    return np.array([(noise, *moments.with_noise(noise).best_lambda()) for noise in (most * _TRAIL).tolist()])


def _drag_noise(live: Analysis, pointer: Array, *_: object) -> Scene:
    return changed(live, noise=rounded(pointer[0]))


def draw(analysis: Analysis, chart: Chart) -> None:
    progress, noise = analysis.worker.progress(BiasVarianceExperiment.of(analysis)), analysis.scene.noise
    moments, chart.fraction = progress.result.with_noise(noise), progress.fraction
    minima, (best, least) = _minima(progress.result, max(analysis.noise_limit, noise)), moments.best_lambda()
    chart.status = tr(
        "At $σ^2$ = {noise} the best $λ$ is {lam}, on average over {count:,} data sets",
        noise=number(noise),
        lam=number(best, 2),
        count=moments.trials,
    )
    left, right = chart.tiles(2)

    across = Axis(tr("noise $σ^2$"), (0.0, minima[-1, 0]), pad=0.02)
    up = Axis(tr("best $λ$"), (0.0, minima[:, 1].max()))
    plot = chart.plot(across, up, left, tr("More noise needs more $λ$"))
    plot.still.append(Line(minima[:, :2], Pen("truth", 2.0), "minima", Role.RESULT))
    add_cursor(plot, noise, _drag_noise, tr("Drag to change the noise."))
    plot.marks.append(on_cursor(xy(noise, best), BEST))

    plot = chart.plot(*expected_error_axes(analysis, moments), right, tr("The dip moves to the right"))
    for share in _LEVELS:
        _draw_level(plot, moments.with_noise(share * analysis.noise_limit))
    plot.still.append(Line(minima[:, 1:], Pen("truth", 1.4, "dotted"), "minima", Role.CONTEXT))
    plot.marks.append(Line(xy(moments.lambdas, moments.e_out)[1:-1], theme.E_OUT, "e-out", Role.RESULT))
    plot.marks.append(Dots(xy(best, least), BEST, "best-lambda", Role.RESULT))
    add_cursor(plot, analysis.fit.lam)
    headings = "noise", "best lambda", "least e_out"
    chart.numbers = lambda: list(zip(headings, minima.T.tolist(), strict=True))


def _draw_level(plot: Plot, moments: BiasVariance) -> None:
    """Draw the faint curve of one noise level, named where it has levelled off."""
    points = xy(moments.lambdas, moments.e_out)[1:-1]
    plot.still.append(Line(points, Pen("ghost", 1.2), "levels", Role.CONTEXT))
    plot.still.append(Dots(xy(*moments.best_lambda()), Marker("ghost", 3.2, "diamond"), "levels", Role.CONTEXT))
    plot.obstacles.append(points)
    end = plot.seen[1], float(np.interp(plot.seen[1], *points.T))
    plot.label(
        f"$σ^2$ = {number(moments.noise)}", end, "muted", (-1, 1 if moments.noise else -1), SMALL + 1, id="levels"
    )
