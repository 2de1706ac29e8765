"""The rows of buttons."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.animation import SWEEPS
from regviz.model.edits import changed, resampled
from regviz.model.scene import PLANES, Scene
from regviz.model.validation import validate
from regviz.view.controls.base import Control, button, row
from regviz.view.player import Player
from regviz.view.qt import configured
from regviz.view.store import Store
from regviz.view.waiting import PatientWorker


class Animations(Control):
    def __init__(self, store: Store, player: Player) -> None:
        super().__init__(store)
        self._player = player
        self._play = button(tr("Play"), player.toggle_sweep, "play", tr("Sweep the chosen control back and forth."))
        swept = configured(QComboBox(), objectName="sweep-choice")
        swept.addItems(["λ", "C", "σ²"])
        swept.setCurrentIndex(SWEEPS.index(player.control))
        swept.currentIndexChanged.connect(self._choose)
        self.describe(swept, tr("The control that Play sweeps"), tr("The control that Play sweeps"))
        tip = tr("Slide a probe along the boundary until its tangential arrow vanishes.")
        self._slide = button(tr("Slide down"), player.slide_down, "slide-down", tip)
        row(self._play, swept, self._slide, parent=self)

    def _choose(self, index: int) -> None:
        self._player.stop()
        self._player.control = SWEEPS[index]

    def sync(self, analysis: Analysis) -> None:
        self._play.setText(tr("Stop") if self._player.is_sweeping else tr("Play"))
        self._slide.setEnabled(any(name in analysis.scene.panels for name in PLANES))


class Validate(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        best = tr("Set $λ$ to where the cross-validation error is least.")
        cautious = tr("Set $λ$ to the largest value within one standard error of the least error.")
        row(
            button(tr("Validated λ"), lambda: self._choose(False), "validate", best),
            button(tr("+1 s.e."), lambda: self._choose(True), "one-standard-error", cautious),
            parent=self,
        )

    def _choose(self, cautious: bool) -> None:
        def change(analysis: Analysis) -> Scene:
            validation = validate(Analysis(analysis.scene, PatientWorker(self.store.worker, self.window()))).result
            index = validation.one_standard_error if cautious else validation.best
            return changed(analysis, lam=float(validation.lambdas[index]))

        self.store.apply(change)


class Restarts(Control):
    def __init__(self, store: Store, reset: Callable[[], None]) -> None:
        super().__init__(store)
        row(
            button(
                tr("Resample"),
                lambda: store.apply(resampled),
                "resample",
                tr("Draw again with the next seed."),
            ),
            button(tr("Reset"), reset, "reset", tr("Go back to the settings that this scene opened with.")),
            parent=self,
        )
