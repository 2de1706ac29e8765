"""The buttons of gradient descent."""

from regviz.language import tr
from regviz.model.actions.animation import stepped
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, row
from regviz.view.state.player import Player
from regviz.view.state.store import Store


def _has_the_same_walk(scene: Scene, other: Scene) -> bool:
    """Say whether the two differ only in the sample, the step and the rate, or in which weights are on the axes."""
    moved = {name: getattr(other, name) for name in ("seed", "step", "rate", "across", "plane")}
    return scene.model_copy(update=moved) == other


class DescentMode(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        tips = tr("Descend $E_{aug}$, the penalty included."), tr("Descend $E_{in}$ alone, and compare with ridge.")
        self._buttons = (
            self.button(tr("With penalty"), lambda: self._choose(False), "with-penalty", tips[0]),
            self.button(tr("Early stopping"), lambda: self._choose(True), "early-stopping", tips[1]),
        )
        for each in self._buttons:
            each.setCheckable(True)
            each.setProperty("segment", True)
        row(*self._buttons, parent=self).setSpacing(2)
        self._left: tuple[Scene, Scene] | None = None  # the scenes before and after Early stopping was last pressed

    def _choose(self, stops_early: bool) -> None:
        """Early stopping starts from 0. Going back to the penalty returns to the start that it had."""
        before = self.store.scene
        if stops_early and not before.early_stop:
            self.store.edit(early_stop=True)
            self._left = before, self.store.scene
        elif not stops_early and self._left and _has_the_same_walk(before, self._left[1]):
            self.store.edit(early_stop=False, start=self._left[0].start)
        else:
            self.store.edit(early_stop=stops_early)
        self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        for stops_early, each in enumerate(self._buttons):
            each.setChecked(analysis.scene.early_stop == stops_early)


class DescentButtons(Control):
    def __init__(self, store: Store, player: Player) -> None:
        super().__init__(store)
        self._player = player
        self._play = self.button(tr("Play"), player.toggle_descent, "descend", tr("Take the steps, slowly at first."))
        one_step = self.button(
            tr("Step"), lambda: store.apply(lambda now: stepped(now, 1)), "one-step", tr("Take one step.")
        )
        rewind = self.button(tr("Rewind"), lambda: store.edit(step=0), "rewind", tr("Go back to step 0."))
        row(self._play, one_step, rewind, parent=self)

    def sync(self, analysis: Analysis) -> None:
        self._play.setText(tr("Pause") if self._player.is_descending else tr("Play"))
