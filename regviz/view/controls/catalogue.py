"""Every control, in order, with the scenes in which it matters."""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.charts.on_show import is_read
from regviz.charts.panels import company_of
from regviz.charts.sliders import CHOICES, CONTINUOUS, COUNTERS, TICKS
from regviz.language import later, tr
from regviz.model.geometry.space import plane_pair
from regviz.model.samples.targets import RANDOM, TWINS, is_formula
from regviz.model.scene import Scene
from regviz.view.controls.base import Control
from regviz.view.controls.buttons import Animations, Restarts, Validate, WeightCount
from regviz.view.controls.comparison import Pinning, StripEntry
from regviz.view.controls.descent import DescentButtons, DescentMode
from regviz.view.controls.fields import Check, ChoiceControl, CounterControl, FactorsEntry, TermsEntry
from regviz.view.controls.sliders import SliderControl
from regviz.view.controls.space import SpaceChoice
from regviz.view.controls.target import FormulaEntry, ShapeControl, TargetControl
from regviz.view.controls.task import TaskChoice
from regviz.view.state.player import Player
from regviz.view.state.store import Store


@dataclass(frozen=True)
class Kit:
    """A kit holds what a control may need from the window."""

    store: Store
    player: Player
    reset: Callable[[], None]
    offers: Callable[[str, object], bool]  # whether the tab offers this value of a setting
    choose_weights: Callable[[bool], bool]  # goes to the tab's scene of many weights or of two, if it has one


@dataclass(frozen=True)
class Entry:
    make: Callable[[Kit], Control]
    applies: Callable[[Scene], bool] = lambda scene: True
    drawn: str = ""  # a setting; the control matters only while a panel that reads it is shown
    unfolds: Callable[[Scene], bool] = lambda scene: True  # if not, it shows only where a lesson names it

    def matters(self, scene: Scene) -> bool:
        return self.applies(scene) and (not self.drawn or is_read(self.drawn, scene))


def _slider(name: str) -> Callable[[Kit], Control]:
    return lambda kit: SliderControl(kit.store, name, CONTINUOUS[name])


def _choice(name: str) -> Callable[[Kit], Control]:
    return lambda kit: ChoiceControl(kit.store, CHOICES[name], kit.offers)


def _counter(name: str) -> Callable[[Kit], Control]:
    return lambda kit: CounterControl(kit.store, COUNTERS[name])


def _check(name: str, applies: Callable[[Scene], bool] = lambda scene: True) -> Entry:
    tick = TICKS[name]
    return Entry(lambda kit: Check(kit.store, tick.field, tr(tick.title)), applies, tick.field)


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
    return not company_of(scene).stops_early


def _can_validate(scene: Scene) -> bool:
    return is_read("folds", scene) or (scene.imported and _has_strength(scene))


def _shows_prior_width(scene: Scene) -> bool:
    return is_read("show_prior", scene) or (scene.prior_width is not None and _has_strength(scene))


def _can_descend(scene: Scene) -> bool:
    return scene.early_stop or not scene.regularizer.counts_weights


def _can_split(scene: Scene) -> bool:
    return scene.imported and scene.data is not None and scene.data.held_out is None


SECTIONS: dict[str, dict[str, Entry]] = {
    "": {
        "task": Entry(
            lambda kit: TaskChoice(kit.store),
            lambda scene: scene.has_classes or not scene.imported,
            unfolds=lambda scene: scene.imported,
        ),
        "lambda": Entry(_slider("lambda"), _has_strength),
        "C": Entry(_slider("C"), _has_strength),
        "noise": Entry(_slider("noise"), lambda scene: scene.takes_noise),
        "correlation": Entry(_slider("correlation"), _has_twins),
        "units": Entry(_slider("units"), _has_twins),
        "prior-width": Entry(_slider("prior-width"), _shows_prior_width),
        "early-stop": Entry(lambda kit: DescentMode(kit.store), drawn="early_stop"),
        "step": Entry(_slider("step"), _can_descend, drawn="step"),
        "rate": Entry(_slider("rate"), _can_descend, drawn="rate"),
        "descend": Entry(lambda kit: DescentButtons(kit.store, kit.player), _can_descend, drawn="step"),
        "play": Entry(
            lambda kit: Animations(kit.store, kit.player),
            lambda scene: bool(scene.regions) or not is_read("step", scene),
        ),
        "validate": Entry(lambda kit: Validate(kit.store), _can_validate),
        "folds": Entry(_choice("folds"), drawn="folds"),
        "noise-settings": Entry(_choice("noise-settings"), drawn="noise_curves"),
        "strip-lambdas": Entry(
            lambda kit: StripEntry(kit.store), lambda scene: not scene.regularizer.counts_weights, "strip_lambdas"
        ),
        "subset-size": Entry(_counter("subset-size"), drawn="subset_size"),
    },
    later("Model"): {
        "weight-count": Entry(lambda kit: WeightCount(kit.store, kit.choose_weights), _can_switch_weights),
        "loss": Entry(_choice("loss"), lambda scene: scene.generates_classes),
        "penalty": Entry(_choice("penalty"), _has_strength),
        "l1-ratio": Entry(_slider("l1-ratio"), lambda scene: "l1_ratio" in scene.parameters_in_use),
        "p": Entry(_slider("p"), _has_a_power),
        "degree": Entry(_counter("degree")),
        "terms": Entry(lambda kit: TermsEntry(kit.store), _has_one_input),
        "basis": Entry(_choice("basis"), _has_one_input),
        "intercept": Entry(_choice("intercept"), lambda scene: scene.raw_basis.has_intercept),
        "factors": Entry(_choice("factors")),
        "gamma": Entry(lambda kit: FactorsEntry(kit.store), lambda scene: scene.factors != "uniform"),
    },
    later("Data"): {
        "target": Entry(lambda kit: TargetControl(kit.store, kit.offers), _has_target_function),
        "shape": Entry(lambda kit: ShapeControl(kit.store, kit.offers), lambda scene: scene.generates_classes),
        "formula": Entry(lambda kit: FormulaEntry(kit.store), lambda scene: is_formula(scene.target)),
        "target-degree": Entry(_counter("target-degree"), lambda scene: scene.target == RANDOM),
        "n": Entry(_counter("n"), _is_generated),
        "scale": Entry(_choice("scale"), lambda scene: scene.imported or _has_twins(scene)),
        "test-share": Entry(_choice("test-share"), _can_split),
        "seed": Entry(_counter("seed")),
        "resample": Entry(lambda kit: Restarts(kit.store, kit.reset)),
    },
    later("Show"): {
        "pin": Entry(lambda kit: Pinning(kit.store)),
        "plane": Entry(lambda kit: SpaceChoice(kit.store), _has_many_weights, "space"),
        "path-axis": Entry(_choice("path-axis"), drawn="path_axis"),
        "show-target": _check("show-target", _has_target_function),
        "show-unregularized": _check("show-unregularized"),
        "show-trail": _check("show-trail", lambda scene: not _is_sliced(scene)),
        "show-other": _check("show-other", _draws_hypotheses),
        "show-field": _check("show-field"),
        "show-e-aug": _check("show-e-aug", lambda scene: not scene.regularizer.counts_weights),
        "show-terms": _check("show-terms", _has_one_input),
        "show-cloud": _check("show-cloud", _has_target_function),
        "show-basins": _check("show-basins", _has_ellipses),
        "show-prior": _check("show-prior", _has_one_input),
        "show-posterior": _check("show-posterior", _has_one_input),
        "show-gap": _check("show-gap", _is_one_generated_input),
    },
}
CONTROLS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
