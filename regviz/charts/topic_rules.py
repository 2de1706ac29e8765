"""Which tab suits a scene, and what a tab shows of data that were not chosen for it."""

from collections import Counter
from contextlib import suppress
from functools import cache
from typing import Any

from regviz.charts.panels import PANELS
from regviz.charts.workspaces import with_own_region
from regviz.errors import InputError, Unavailable
from regviz.files.topics import FIRST_TOPIC, OWN_TOPIC, Topic, topics
from regviz.language import tr
from regviz.model.actions.class_edits import task_chosen
from regviz.model.actions.edits import changed, with_lambda_held, with_prior_width_held
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import fold_weight
from regviz.model.losses import FOR_CLASSES
from regviz.model.penalties import COMPARED, REGIONS
from regviz.model.prepared import check_rows
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_LAMBDA
from regviz.model.solvers.linalg import column_norms
from regviz.model.studies.paths import sweep
from regviz.model.studies.travel import travel

_PLACES_ALONG_SLIDER = 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9
_FIRM_PLACE = 0.57  # along λ's slider
_FEWEST_HELD_OUT = 5  # rows; the error on fewer would be mostly luck
_SUBJECT_LIKENESS = 0.3  # what having a topic's subject adds, and the least that suits a topic at all


@cache
def _panels_by_topic() -> dict[str, set[str]]:
    return {name: set(topic.opening().panels) for name, topic in topics().items() if name != OWN_TOPIC}


def topic_for(scene: Scene) -> str:
    """Return the ID of the topic whose panels are most like the scene's, among those that could have it on show."""

    shown, compared = set(scene.panels), {penalty.name for penalty in COMPARED}
    if shown & compared:  # the circle and the diamond make one point
        shown |= compared

    own_panels = _panels_by_topic()
    owners = Counter(panel for panels in own_panels.values() for panel in panels)

    def likeness(name: str) -> float:
        """A panel that few topics have says the most."""
        topic = topics()[name]
        if not topic.offers(scene.penalty):
            return 0.0
        return (
            sum(1 / owners[panel] for panel in shown & own_panels[name]) + (topic.subject in shown) * _SUBJECT_LIKENESS
        )

    if scene.generates_classes or scene.error_measure.classifies:
        return _classifying_topic()
    best = max((name for name in own_panels if not topics()[name].classifies), key=likeness)
    return best if likeness(best) >= _SUBJECT_LIKENESS else OWN_TOPIC


def _classifying_topic() -> str:
    return next(name for name, topic in topics().items() if topic.classifies)


def topic_for_model(scene: Scene, preferred: str = FIRST_TOPIC) -> str:
    """Return the ID of a topic that can show this scene's model as it is, whatever its panels."""
    if scene.generates_classes or scene.error_measure.classifies:
        preferred = _classifying_topic()
    elif scene.prior_width is not None:
        preferred = next(name for name, topic in topics().items() if topic.holds_prior_width)
    for name in (preferred, *topics()):
        topic = topics()[name]
        is_unchanged = topic.offers(scene.penalty) and (name == preferred or not topic.classifies)
        if is_unchanged and not why_not(topic, scene) and _loss_for(topic, scene) == scene.loss:
            return name
    return OWN_TOPIC


def _loss_for(topic: Topic, scene: Scene) -> str:
    return FOR_CLASSES if topic.classifies and scene.imported else scene.loss


def _penalty_for(topic: Topic, scene: Scene) -> str:
    return scene.penalty if topic.offers(scene.penalty) else topic.opening().penalty


def why_not(topic: Topic, scene: Scene) -> str:
    """Return why the topic cannot make its point on this scene's data, or nothing if it can."""
    if topic.classifies and not scene.has_classes:
        return tr("It needs a y with exactly two values.")
    penalized = sum(factor > 0 for factor in scene.gamma)
    if penalized < topic.fewest_weights:
        return tr("It needs at least {count} penalized weights.", count=topic.fewest_weights)
    if penalized > (topic.most_weights or penalized):
        return tr("It needs at most {count} penalized weights.", count=topic.most_weights)
    try:
        tried = scene.replace(loss=_loss_for(topic, scene))
        tried = tried.replace(penalty=_penalty_for(topic, tried), lam=1.0)
        if tried.data is not None:
            check_rows(tried.error_measure, len(tried.data.y), tried.size, tried.has_classes)
    except InputError as reason:
        return str(reason)
    return "" if topic.subject is None else PANELS[topic.subject].refusal(tried)


def with_topics_panels(topic: Topic, scene: Scene, panels: tuple[str, ...] | None = None) -> Scene:
    """Return the scene with those of the topic's panels, or of `panels`, that can show it."""
    wanted = with_own_region(panels or topic.opening().panels, scene.penalty)
    shown = tuple(name for name in wanted if not PANELS[name].refusal(scene)) or wanted
    return scene if shown == scene.panels else scene.replace(panels=shown, views=())


