"""Every control, in order, with the scenes in which it matters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from regviz.charts.panels import PANELS
from regviz.charts.plots.iterate import stops_early
from regviz.language import later, tr
from regviz.model.bases import BASES
from regviz.model.bases.family import MAX_DEGREE
from regviz.model.geometry.space import plane_pair
from regviz.model.samples.targets import MAX_TARGET_DEGREE, RANDOM, TWINS, is_formula
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_POINTS, MAX_SEED
from regviz.view.controls.base import Control
from regviz.view.controls.buttons import Animations, Restarts, Validate, WeightCount
from regviz.view.controls.comparison import Pinning, StripEntry
from regviz.view.controls.descent import DescentButtons, DescentMode, RateSlider, StepSlider
from regviz.view.controls.fields import (
    Check,
    Choice,
    Degree,
    FactorsChoice,
    FactorsEntry,
    PenaltyChoice,
    TermsEntry,
    Whole,
)
from regviz.view.controls.prior import WidthSlider
from regviz.view.controls.sliders import (
    BudgetSlider,
    CorrelationSlider,
    LambdaSlider,
    NoiseSlider,
    PowerSlider,
    UnitsSlider,
    ValueSlider,
)
from regviz.view.controls.space import SpaceChoice
from regviz.view.controls.target import FormulaEntry, ShapeChoice, TargetChoice
from regviz.view.controls.task import LossChoice, TaskChoice
from regviz.view.state.player import Player
from regviz.view.state.store import Store


@dataclass(frozen=True)
class Kit:
    """What a control may need from the window."""

    store: Store
    player: Player
    reset: Callable[[], None]


@dataclass(frozen=True)
class Entry:
    make: Callable[[Kit], Control]
    applies: Callable[[Scene], bool] = lambda scene: True
    drawn: str = ""  # a setting; the control matters only while a panel that reads it is shown

    def matters(self, scene: Scene) -> bool:
        return self.applies(scene) and (not self.drawn or _is_read(self.drawn, scene))


def _is_read(setting: str, scene: Scene) -> bool:
    return any(setting in PANELS[name].reads for name in scene.panels)


def _choice(field: str, label: str, options: Mapping[Any, str]) -> Callable[[Kit], Control]:
    return lambda kit: Choice(kit.store, field, tr(label), options)


def _whole(field: str, label: str, low: int, high: int) -> Callable[[Kit], Control]:
    return lambda kit: Whole(kit.store, field, tr(label), low, high)


def _check(field: str, label: str, applies: Callable[[Scene], bool] = lambda scene: True) -> Entry:
    return Entry(lambda kit: Check(kit.store, field, tr(label)), applies, field)


def _can_switch_weights(scene: Scene) -> bool:
    return _is_one_generated_input(scene) and scene.basis == "legendre" and bool(scene.regions)


def _is_generated(scene: Scene) -> bool:
    return not scene.imported


def _has_a_power(scene: Scene) -> bool:
    return "p" in scene.parameters_in_use and scene.error_measure.takes(scene.penalty_named("lp"))


def _has_one_input(scene: Scene) -> bool:
    return scene.inputs == 1


def _is_one_generated_input(scene: Scene) -> bool:
    return _is_generated(scene) and _has_one_input(scene)


def _has_target_function(scene: Scene) -> bool:
    return _is_generated(scene) and not scene.generates_classes


def _draws_hypotheses(scene: Scene) -> bool:
    return _has_one_input(scene) or (scene.inputs == 2 and scene.has_classes)


def _has_ellipses(scene: Scene) -> bool:
    return scene.error_measure.is_quadratic and not _is_folded(scene)


def _has_twins(scene: Scene) -> bool:
    return scene.target == TWINS


def _has_many_weights(scene: Scene) -> bool:
    return plane_pair(scene) is None


def _is_sliced(scene: Scene) -> bool:
    return _has_many_weights(scene) and scene.space == "slice"


def _is_folded(scene: Scene) -> bool:
    return _has_many_weights(scene) and scene.space == "fold"


def _has_strength(scene: Scene) -> bool:
    return not stops_early(scene)


def _can_descend(scene: Scene) -> bool:
    return scene.early_stop or not scene.regularizer.counts_weights


def _can_split(scene: Scene) -> bool:
    return scene.imported and scene.data is not None and scene.data.held_out is None


_BASES = {name: family.title for name, family in BASES.items()}
_INTERCEPTS = {"penalized": later("Penalized"), "free": later("Free")}
_SCALES = {"auto": later("Rescaled"), "none": later("Raw")}
_SHARES = {0.0: later("None"), 0.1: "10%", 0.2: "20%", 0.3: "30%", 0.5: "50%"}
_FOLDS = {
    0: later("Leave-one-out"),
    5: later("5-fold"),
    10: later("10-fold"),
    20: later("20-fold"),
}
_AXES = {"lambda": "λ", "C": "$C$", "d_eff": later("Effective dimension")}
_WHOSE = {"lecture": later("The lecture's"), "own": later("My settings")}

SECTIONS: dict[str, dict[str, Entry]] = {
    "": {
        "task": Entry(lambda kit: TaskChoice(kit.store), lambda scene: scene.has_classes or not scene.imported),
        "lambda": Entry(lambda kit: LambdaSlider(kit.store), _has_strength),
        "C": Entry(lambda kit: BudgetSlider(kit.store), _has_strength),
        "noise": Entry(lambda kit: NoiseSlider(kit.store), lambda scene: scene.takes_noise),
        "correlation": Entry(lambda kit: CorrelationSlider(kit.store), _has_twins),
        "units": Entry(lambda kit: UnitsSlider(kit.store), _has_twins),
        "prior-width": Entry(lambda kit: WidthSlider(kit.store), drawn="show_prior"),
        "early-stop": Entry(lambda kit: DescentMode(kit.store), drawn="early_stop"),
        "step": Entry(lambda kit: StepSlider(kit.store), _can_descend, drawn="step"),
        "rate": Entry(lambda kit: RateSlider(kit.store), _can_descend, drawn="rate"),
        "descend": Entry(lambda kit: DescentButtons(kit.store, kit.player), _can_descend, drawn="step"),
        "play": Entry(
            lambda kit: Animations(kit.store, kit.player),
            lambda scene: bool(scene.regions) or not _is_read("step", scene),
        ),
        "validate": Entry(lambda kit: Validate(kit.store), lambda scene: scene.imported or _is_read("folds", scene)),
        "folds": Entry(_choice("folds", later("Validation"), _FOLDS), drawn="folds"),
        "noise-settings": Entry(_choice("noise_curves", later("Curves"), _WHOSE), drawn="noise_curves"),
        "strip-lambdas": Entry(
            lambda kit: StripEntry(kit.store), lambda scene: not scene.regularizer.counts_weights, "strip_lambdas"
        ),
        "subset-size": Entry(_whole("subset_size", later("Weights $k$"), 1, MAX_DEGREE + 1), drawn="subset_size"),
    },
    later("Model"): {
        "weight-count": Entry(lambda kit: WeightCount(kit.store), _can_switch_weights),
        "loss": Entry(lambda kit: LossChoice(kit.store), lambda scene: scene.generates_classes),
        "penalty": Entry(lambda kit: PenaltyChoice(kit.store), _has_strength),
        "l1-ratio": Entry(
            lambda kit: ValueSlider(kit.store, "l1-ratio", "l1_ratio", "$r$", tr("share of L1")),
            lambda scene: "l1_ratio" in scene.parameters_in_use,
        ),
        "p": Entry(lambda kit: PowerSlider(kit.store), _has_a_power),
        "degree": Entry(lambda kit: Degree(kit.store)),
        "terms": Entry(lambda kit: TermsEntry(kit.store), _has_one_input),
        "basis": Entry(_choice("basis", later("Basis"), _BASES), _has_one_input),
        "intercept": Entry(
            _choice("intercept", later("Intercept"), _INTERCEPTS), lambda scene: scene.raw_basis.has_intercept
        ),
        "factors": Entry(lambda kit: FactorsChoice(kit.store)),
        "gamma": Entry(lambda kit: FactorsEntry(kit.store), lambda scene: scene.factors != "uniform"),
    },
    later("Data"): {
        "target": Entry(lambda kit: TargetChoice(kit.store), _has_target_function),
        "shape": Entry(lambda kit: ShapeChoice(kit.store), lambda scene: scene.generates_classes),
        "formula": Entry(lambda kit: FormulaEntry(kit.store), lambda scene: is_formula(scene.target)),
        "target-degree": Entry(
            _whole("target_degree", later("Degree $Q_f$"), 0, MAX_TARGET_DEGREE),
            lambda scene: scene.target == RANDOM,
        ),
        "n": Entry(_whole("n", later("Points $N$"), 2, MAX_POINTS), _is_generated),
        "scale": Entry(_choice("scale", later("Inputs"), _SCALES), lambda scene: scene.imported or _has_twins(scene)),
        "test-share": Entry(_choice("test_share", later("Hold out"), _SHARES), _can_split),
        "seed": Entry(_whole("seed", later("Seed"), 0, MAX_SEED)),
        "resample": Entry(lambda kit: Restarts(kit.store, kit.reset)),
    },
    later("Show"): {
        "pin": Entry(lambda kit: Pinning(kit.store)),
        "plane": Entry(lambda kit: SpaceChoice(kit.store), _has_many_weights, "space"),
        "path-axis": Entry(_choice("path_axis", later("Paths by"), _AXES), drawn="path_axis"),
        "show-target": _check("show_target", later("Target"), _has_target_function),
        "show-unregularized": _check("show_unregularized", later("$λ$ = 0 fit")),
        "show-trail": _check("show_trail", later("Trail"), lambda scene: not _is_sliced(scene)),
        "show-other": _check("show_other", later("Other penalty"), _draws_hypotheses),
        "show-field": _check("show_field", later("Descent arrows")),
        "show-cloud": _check("show_cloud", later("Many data sets"), _has_target_function),
        "show-basins": _check("show_basins", later("What lands on a vertex"), _has_ellipses),
        "show-prior": _check("show_prior", later("Prior curves"), _has_one_input),
        "show-posterior": _check("show_posterior", later("Posterior curves"), _has_one_input),
        "show-gap": _check("show_gap", later("Deterministic noise"), _is_one_generated_input),
    },
}
CONTROLS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
