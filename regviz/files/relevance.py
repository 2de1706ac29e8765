"""Which settings can take effect. A caller's setting that cannot is refused, and never ignored."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.bases import BASES
from regviz.model.geometry.space import plane_pair
from regviz.model.penalties import PENALTIES
from regviz.model.samples.targets import RANDOM, TWINS, tidy_target
from regviz.model.scene import Scene
from regviz.model.scene.settings import DescentSettings

Purpose = Literal["window", "figure", "fit", "homework", "noise", "bias-variance"]
Causes = Iterator[tuple[str, str]]  # a setting, and why it would do nothing
DrawnBy = Mapping[str, tuple[str, ...]]  # for each setting of the picture, the panels that read it

OF_TWINS = ("correlation", "units")
GENERATING = ("n", "target", "target_degree", *OF_TWINS)


class NoEffect(InputError):
    """A setting that would be ignored. The command line spells its name as an option."""

    def __init__(self, setting: str, cause: str) -> None:
        super().__init__(setting, cause)
        self.setting, self.cause = setting, cause

    def __str__(self) -> str:
        return tr("{option} would have no effect: {cause}.", option=self.setting, cause=self.cause)


def refuse_first(causes: Causes, given: Mapping[str, Any]) -> None:
    for setting, cause in causes:
        if setting in given:
            raise NoEffect(setting, cause)


def refuse_settings_for_other_data(scene: Scene, given: Mapping[str, Any]) -> None:
    """Before the settings are applied, since a Scene's own complaints about these would miss the cause."""
    refuse_first(_data_causes(scene, given), given)


def refuse_idle_settings(
    before: Scene, scene: Scene, given: Mapping[str, Any], purpose: Purpose, validates: bool, drawn_by: DrawnBy
) -> None:
    """`scene` is `before` with the settings `given`. `validates` says whether validation will pick its strength."""
    refuse_first(_model_causes(scene), given)
    if purpose == "window":  # it keeps the rest for the panels and penalties that the user turns to
        return
    refuse_first(_purpose_causes(scene, given, purpose, validates), given)
    if purpose == "figure":
        changed = {name: value for name, value in given.items() if getattr(before, name) != getattr(scene, name)}
        if "space" in given:
            changed["space"] = scene.space
        refuse_first(_picture_causes(scene, drawn_by), changed)


def _has_twins(scene: Scene, given: Mapping[str, Any]) -> bool:
    """Once the settings are applied."""
    target = given.get("target", TWINS if given.keys() & set(OF_TWINS) else scene.target)
    return tidy_target(str(target)) == TWINS


def _data_causes(scene: Scene, given: Mapping[str, Any]) -> Causes:
    if scene.data is not None and scene.imported:
        for setting in (*GENERATING, "domain"):
            yield setting, tr("it is for generated data, not for a table")
        if scene.data.held_out is not None:
            yield "test_share", tr("the table has held-out rows already")
        return
    cause = tr("it is for a table, not for generated data")
    yield "x_range", cause
    if given.get("scale") != "none" and not _has_twins(scene, given):
        yield "scale", tr("it is for a table, or for the target twins")
    if given.get("test_share") != 0:
        yield "test_share", cause


