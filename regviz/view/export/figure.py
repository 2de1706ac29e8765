"""A scene's panels laid out on one sheet."""

import math
from contextlib import suppress

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.bases import BASES
from regviz.model.jobs import Worker
from regviz.model.penalties.factors import FACTORS
from regviz.model.samples.targets import RANDOM, TWINS
from regviz.model.scene import Scene
from regviz.model.scene.settings import View
from regviz.view.export.options import FigureOptions
from regviz.view.panels import PANELS, build_chart, check_panels
from regviz.view.plot.camera import Cameras
from regviz.view.plot.chart import LINE, PAD, Chart, Rect
from regviz.view.plot.names import hypothesis_form, parameter_values, target_form
from regviz.view.plot.painter import paint_backdrop, paint_marks, paint_status
from regviz.view.plot.renderer import Renderer
from regviz.view.plot.text import wrap
from regviz.view.style.markup import number, plain
from regviz.view.style.theme import POINTS_PER_EM, SMALL
from regviz.view.workspaces import arrange

_COMFORTABLE = 520, 340  # a panel's logical size
_TIGHT, _LEAST = (270, 210), (200, 150)
_LEAST_POINTS = 7


def caption(analysis: Analysis) -> str:
    scene = analysis.scene
    only_other_regions = len(scene.regions) == len(scene.panels) and scene.penalty not in scene.regions
    penalty = scene.penalty_named(scene.panels[0]) if only_other_regions else analysis.penalty
    parts = [tr(penalty.title), *parameter_values(penalty)]
    with suppress(Unavailable):
        fit = analysis.fit_for(penalty)
        parts += [f"$λ$ = {number(fit.lam)}"] * fit.has_lambda + [f"$C$ = {number(fit.C)}"]
    if scene.factors != "uniform":
        typed = ", ".join(number(factor) for factor in analysis.gamma)
        parts.append("$γ$: " + (tr(FACTORS[scene.factors].title) if isinstance(scene.factors, str) else typed))
    if scene.inputs == 1:
        parts += [tr(BASES[scene.basis].title), hypothesis_form(scene)]
    elif scene.degree != 1:
        parts.append(tr("products up to degree {degree}", degree=scene.degree))
    if scene.raw_basis.has_intercept:
        parts.append(tr("$w_0$ free") if analysis.has_free_intercept else tr("$w_0$ penalized"))
    parts += [f"$N$ = {len(analysis.sample.train):,}", f"$σ^2$ = {number(scene.noise)}"]
    if scene.target is not None:
        parts.append("$f$: " + target_form(scene, scene.target))
    if scene.target == TWINS:
        parts += [f"$ρ$ = {number(scene.correlation)}", f"$u$ = {number(scene.units)}"]
        parts.append(tr("{count} standardised inputs", count=2) if scene.scale == "auto" else tr("raw inputs"))
    if scene.target == RANDOM:
        parts.append(f"$Q_f$ = {scene.target_degree}")
    if scene.data is None or scene.noise or scene.test_share:
        parts.append(tr("seed {seed}", seed=scene.seed))
    return " · ".join(part if len(part) > 40 else part.replace(" ", "\u00a0") for part in parts)


def _automatic_scale(panels: tuple[str, ...], options: FigureOptions) -> float:
    """The largest at which every panel has about its room on a laptop's screen, but legible in print."""
    comfortable, tightest = [], []
    for name, place in arrange(panels, options.width, options.height, options.columns).items():
        width = _COMFORTABLE[0] * (1.5 if PANELS[name].is_wide else 1)
        height = _COMFORTABLE[1] * max(PANELS[name].height * 0.75, 1)
        by_area = math.sqrt(place.width * place.height / width / height)
        comfortable.append(min(by_area, place.width / 380, place.height / 280))
        tightest.append(min(place.width / _TIGHT[0], place.height / _TIGHT[1], 1.9 * by_area))
    in_print = _LEAST_POINTS / POINTS_PER_EM * options.dpi / 96 if options.dpi >= 300 else 0.0
    return max(min(comfortable), min(in_print, *tightest))


class Figure:
    def __init__(self, analysis: Analysis, options: FigureOptions, frozen: bool = False) -> None:
        scene = self.scene = analysis.scene
        check_panels(scene.panels)
        self.options = options
        self.scale = options.chosen_scale or _automatic_scale(scene.panels, options)
        self.width, self.height = options.width / self.scale, options.height / self.scale
        self._caption = wrap(caption(analysis), self.width - 2 * PAD, SMALL) if options.caption else []
        self._body = self.height - LINE * max(len(self._caption), 2 * frozen * options.caption)
        self._cameras = Cameras(scene.views)
        self.charts: dict[str, tuple[Rect, Chart]] = {}
        for name, place in arrange(scene.panels, self.width, self._body, options.columns).items():
            if place.width < _LEAST[0] or place.height < _LEAST[1]:
                raise InputError(tr("The type is too large for this figure. Lower the font size, or enlarge it."))
            chart = build_chart(name, analysis, place[2:], self._cameras.of(name), motion="hold" if frozen else "jump")
            self.charts[name] = place, chart

    @property
    def views(self) -> tuple[View, ...]:
        return self._cameras.saved(self.scene.panels)

    @property
    def description(self) -> str:
        """Its words as plain text, because an SVG draws them as outlines."""
        parts = []
        for _, chart in self.charts.values():
            axes = [plain(axis.label) for plot in chart.plots for axis in (plot.x, plot.y) if axis.label]
            parts.append(". ".join([plain(chart.title), chart.description, ", ".join(axes)]))
        return "\n".join(parts)

    def paint(self, renderer: Renderer) -> None:
        """In logical pixels: the caller applies `scale`."""
        for place, chart in self.charts.values():
            renderer.painter.translate(place.left, place.top)
            paint_backdrop(renderer, chart)
            paint_status(renderer, chart)
            paint_marks(renderer, chart)
            renderer.painter.translate(-place.left, -place.top)
        for index, line in enumerate(self._caption):
            renderer.text(line, PAD, self._body + index * (LINE - 2), "muted", SMALL)


def steady_views(start: Analysis, scenes: list[Scene], options: FigureOptions, worker: Worker) -> tuple[View, ...]:
    """One view for a whole sweep: the user's own, or else that of the noisiest frame, or of the middle one."""
    is_noise = scenes[0].noise != scenes[-1].noise
    by_hand = tuple(view for view in start.scene.views if view.by_hand)
    return Figure(Analysis(scenes[-1 if is_noise else len(scenes) // 2].replace(views=by_hand), worker), options).views
