"""Not every setting can take effect. A caller's setting that cannot is refused, and never ignored."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, Protocol

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.bases import BASES
from regviz.model.penalties import PENALTIES
from regviz.model.samples.targets import RANDOM, TWINS, tidy_target
from regviz.model.scene import Scene
from regviz.model.scene.settings import STRENGTHS, PictureSettings
from regviz.model.studies.validation import max_leave_one_out

Purpose = Literal["window", "figure", "fit", "homework", "noise", "bias-variance"]
Causes = Iterator[tuple[str, str]]  # a setting, and why it would do nothing

OF_TWINS = ("correlation", "units")
GENERATING = ("n", "target", "target_degree", *OF_TWINS)
_IN_WORDS = ("notation", "subset_size")  # the settings of a picture that count without one


class PanelRules(Protocol):
    """These are the rules that take a knowledge of the panels, which a caller who shows a picture passes in."""

    def implied(self, scene: Scene, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the settings of the picture that follow from those that were given."""

    def is_read(self, setting: str, scene: Scene) -> bool:
        """Say whether any of the scene's panels reads this setting."""

    def idle_settings(self, scene: Scene) -> Causes:
        """Yield the settings that would change nothing in the scene's panels, each with the cause."""


class NoEffect(InputError):
    """A setting would be ignored. The command line spells its name as an option."""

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
    """Refuse them before they are applied, since a Scene's own complaints about them would miss the cause."""
    refuse_first(_data_causes(scene, given), given)


def refuse_idle_settings(
    before: Scene, scene: Scene, given: Mapping[str, Any], purpose: Purpose, validates: bool, rules: PanelRules | None
) -> None:
    """Refuse the first of the settings `given`, which turned `before` into `scene`, that would do nothing.

    `validates` says whether validation will pick the strength.
    """
    refuse_first(_model_causes(scene), given)
    if purpose == "window":  # it keeps the rest for the panels and penalties that the user turns to
        return
    draws_validation = rules is not None and rules.is_read("folds", scene)
    refuse_first(_purpose_causes(scene, given, purpose, validates or draws_validation), given)
    if rules is None:
        refuse_first(
            ((name, tr("nothing is drawn")) for name in PictureSettings.model_fields if name not in _IN_WORDS), given
        )
    else:
        changed = {name: value for name, value in given.items() if getattr(before, name) != getattr(scene, name)}
        if "space" in given:
            changed["space"] = scene.space
        refuse_first(rules.idle_settings(scene), changed)


def _has_twins(scene: Scene, given: Mapping[str, Any]) -> bool:
    """Say whether the target is the twins once the settings are applied."""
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
    in_use = scene.parameters_in_use if purpose == "figure" else set(scene.regularizer.parameters)
    for name, kind in PENALTIES.items():
        for setting in set(kind.parameter_names()) - in_use:
            yield setting, tr("it is for the penalty {name}", name=name)
    if scene.regularizer.counts_weights and set(scene.gamma) - {0, 1}:
        yield "factors", tr("l0 only counts weights, so a factor must be 0 or 1")
    if purpose == "noise":
        for setting in STRENGTHS:
            yield setting, tr("the noise experiment tries every λ")
    reports_validation = purpose == "homework" or (purpose == "fit" and "folds" in given)
    if not (validates or reports_validation):
        yield "folds", tr("nothing here is cross-validated")
    if scene.data is not None and scene.imported:
        has_random_folds = (
            scene.folds or scene.regularizer.counts_weights or len(scene.data.y) > max_leave_one_out(scene)
        )
        draws_noise = scene.noise and scene.data.draws is None
        if not (scene.test_share or draws_noise or (has_random_folds and (validates or reports_validation))):
            yield "seed", tr("nothing is random without a test share, folds or added noise")
