"""The panels. Each is a function that fills a Chart from an Analysis, and one line in this registry."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.view.panels import (
    band,
    basis,
    bias_variance,
    bowl,
    constraints,
    dimension,
    error,
    fit,
    matrices,
    noise_curves,
    path,
    plane,
    strip,
    weights,
)
from regviz.view.plot.camera import Motion, Viewports
from regviz.view.plot.chart import Chart, Pointing

_NOWHERE = Pointing()


@dataclass(frozen=True)
class Panel:
    title: str
    draw: Callable[[Analysis, Chart], None]
    is_wide: bool = False  # it takes a whole row
    height: float = 1.0  # of its row, relative to the others
    width: float = 1.0  # relative to the others in its row
    aspect: float = 1.6  # the width to height at which it reads best


PANELS = {
    "fit": Panel(later("Fit"), fit.draw),
    "weights": Panel(later("Weights"), weights.draw, width=0.68),
    "l2": Panel(later("L2 constraint"), partial(plane.draw, "l2"), height=1.45, aspect=1.0),
    "l1": Panel(later("L1 constraint"), partial(plane.draw, "l1"), height=1.45, aspect=1.0),
    "elastic": Panel(later("Elastic net"), partial(plane.draw, "elastic"), height=1.45, aspect=1.0),
    "bowl": Panel(later("The bowl"), bowl.draw, height=1.3, aspect=1.0),
    "path": Panel(later("Weight paths"), path.draw),
    "error": Panel(later("Errors"), error.draw),
    "d-eff": Panel(later("Effective dimension"), dimension.draw),
    "strip": Panel(later("Four fits"), strip.draw, is_wide=True),
    "constraints": Panel(later("Hard and soft constraints"), constraints.draw, is_wide=True),
    "band": Panel(later("What a budget allows"), band.draw),
    "basis": Panel(later("Two bases"), basis.draw, is_wide=True, height=2.0),
    "matrices": Panel(later("The normal equations"), matrices.draw, is_wide=True),
    "noise-curves": Panel(later("Noise and the best λ"), noise_curves.draw, is_wide=True),
    "bias-variance": Panel(later("Bias and variance"), bias_variance.draw, is_wide=True),
}


def check_panels(names: tuple[str, ...]) -> None:
    for name in names:
        if name not in PANELS:
            raise InputError(
                tr("There is no panel {name!r}. Choose from {choices}.", name=name, choices=", ".join(PANELS))
            )


@np.errstate(all="ignore")  # a mark far out of view may overflow; the painter leaves out what is not finite
def build_chart(
    name: str,
    analysis: Analysis,
    size: tuple[float, float],
    viewports: Viewports,
    pointing: Pointing = _NOWHERE,
    motion: Motion = "jump",
) -> Chart:
    """A view that does not apply gives a chart that says why."""
    chart = Chart(*size, tr(PANELS[name].title), viewports)
    chart.motion = motion
    if pointing.weight is not None and pointing.weight < analysis.scene.size:
        chart.lit = pointing.weight
    if pointing.hypothesis is not None and len(pointing.hypothesis) == analysis.scene.size:
        chart.pointed = np.array(pointing.hypothesis)
    try:
        PANELS[name].draw(analysis, chart)
    except Unavailable as reason:
        chart = Chart(*size, chart.title, viewports)
        chart.refusal = str(reason)
    return chart
