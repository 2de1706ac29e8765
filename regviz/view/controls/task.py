"""The choice between fitting a curve and classifying."""

from regviz.language import tr
from regviz.model.actions.class_edits import task_chosen
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, row
from regviz.view.state.store import Store
from regviz.view.state.waiting import PatientWorker


class TaskChoice(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        curves, classes = tr("Fit a curve to the values of $y$."), tr("Find the boundary between two classes.")
        self._curves = self.button(tr("Regression"), lambda: self._choose(False), "regression", curves)
        self._classes = self.button(tr("Classification"), lambda: self._choose(True), "classification", classes)
        for each in (self._curves, self._classes):
            each.setCheckable(True)
            each.setProperty("segment", True)
        row(self._curves, self._classes, parent=self).setSpacing(2)

    def _choose(self, classifies: bool) -> None:
        def change(analysis: Analysis) -> Scene:
            return task_chosen(Analysis(analysis.scene, PatientWorker(self.store.worker, self.window())), classifies)

        self.store.apply(change)
        self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        classifies = analysis.loss.classifies or analysis.scene.generates_classes
        self._curves.setChecked(not classifies)
        self._classes.setChecked(classifies)
