"""The rows of buttons."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from regviz.language import tr
from regviz.model.actions.animation import SWEEPS
from regviz.model.actions.edits import changed, resampled
from regviz.model.actions.leading import with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.validation import validate
from regviz.view.controls.base import Control, row
from regviz.view.qt import configured
from regviz.view.state.player import Player
from regviz.view.state.store import Store
from regviz.view.state.waiting import PatientWorker

_TWO_TERMS = 2, 9
_ELEVEN: dict[str, object] = {"degree": 10, "across": 9, "plane_chosen": True}  # the wiggle, which L1 removes


class Animations(Control):
    def __init__(self, store: Store, player: Player) -> None:
        super().__init__(store)
        self._player = player
        self._play = self.button(
            tr("Play"), player.toggle_sweep, "play", tr("Sweep the chosen control back and forth.")
        )
        swept = configured(QComboBox(), objectName="sweep-choice")
        swept.addItems(["λ", self.plain("$C$"), "σ²"])
        swept.setCurrentIndex(SWEEPS.index(player.control))
        swept.currentIndexChanged.connect(self._choose)
        self.describe(swept, tr("The control that Play sweeps"), tr("The control that Play sweeps"))
        tip = tr("Slide a probe along the boundary until its tangential arrow vanishes.")
        self._slide = self.button(tr("Slide down"), player.slide_down, "slide-down", tip)
        row(self._play, swept, self._slide, parent=self)

    def _choose(self, index: int) -> None:
        self._player.stop()
        self._player.control = SWEEPS[index]

    def sync(self, analysis: Analysis) -> None:
        self._play.setText(tr("Stop") if self._player.is_sweeping else tr("Play"))
        self._slide.setEnabled(bool(analysis.scene.regions))


class Validate(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        best = tr("Set $λ$ to where the cross-validation error is least.")
        cautious = tr("Set $λ$ to the largest value within one standard error of the least error.")
        self._best = self.button("", lambda: self._choose(False), "validate", best)
        row(
            self._best,
            self.button(tr("+1 s.e."), lambda: self._choose(True), "one-standard-error", cautious),
            parent=self,
        )

    def sync(self, analysis: Analysis) -> None:
        self._best.setText(self.plain(tr("Validated $C$")) if analysis.penalty.counts_weights else tr("Validated λ"))

    def _choose(self, cautious: bool) -> None:
        def change(analysis: Analysis) -> Scene:
            leading = with_leading_penalty(Analysis(analysis.scene, PatientWorker(self.store.worker, self.window())))
            return changed(analysis, penalty=leading.scene.penalty, **validate(leading).result.choice(cautious))

        self.store.apply(change)


class WeightCount(Control):
    """It switches between the two weights of the exact plane and all eleven, on the tab's own scenes if it has both."""

    def __init__(self, store: Store, choose_scene: Callable[[bool], bool]) -> None:
        super().__init__(store)
        self._choose_scene = choose_scene
        two = tr("Keep one useful term and one wiggle, so that weight space is a plane.")
        eleven = tr("Use every order up to 10. Weight space is then folded to fit the page.")
        self._two = self.button(tr("2 weights"), lambda: self._choose(False), "two-weights", two)
        self._eleven = self.button(tr("11 weights"), lambda: self._choose(True), "eleven-weights", eleven)
        for each in (self._two, self._eleven):
            each.setCheckable(True)
            each.setProperty("segment", True)
        row(self._two, self._eleven, parent=self).setSpacing(2)

    def _choose(self, are_many: bool) -> None:
        if not self._choose_scene(are_many):
            self.store.edit(**(_ELEVEN if are_many else {"terms": _TWO_TERMS}))
        self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        self._two.setChecked(analysis.scene.terms == _TWO_TERMS)
        self._eleven.setChecked(analysis.scene.orders == tuple(range(11)))


class Restarts(Control):
    def __init__(self, store: Store, reset: Callable[[], None]) -> None:
        super().__init__(store)
        tip = tr("Draw again with the next seed.")
        self._resample = self.button(tr("Resample"), lambda: store.apply(resampled), "resample", tip)
        tip = tr("Go back to the settings that this scene opened with.")
        row(self._resample, self.button(tr("Reset"), reset, "reset", tip), parent=self)

    def sync(self, analysis: Analysis) -> None:
        scene = analysis.scene
        self._resample.setEnabled(not scene.imported or bool(scene.noise or scene.test_share or scene.folds))