def on_these_data(topic: Topic, analysis: Analysis, panels: tuple[str, ...] | None = None) -> Scene:
    """Return the scene as this topic shows it: with its panels, a penalty that it offers, and its way of drawing."""
    if reason := why_not(topic, analysis.scene):
        raise InputError(reason)
    scene = task_chosen(analysis, classifies=True) if topic.classifies else analysis.scene
    if not topic.offers(scene.penalty):
        scene = _under_topics_penalty(topic, Analysis(scene, analysis.worker))
    elif topic.subject in REGIONS and scene.error_measure.classifies:
        scene = _with_a_budget_in_view(Analysis(scene, analysis.worker))
    if topic.held_out_share:
        scene = _with_rows_held_out(Analysis(scene, analysis.worker), topic.held_out_share)
    if topic.least_pull:
        scene = _with_a_pull_in_view(Analysis(scene, analysis.worker), topic.least_pull)
    if topic.holds_prior_width:
        scene = with_prior_width_held(Analysis(scene, analysis.worker))
    elif topic.penalties is not None:  # such a tab has no slider for τ
        scene = with_lambda_held(Analysis(scene, analysis.worker))
    return with_topics_panels(topic, scene.replace(**drawing_settings(topic)), panels)


def _under_topics_penalty(topic: Topic, analysis: Analysis) -> Scene:
    """Return the scene under the topic's own penalty. A sparse one is made strong enough to show its zero."""
    opening = topic.opening()
    parameters = {name: getattr(opening, name) for name in opening.regularizer.parameter_names()}
    tuned = Analysis(analysis.scene.replace(**parameters), analysis.worker)
    moved = Analysis(changed(tuned, penalty=opening.penalty), analysis.worker)
    if moved.penalty.is_sparse and not moved.penalty.counts_weights:
        with suppress(Unavailable):
            for place in _PLACES_ALONG_SLIDER:
                stronger = moved.variant(lam=float(f"{travel(moved).lambda_at(place):.2g}"))
                if stronger.fit.w[fold_weight(stronger)] == 0 or stronger.state == "vertex":
                    return stronger.scene
    return moved.scene


def _with_a_budget_in_view(analysis: Analysis) -> Scene:
    """Return the scene at a λ that keeps the weights of separable points from dwarfing the regions."""
    with suppress(Unavailable):
        if analysis.prepared.problem.is_separable:
            return _at_least(analysis, travel(analysis).lambda_at(_FIRM_PLACE))
    return analysis.scene


def _with_a_pull_in_view(analysis: Analysis, share: float) -> Scene:
    """Return the scene at a λ where ∇E_in, which the penalty cancels, has this share of its length at w = 0."""
    with suppress(Unavailable):
        curve, problem = sweep(analysis, analysis.penalty), analysis.prepared.problem
        slopes = column_norms(problem.descent(curve.weights).T)
        return _at_least(analysis, float(curve.lambdas[(slopes >= share * slopes[-1]).argmax()]))
    return analysis.scene


def _at_least(analysis: Analysis, lam: float) -> Scene:
    """Return the scene at this λ, rounded, unless it is stronger already."""
    lam = min(float(f"{lam:.2g}"), MAX_LAMBDA)
    return analysis.scene.replace(lam=lam) if analysis.attempt.lam < lam else analysis.scene


def _with_rows_held_out(analysis: Analysis, share: float) -> Scene:
    scene, sample = analysis.scene, analysis.sample
    is_whole_table = scene.imported and sample.data.held_out is None and not scene.test_share
    return scene.replace(test_share=share) if is_whole_table and share * len(sample.base) >= _FEWEST_HELD_OUT else scene


def drawing_settings(topic: Topic) -> dict[str, Any]:
    """Return those of the topic's settings that say how to draw, and so suit any data."""
    return {name: value for name, value in topic.scene.items() if name.startswith("show_") or name == "noise_curves"}


def is_offered(topic: Topic, scene: Scene, setting: str, value: object) -> bool:
    """Say whether the tab offers this choice. It does not if that would blank one of its panels."""
    if setting == "penalty" and not scene.error_measure.takes(scene.penalty_named(str(value))):
        return False
    if topic.penalties is None or getattr(scene, setting) == value:
        return True
    if setting == "penalty" and not topic.offers(str(value)):
        return False
    with suppress(InputError):
        other = scene.replace(**{setting: value, "lam": 1.0})
        return not any(PANELS[name].refusal(other) and not PANELS[name].refusal(scene) for name in scene.panels)
    return setting != "penalty"  # any other choice, such as a typed one, explains itself
