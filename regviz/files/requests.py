"""The scene that a caller's settings describe. The command line, the Python calls and homework all build it here."""

from collections.abc import Mapping
from typing import Any

from regviz.errors import InputError
from regviz.files.presets import with_settings
from regviz.files.relevance import (
    GENERATING,
    OF_TWINS,
    PanelRules,
    Purpose,
    refuse_idle_settings,
    refuse_settings_for_other_data,
)
from regviz.files.tables.source import shortened
from regviz.language import tr
from regviz.model.actions.edits import changed, validated, with_data, with_lambda_held, with_validated_degree
from regviz.model.actions.leading import leading_penalty, penalty_of_the_regions
from regviz.model.actions.titles import stale_titles, without_titles
from regviz.model.analysis import Analysis
from regviz.model.bases.family import parse_terms
from regviz.model.jobs import INLINE, Worker
from regviz.model.penalties import PENALTIES
from regviz.model.penalties.factors import FACTORS, parse_factors
from regviz.model.samples.data import Data
from regviz.model.samples.targets import RANDOM, TWINS
from regviz.model.scene import PINNABLE, Scene
from regviz.model.scene.figure import FigureEdits
from regviz.model.scene.settings import STRENGTHS, DescentSettings
from regviz.model.scene.typed import own_settings, panel_entry


def requested_scene(
    start: Scene | Data,
    settings: Mapping[str, Any],
    purpose: Purpose,
    worker: Worker = INLINE,
    rules: PanelRules | None = None,
) -> Scene:
    """`start` with `settings`, which name a Scene's fields. One that would do nothing for `purpose` is refused.

    Rows get the degree and the strength that validation picks, unless those are given.
    `terms` and `factors` may be as typed.
    A figure or a window gives the `rules` of its panels.
    """
    given = {name: value for name, value in settings.items() if not (name in STRENGTHS and value is None)}
    left_open = left_to_validation(given) if isinstance(start, Data) else ()
    needs_strength = "strength" in left_open
    before = with_data(Scene(), start) if isinstance(start, Data) else start
    refuse_settings_for_other_data(before, given)
    scene = _applied(before, given)
    if before.prior_width is not None and scene.prior_width is None:  # λ then stays, unless another strength is given
        before = with_lambda_held(Analysis(before, worker))
        scene = _applied(before, given)
    if stale := stale_titles(before, scene):  # the caller's own titles stay, even if they repeat the saved ones
        scene = _applied(without_titles(before, stale), given)
    if rules is not None:
        scene = scene.replace(**rules.implied(scene, given))
    if "panels" in given and "penalty" not in given:
        scene = _with_penalty_of_its_regions(
            scene, worker, keeps_picture=not (needs_strength or given.keys() & STRENGTHS)
        )
    if rules is not None and "C" in given and leading_penalty(scene) != scene.regularizer:
        raise InputError(tr("C would be the budget of {penalty}, which no panel shows.", penalty=scene.penalty))
    refuse_idle_settings(before, scene, given, purpose, validates=needs_strength, rules=rules)
    if "degree" in left_open:
        scene = with_validated_degree(Analysis(scene, worker))
    scene = validated(Analysis(scene, worker)) if needs_strength else scene
    for entry in filter(own_settings, scene.panels if "panels" in given else ()):
        _check_own_settings(scene, entry, rules)
    if needs_strength:
        scene = scene.replace(panels=[_with_validated_strength(scene, entry, worker) for entry in scene.panels])
    return scene


def _with_validated_strength(scene: Scene, entry: str, worker: Worker) -> str:
    """Return the entry, with the strength that validation picks if the panel has a model of its own."""
    own = own_settings(entry).keys()
    if not own & PINNABLE - DescentSettings.model_fields.keys() or own & STRENGTHS:
        return entry
    chosen = validated(Analysis(scene.of_panel(entry), worker))
    return panel_entry(entry, {name: value for name in STRENGTHS if (value := getattr(chosen, name)) is not None})


def _check_own_settings(scene: Scene, entry: str, rules: PanelRules | None) -> None:
    """Refuse a panel's own setting that is wrong or would do nothing, as the scene's would be."""
    try:
        refuse_settings_for_other_data(scene, own_settings(entry))
        refuse_idle_settings(scene, scene.of_panel(entry), own_settings(entry), "figure", False, rules)
    except InputError as error:
        raise InputError(tr("In the panel {panel}: {reason}", panel=shortened(entry, 100), reason=error)) from None


def _with_penalty_of_its_regions(scene: Scene, worker: Worker, keeps_picture: bool) -> Scene:
    """Select the penalty whose region was asked for. With `keeps_picture`, its strength leaves that region as it is."""
    penalty = penalty_of_the_regions(scene).name
    return changed(Analysis(scene, worker), penalty=penalty) if keeps_picture else scene.replace(penalty=penalty)


def left_to_validation(given: Mapping[str, Any]) -> tuple[str, ...]:
    """Return those of "degree" and "strength" that a table's settings leave open.

    Settings that count the weights or pick some of them are meant for the highest degree that a table opens at.
    """
    factors = given.get("factors", "uniform")
    has_typed_factors = not (isinstance(factors, str) and factors.strip().lower() in FACTORS)
    named = {name for name, value in given.items() if value is not None}
    is_fixed = {
        "degree": has_typed_factors or named & {"degree", "terms", "across", "plane"},
        "strength": named.intersection(STRENGTHS),
    }
    return tuple(name for name in is_fixed if not is_fixed[name])


def _starts_counting(before: Scene, penalty: object) -> bool:
    kind = PENALTIES.get(penalty) if isinstance(penalty, str) else None
    return kind is not None and kind.counts_weights and not before.regularizer.counts_weights


def _applied(before: Scene, given: dict[str, Any]) -> Scene:
    changes = dict(given)
    if isinstance(terms := changes.get("terms"), str):
        changes["terms"] = parse_terms(terms)
    if isinstance(panels := changes.get("panels"), str):
        changes["panels"] = (panels,)
    typed_factors = changes.pop("factors") if isinstance(changes.get("factors"), str) else None
    if "target_degree" in given:
        changes.setdefault("target", RANDOM)
    if given.keys() & set(OF_TWINS):
        changes.setdefault("target", TWINS)
    if not before.imported and given.keys() & {*GENERATING, "seed"}:
        changes["data"] = None
    if _starts_counting(before, changes.get("penalty")) and not given.keys() & STRENGTHS:
        changes["C"] = changes.get("subset_size", before.subset_size)
    if given.keys() - {"panels", "notation", *FigureEdits.model_fields}:  # the saved views were of another picture
        changes.setdefault("views", ())
    scene = with_settings(before, changes)
    if scene.inputs != before.inputs:  # an index now means another weight
        stale = {"plane": None, "across": None, "plane_chosen": False, "probe": None}
        scene = with_settings(before.replace(**stale), changes)

    implied: dict[str, Any] = scene.on_top_of(before)
    if typed_factors is not None:
        implied["factors"] = parse_factors(typed_factors, scene.size)
    return scene.replace(**implied)
