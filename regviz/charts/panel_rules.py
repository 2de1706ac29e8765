"""These rules say what a caller's settings imply for the panels, and which of them the panels would ignore."""

from collections.abc import Mapping
from typing import Any

from regviz.charts.figures.titles import check_title
from regviz.charts.on_show import is_read
from regviz.charts.panels import PANELS, check_panels
from regviz.charts.plots.highlights import named_paths, path_ids
from regviz.charts.workspaces import with_region
from regviz.files.relevance import GENERATING, Causes
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import plane_pair
from regviz.model.penalties import REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.settings import STRENGTHS, DescentSettings, PictureSettings
from regviz.model.scene.typed import own_settings

_MOST_LISTED = 40
_NOISE_EXPERIMENT = {
    *GENERATING,
    "noise",
    "seed",
    "basis",
    "degree",
    "terms",
    "intercept",
    "penalty",
    "factors",
    *STRENGTHS,
}


class DeclaredRules:
    """These are the `PanelRules` that follow from what the panels declare."""

    def implied(self, scene: Scene, given: Mapping[str, Any]) -> dict[str, Any]:
        check_panels(scene.panels)
        _check_titles(scene, given)
        implied: dict[str, Any] = {}
        if "penalty" in given and "panels" not in given:
            implied["panels"] = with_region(scene.panels, scene.penalty)
        if set(scene.panels) <= set(_readers("noise_curves")) and given.keys() & _NOISE_EXPERIMENT:
            implied["noise_curves"] = given.get("noise_curves", "own")  # the lecture's curves follow no setting
        return implied

    def is_read(self, setting: str, scene: Scene) -> bool:
        return is_read(setting, scene)

    def idle_settings(self, scene: Scene) -> Causes:
        yield from _unread_settings(scene)
        yield from _inapplicable_settings(scene)
        yield from _unknown_highlights(scene)


PANEL_RULES = DeclaredRules()


def _check_titles(scene: Scene, given: Mapping[str, Any]) -> None:
    """Check the mathematics in the kinds of title that the caller gave."""
    titles: dict[str, list[str | None]] = {
        "title": [scene.title],
        "titles": [words for _, words in scene.titles],
        "panels": [own_settings(entry).get("title") for entry in scene.panels],
    }
    for setting in titles.keys() & given.keys():
        for title in filter(None, titles[setting]):
            check_title(title)


def _readers(setting: str) -> list[str]:
    return [name for name, panel in PANELS.items() if setting in panel.reads]


def drawn_by() -> dict[str, list[str]]:
    """Return, for each setting of the picture that some panel reads, the names of those panels."""
    return {setting: names for setting in sorted(PictureSettings.model_fields) if (names := _readers(setting))}


def _needs_one_of(panels: list[str]) -> str:
    return tr("it needs one of these panels: {names}", names=", ".join(panels))


def _unread_settings(scene: Scene) -> Causes:
    for setting, panels in drawn_by().items():
        is_the_budget = setting == "subset_size" and scene.regularizer.counts_weights and scene.subset_size == scene.C
        places_the_probe = setting in ("space", "across", "plane") and scene.probe is not None
        if not (is_read(setting, scene) or is_the_budget or places_the_probe):
            yield setting, _needs_one_of(panels)


def _unknown_highlights(scene: Scene) -> Causes:
    """A name may belong to a panel with settings of its own, such as a higher degree."""
    if not scene.highlight:
        return
    entries = [entry for entry in scene.panels if "highlight" in PANELS[entry].reads]
    shown = [Analysis(scene.of_panel(entry)) for entry in entries]
    for name in scene.highlight:
        if shown and not any(named_paths(analysis, name) for analysis in shown):
            names = ", ".join(path_ids(shown[0])[:_MOST_LISTED])
            yield "highlight", tr("no path is called {name!r}. Choose from {names}", name=name, names=names)


def _inapplicable_settings(scene: Scene) -> Causes:
    if scene.regularizer.counts_weights:
        yield "strip_lambdas", tr("the best subset is compared by its size")
        yield "path_axis", tr("the best subset is compared by its size")
    pinned = {name for name, _ in scene.ghost.settings} if scene.ghost else set()
    if pinned and pinned <= DescentSettings.model_fields.keys() and not is_read("step", scene):
        yield "ghost", _needs_one_of(_readers("step"))
    yield "plane_chosen", tr("it is for the window")
    if scene.imported:
        for setting in ("show_target", "show_gap", "show_cloud"):
            yield setting, tr("imported data have no known target")
    if scene.generates_classes:
        yield "show_cloud", tr("classes have no target function")
    if not scene.error_measure.is_quadratic:
        yield "show_basins", tr("it is for the squared error")
    if scene.inputs > 1:
        yield "show_gap", tr("it needs a single input")
        yield "show_terms", tr("it needs a single input")
        yield "zeros_up_to", tr("it needs a single input")
    if scene.probe is None:
        yield "probe_on", tr("there is no probe")
    draw_the_probe = {scene.probe_on, *(name for name in _readers("probe") if name not in REGIONS)}
    if scene.probe is not None and draw_the_probe.isdisjoint(scene.panels):
        yield "probe", _needs_one_of([scene.probe_on])
    if plane_pair(scene) is not None:
        for setting in ("space", "across"):
            yield setting, tr("two penalized weights are drawn as they are, in their own plane")
    elif any(len(PANELS[name].spaces) == 1 for name in scene.panels):
        pass  # such a panel always slices or always folds, whatever `space` says
    elif scene.space == "slice":
        for setting in ("across", "show_trail"):
            yield setting, tr("it is for the fold, not for a slice")
    else:
        for setting in ("plane", "show_basins"):
            yield setting, tr("it is for a slice, not for the fold")
    if {view.panel for view in scene.views} - set(scene.panels):
        yield "views", tr("one is of a panel that is not drawn")
