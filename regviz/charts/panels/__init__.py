"""Each panel is a function that fills a Chart from an Analysis, and one line in this registry."""

import numpy as np

from regviz.charts.camera import Motion, Viewports
from regviz.charts.chart import ON_SCREEN, Chart, Layout, Pointing
from regviz.charts.company import Company, Overlay
from regviz.charts.panel import Panel
from regviz.charts.panels import (
    band,
    basis,
    benefit,
    bias_variance,
    bowl,
    capacity,
    constraints,
    descent,
    dimension,
    draws,
    error,
    fit,
    loss,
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
from regviz.charts.variants import own_analysis, own_phrases, titled
from regviz.errors import InputError, Pending, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.penalties import REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.typed import own_settings, panel_kind

_NOWHERE = Pointing()


class _Registry(dict[str, Panel]):
    """The panels by their IDs. An entry with settings of its own, such as `lp:p=4`, finds the panel with its ID."""

    def __missing__(self, entry: str) -> Panel:
        if panel_kind(entry) not in self:
            raise KeyError(entry)
        return self[panel_kind(entry)]


PANELS = _Registry(
    {
        "fit": fit.PANEL,
        "weights": weights.PANEL,
        "benefit": benefit.PANEL,
        **{name: plane.panel_for(name) for name in REGIONS},
        "bowl": bowl.PANEL,
        "shrinkage": shrinkage.PANEL,
        "path": path.PANEL,
        "error": error.PANEL,
        "loss": loss.PANEL,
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
        "descent-errors": descent.ERRORS_PANEL,
        "posterior": posterior.PANEL,
        "draws": draws.PANEL,
    }
)


def company_of(scene: Scene) -> Company:
    """Return what the scene's panels mean for each other. One that is refused adds no overlays."""
    panels = [PANELS[name] for name in scene.panels if not own_settings(name)]
    overlays = frozenset(overlay for panel in panels for overlay in panel.overlays if not panel.refusal(scene))
    all_show_the_iterate = all(Overlay.ITERATE in (*panel.overlays, *panel.hosts) for panel in panels)
    return Company(
        overlays,
        regions=tuple(map(scene.penalty_named, scene.regions)),
        solves_every_lambda=any(panel.solves_every_lambda for panel in panels),
        validates=any("folds" in PANELS[name].reads for name in scene.panels),
        stops_early=Overlay.ITERATE in overlays and all_show_the_iterate and scene.early_stop,
    )


def check_panels(names: tuple[str, ...]) -> None:
    for name in map(panel_kind, names):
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
    """Return the panel's chart. If the panel cannot show this scene, the chart only says why."""
    panel, company = PANELS[name], company_of(analysis.scene)

    def refused(reason: str, is_pending: bool = False) -> Chart:
        blank = Chart(*size, tr(panel.title), typesetter, viewports)
        blank.refusal, blank.is_pending = reason, is_pending
        return blank

    try:
        analysis = own_analysis(name, analysis)
    except Unavailable as unsuited:
        return refused(str(unsuited))
    scene = analysis.scene
    if reason := panel.refusal(scene):
        return refused(reason)
    chart = Chart(*size, tr(panel.title), typesetter, viewports, layout)
    if own := own_settings(name):
        company = company_of(scene)._replace(validates=company.validates, has_own_penalty="penalty" in own)
    chart.motion, chart.company = motion, company
    if pointing.weight is not None and pointing.weight < scene.size:
        chart.lit = pointing.weight
    if pointing.hypothesis is not None and len(pointing.hypothesis) == scene.size:
        chart.pointed = np.array(pointing.hypothesis)
    try:
        panel.draw(analysis, chart)
    except Unavailable as missing:
        return refused(str(missing), isinstance(missing, Pending))
    if own:
        _set_apart(chart, name, analysis)
    return chart


def _set_apart(chart: Chart, entry: str, own: Analysis) -> None:
    """Finish the chart of a panel with settings of its own. It has no handles, which would change the scene's."""
    chart.own_settings = own_phrases(entry, own, chart.layout.in_ln_lambda)
    if not chart.layout.is_figure:  # a figure has titles of its own making
        penalty = [tr(own.penalty.title)] * chart.company.has_own_penalty
        chart.title = titled(chart.title, [*penalty, *chart.own_settings])
        chart.title_lines = [chart.title]
    for plot in chart.plots:
        plot.handles, plot.add, plot.weight_at, plot.hypothesis_at = [], None, None, None