def _model_causes(scene: Scene) -> Causes:
    if scene.error_measure.classifies and not scene.has_classes:
        yield "loss", tr("y does not have exactly two values to classify")
    if not scene.takes_noise:
        yield "noise", tr("a table's labels take no noise")
    if scene.generates_classes:
        yield "domain", tr("the classes lie in a plane, not on an interval")
    if scene.target != RANDOM:
        yield "target_degree", tr("only the legendre target has a degree")
    if scene.target == TWINS:
        yield "domain", tr("the twins are normal, and not confined to an interval")
    else:
        for setting in OF_TWINS:
            yield setting, tr("it is for the target twins")
    if scene.terms is not None and scene.degree != scene.terms[-1] and BASES[scene.basis].is_nested:
        yield "degree", tr("the highest of the terms is the degree")
    if scene.inputs > 1 and scene.basis != "monomial":
        yield "basis", tr("several inputs are multiplied as they are")
    if not scene.raw_basis.has_intercept and scene.intercept == "free":
        yield "intercept", tr("the terms leave out the constant, order 0")
    if not isinstance(scene.factors, str) and len(scene.factors) > scene.size:
        yield "factors", tr("there are only {size} weights", size=scene.size)
    if scene.plane is not None and (max(scene.plane) >= scene.size or len(set(scene.plane)) < 2):
        yield "plane", tr("it needs two different weights, from 0 to {last}", last=scene.size - 1)
    if scene.across is not None and (scene.across >= scene.size or scene.gamma[scene.across] == 0):
        yield "across", tr("it needs a penalized weight, from 0 to {last}", last=scene.size - 1)


def _purpose_causes(scene: Scene, given: Mapping[str, Any], purpose: Purpose, validates: bool) -> Causes:
    panels = scene.panels if purpose == "figure" else ()
    in_use = scene.parameters_in_use if panels else set(scene.regularizer.parameters)
    for name, kind in PENALTIES.items():
        for setting in set(kind.parameter_names()) - in_use:
            yield setting, tr("it is for the penalty {name}", name=name)
    if scene.regularizer.counts_weights and set(scene.gamma) - {0, 1}:
        yield "factors", tr("l0 only counts weights, so a factor must be 0 or 1")
    if purpose == "noise":
        for setting in ("lam", "C"):
            yield setting, tr("the noise experiment tries every λ")
    reports_validation = purpose == "homework" or (purpose == "fit" and "folds" in given) or "error" in panels
    if not (validates or reports_validation):
        yield "folds", tr("nothing here is cross-validated")
    if scene.data is not None and scene.imported:
        has_random_folds = (
            scene.folds or scene.regularizer.counts_weights or len(scene.data.y) > scene.error_measure.max_leave_one_out
        )
        draws_noise = scene.noise and scene.data.draws is None
        if not (scene.test_share or draws_noise or (has_random_folds and (validates or reports_validation))):
            yield "seed", tr("nothing is random without a test share, folds or added noise")


def _picture_causes(scene: Scene, drawn_by: DrawnBy) -> Causes:
    for setting, panels in drawn_by.items():
        is_the_budget = setting == "subset_size" and scene.regularizer.counts_weights and scene.subset_size == scene.C
        places_the_probe = setting in ("space", "across", "plane") and scene.probe is not None
        if not (set(panels) & set(scene.panels) or is_the_budget or places_the_probe):
            yield setting, tr("it needs one of these panels: {names}", names=", ".join(panels))
    if scene.regularizer.counts_weights:
        yield "strip_lambdas", tr("the best subset is compared by its size")
    pinned = {name for name, _ in scene.ghost.settings} if scene.ghost else set()
    if pinned and pinned <= DescentSettings.model_fields.keys() and "descent" not in scene.panels:
        yield "ghost", tr("it needs one of these panels: {names}", names="descent")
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
        yield "zeros_up_to", tr("it needs a single input")
    if scene.probe is None:
        yield "probe_on", tr("there is no probe")
    if scene.probe is not None and not {scene.probe_on, "bowl", "fit", "weights"} & set(scene.panels):
        yield "probe", tr("it needs one of these panels: {names}", names=scene.probe_on)
    if plane_pair(scene) is not None:
        for setting in ("space", "across"):
            yield setting, tr("two penalized weights are drawn as they are, in their own plane")
    elif "posterior" in scene.panels or "descent" in scene.panels:
        pass  # one always slices and the other always folds
    elif scene.space == "slice":
        for setting in ("across", "show_trail"):
            yield setting, tr("it is for the fold, not for a slice")
    else:
        for setting in ("plane", "show_basins"):
            yield setting, tr("it is for a slice, not for the fold")
    if {view.panel for view in scene.views} - set(scene.panels):
        yield "views", tr("one is of a panel that is not drawn")
