"""The panels. Each is a function that fills a Chart from an Analysis, and one line in this registry."""

import numpy as np

from regviz.charts.camera import Motion, Viewports
from regviz.charts.chart import ON_SCREEN, Chart, Layout, Pointing
from regviz.charts.panels import (
    band,
    basis,
    bias_variance,
    bowl,
    capacity,
    constraints,
    descent,
    dimension,
    error,
    fit,
    matrices,
    noise_curves,
    path,
    plane,
    posterior,
    shrinkage,
    strip,
    weights,
)
from regviz.charts.typesetting import Typesetter
from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.penalties import REGIONS
from regviz.model.scene.settings import PictureSettings

_NOWHERE = Pointing()


PANELS = {
    "fit": fit.PANEL,
    "weights": weights.PANEL,
    **{name: plane.panel_for(name) for name in REGIONS},
    "bowl": bowl.PANEL,
    "shrinkage": shrinkage.PANEL,
    "path": path.PANEL,
    "error": error.PANEL,
    "d-eff": dimension.PANEL,
    "strip": strip.PANEL,
    "constraints": constraints.PANEL,
    "band": band.PANEL,
    "basis": basis.PANEL,
    "matrices": matrices.PANEL,
    "noise-curves": noise_curves.PANEL,
    "bias-variance": bias_variance.PANEL,
    "capacity": capacity.PANEL,
    "descent": descent.PANEL,
    "posterior": posterior.PANEL,
}


def drawn_by() -> dict[str, tuple[str, ...]]:
    """For each setting of the picture that some panel reads, those panels."""
    settings = {setting for panel in PANELS.values() for setting in panel.reads} & PictureSettings.model_fields.keys()
    return {setting: tuple(name for name in PANELS if setting in PANELS[name].reads) for setting in sorted(settings)}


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
    typesetter: Typesetter,
    size: tuple[float, float],
    viewports: Viewports,
    pointing: Pointing = _NOWHERE,
    motion: Motion = "jump",
    layout: Layout = ON_SCREEN,
) -> Chart:
    """A view that does not apply gives a chart that says why."""
    chart = Chart(*size, tr(PANELS[name].title), typesetter, viewports, layout)
    chart.motion = motion
    if pointing.weight is not None and pointing.weight < analysis.scene.size:
        chart.lit = pointing.weight
    if pointing.hypothesis is not None and len(pointing.hypothesis) == analysis.scene.size:
        chart.pointed = np.array(pointing.hypothesis)
    try:
        PANELS[name].draw(analysis, chart)
    except Unavailable as reason:
        chart = Chart(*size, chart.title, typesetter, viewports)
        chart.refusal = str(reason)
    return chart
