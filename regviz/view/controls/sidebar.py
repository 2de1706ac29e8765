"""Every control, in order, with the scenes in which it matters."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLabel, QVBoxLayout, QWidget

from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.bases import BASES
from regviz.model.bases.polynomial import MAX_DEGREE
from regviz.model.geometry.space import plane_pair
from regviz.model.scene import MAX_POINTS, MAX_SEED, PLANES, Scene
from regviz.model.targets import MAX_TARGET_DEGREE, RANDOM, TARGETS
from regviz.view.controls.base import Control
from regviz.view.controls.buttons import Animations, Restarts, Validate, WeightCount
from regviz.view.controls.fields import (
    Check,
    Choice,
    FactorsChoice,
    FactorsEntry,
    PenaltyChoice,
    TermsEntry,
    Whole,
)
from regviz.view.controls.sliders import BudgetSlider, LambdaSlider, NoiseSlider, ValueSlider
from regviz.view.controls.space import SpaceChoice
from regviz.view.player import Player
from regviz.view.qt import configured
from regviz.view.store import Store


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
    panels: tuple[str, ...] = ()  # it matters only while one of these is shown

    def matters(self, scene: Scene) -> bool:
        return self.applies(scene) and (not self.panels or not set(self.panels).isdisjoint(scene.panels))


def _choice(field: str, label: str, options: Mapping[Any, str]) -> Callable[[Kit], Control]:
    return lambda kit: Choice(kit.store, field, tr(label), options)


def _whole(field: str, label: str, low: int, high: int) -> Callable[[Kit], Control]:
    return lambda kit: Whole(kit.store, field, tr(label), low, high)


def _check(field: str, label: str) -> Callable[[Kit], Control]:
    return lambda kit: Check(kit.store, field, tr(label))


def _is_generated(scene: Scene) -> bool:
    return not scene.imported


def _is_polynomial(scene: Scene) -> bool:
    return scene.inputs == 1


def _has_many_weights(scene: Scene) -> bool:
    return plane_pair(scene) is None


def _is_sliced(scene: Scene) -> bool:
    return _has_many_weights(scene) and scene.space == "slice"


def _is_folded(scene: Scene) -> bool:
    return _has_many_weights(scene) and scene.space == "fold"


def _can_split(scene: Scene) -> bool:
    return scene.imported and scene.data is not None and scene.data.held_out is None


_INTERCEPTS = {"penalized": later("Penalized"), "free": later("Free")}
_SCALES = {"auto": later("Rescaled"), "none": later("Raw")}
_SHARES = {0.0: later("None"), 0.1: "10%", 0.2: "20%", 0.3: "30%", 0.5: "50%"}
_FOLDS = {
    0: later("Leave-one-out"),
    5: later("5-fold"),
    10: later("10-fold"),
    20: later("20-fold"),
}
_AXES = {"lambda": "λ", "C": "C", "d_eff": later("Effective dimension")}
_WHOSE = {"lecture": later("The lecture's"), "own": later("My settings")}

SECTIONS: dict[str, dict[str, Entry]] = {
    "": {
        "lambda": Entry(lambda kit: LambdaSlider(kit.store)),
        "C": Entry(lambda kit: BudgetSlider(kit.store)),
        "noise": Entry(lambda kit: NoiseSlider(kit.store)),
        "play": Entry(lambda kit: Animations(kit.store, kit.player)),
        "validate": Entry(lambda kit: Validate(kit.store), lambda scene: scene.imported or "error" in scene.panels),
        "folds": Entry(_choice("folds", later("Validation"), _FOLDS), panels=("error",)),
        "noise-settings": Entry(_choice("noise_curves", later("Curves"), _WHOSE), panels=("noise-curves",)),
        "subset-size": Entry(_whole("subset_size", later("Weights $k$"), 1, MAX_DEGREE + 1), panels=("constraints",)),
    },
    later("Model"): {
        "weight-count": Entry(
            lambda kit: WeightCount(kit.store), lambda scene: scene.data is None and scene.basis == "legendre", PLANES
        ),
        "penalty": Entry(lambda kit: PenaltyChoice(kit.store)),
        "l1-ratio": Entry(
            lambda kit: ValueSlider(kit.store, "l1-ratio", "l1_ratio", "$r$", tr("share of L1")),
            lambda scene: scene.penalty == "elastic" or "elastic" in scene.panels,
        ),
        "degree": Entry(_whole("degree", later("Degree $Q$"), 0, MAX_DEGREE)),
        "terms": Entry(lambda kit: TermsEntry(kit.store), _is_polynomial),
        "basis": Entry(_choice("basis", later("Basis"), BASES), _is_polynomial),
        "intercept": Entry(
            _choice("intercept", later("Intercept"), _INTERCEPTS), lambda scene: scene.raw_basis.has_intercept
        ),
        "factors": Entry(lambda kit: FactorsChoice(kit.store)),
        "gamma": Entry(lambda kit: FactorsEntry(kit.store), lambda scene: scene.factors != "uniform"),
    },
    later("Data"): {
        "target": Entry(_choice("target", later("Target $f$"), TARGETS), _is_generated),
        "target-degree": Entry(
            _whole("target_degree", later("Degree $Q_f$"), 0, MAX_TARGET_DEGREE),
            lambda scene: scene.target == RANDOM,
        ),
        "n": Entry(_whole("n", later("Points $N$"), 2, MAX_POINTS), _is_generated),
        "scale": Entry(_choice("scale", later("Inputs"), _SCALES), lambda scene: scene.imported),
        "test-share": Entry(_choice("test_share", later("Hold out"), _SHARES), _can_split),
        "seed": Entry(_whole("seed", later("Seed"), 0, MAX_SEED)),
        "resample": Entry(lambda kit: Restarts(kit.store, kit.reset)),
    },
    later("Show"): {
        "plane": Entry(lambda kit: SpaceChoice(kit.store), _has_many_weights, (*PLANES, "bowl")),
        "path-axis": Entry(_choice("path_axis", later("Paths by"), _AXES), panels=("path",)),
        "show-target": Entry(_check("show_target", later("Target")), _is_generated),
        "show-unregularized": Entry(_check("show_unregularized", later("$λ$ = 0 fit")), panels=("fit", "weights")),
        "show-trail": Entry(_check("show_trail", later("Trail")), lambda scene: not _is_sliced(scene), PLANES),
        "show-other": Entry(_check("show_other", later("Other penalty")), _is_polynomial, ("fit",)),
        "show-field": Entry(_check("show_field", later("Descent arrows")), panels=PLANES),
        "show-cloud": Entry(_check("show_cloud", later("Many data sets")), _is_generated, PLANES),
        "show-basins": Entry(
            _check("show_basins", later("What lands on a vertex")),
            lambda scene: not _is_folded(scene),
            ("l1", "elastic"),
        ),
        "show-gap": Entry(_check("show_gap", later("Deterministic noise")), _is_generated, ("fit",)),
    },
}
CONTROLS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}


class Sidebar(QWidget):
    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self.controls = {name: entry.make(kit) for name, entry in CONTROLS.items()}
        self._headings: dict[str, QLabel] = {}
        self._settings: object = None
        self._shown: list[str] = []
        layout = configured(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(0, 0, 0, 0)
        for title, section in SECTIONS.items():
            if title:
                self._headings[title] = QLabel(tr(title))
                self._headings[title].setProperty("role", "heading")
                layout.addWidget(self._headings[title])
            for name in section:
                if not isinstance(self.controls[name], Check):
                    layout.addWidget(self.controls[name])
        self._checks = configured(QGridLayout(), spacing=3)
        layout.addLayout(self._checks)
        self._pack_checks(list(CONTROLS))

    def _pack_checks(self, names: list[str]) -> None:
        """Two to a row, where both are short, so that the sidebar fits a small screen."""
        place, half = 0, 9.7 * self.font().pixelSize()
        for check in (self.controls[name] for name in names if isinstance(self.controls[name], Check)):
            columns = 1 if check.sizeHint().width() <= half else 2
            place += place % columns
            self._checks.removeWidget(check)
            self._checks.addWidget(check, *divmod(place, 2), 1, columns)
            place += columns

    def sync(self, analysis: Analysis, only: Collection[str] | None = None) -> None:
        """`only` limits the controls to those that a lesson's step needs."""
        scene = analysis.scene
        settings = only, {**vars(scene), "lam": None, "C": None, "noise": None}
        is_new = settings != self._settings
        if is_new:
            self._settings = settings
            self._shown = [name for name, entry in CONTROLS.items() if entry.matters(scene)]
            self._shown = [name for name in self._shown if only is None or name in only]
            for name, control in self.controls.items():
                control.setVisible(name in self._shown)
            self._pack_checks(self._shown)
            for title, heading in self._headings.items():
                heading.setVisible(only is None and not SECTIONS[title].keys().isdisjoint(self._shown))
        for name in self._shown:
            if is_new or name in ("lambda", "C", "noise", "play", "plane"):
                self.controls[name].sync(analysis)
