"""The controls that put other fits beside the current one: the ghost, and the four fits' values of λ."""

from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.actions.pinning import pinned
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, row
from regviz.view.controls.fields import TextEntry
from regviz.view.state.store import Store


class Pinning(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        tip = tr("Keep this fit and region in grey, to compare with the next setting.")
        self._unpin = self.button(tr("Unpin"), lambda: store.edit(ghost=None), "unpin")
        row(self.button(tr("Pin as a ghost"), lambda: store.apply(pinned), "pin", tip), self._unpin, parent=self)

    def sync(self, analysis: Analysis) -> None:
        self._unpin.setEnabled(analysis.scene.ghost is not None)


class StripEntry(TextEntry):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "strip-lambdas")
        self.entry.setPlaceholderText(tr("Automatic"))
        self.lay_out(
            tr("Four fits"),
            self.entry,
            tip=tr("Four values of $λ$, such as 0, 0.01, 1, 100. Empty lets regviz choose."),
        )

    def entered(self, analysis: Analysis, text: str) -> Scene:
        return changed(analysis, strip_lambdas=text)

    def sync(self, analysis: Analysis) -> None:
        self.show_text(", ".join(f"{lam:.10g}" for lam in analysis.scene.strip_lambdas or ()))
