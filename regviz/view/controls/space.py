"""Choosing the picture of many weights, and the weights along its axes."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QSizePolicy

from regviz.charts.names import weight_name
from regviz.charts.panels import PANELS
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import fold_weight, slice_pair
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, row
from regviz.view.qt import configured
from regviz.view.state.store import Store

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "_")
_SPACES = ("fold", "slice")
_AUTOMATIC = -1


def _offered(scene: Scene) -> set[str]:
    return {space for name in scene.panels if "space" in PANELS[name].reads for space in PANELS[name].spaces}


def _on_show(scene: Scene) -> str:
    """Return "fold" or "slice". Some panels have only one of the two pictures, whatever the scene asks for."""
    offered = _offered(scene)
    return offered.pop() if len(offered) == 1 else scene.space


class SpaceChoice(Control):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._space = configured(QComboBox(), objectName="space-choice")
        self._space.addItems([tr("Fold"), tr("Slice")])
        self._space.currentIndexChanged.connect(lambda index: store.edit(space=_SPACES[index]))
        self._axes = [configured(QComboBox(), objectName=f"plane-{axis}") for axis in ("across", "up")]
        self._offered: object = None
        tip = tr("The fold shows every weight at once. The slice shows two, with the others held at their optimum.")
        self.describe(self._space, tr("Picture"), tip)
        for axis, name in enumerate((tr("The weight across"), tr("The weight up"))):
            self.describe(self._axes[axis], name, name)
            self._axes[axis].currentIndexChanged.connect(partial(self._picked, axis))
        for box in (self._space, *self._axes):
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row(self._space, *self._axes, parent=self)

    def _picked(self, axis: int, _index: int) -> None:
        weight = self._axes[axis].currentData()

        def change(analysis: Analysis) -> Scene:
            if weight == _AUTOMATIC:
                return analysis.scene.replace(plane=None, across=None, plane_chosen=False, probe=None)
            if _on_show(analysis.scene) == "fold":
                return changed(analysis, across=weight, plane_chosen=True)
            pair = list(slice_pair(analysis))
            if pair[1 - axis] == weight:
                pair.reverse()
            pair[axis] = weight
            return changed(analysis, plane=tuple(pair), plane_chosen=True)

        self.store.apply(change)
        self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        scene = analysis.scene
        is_fold = _on_show(scene) == "fold"
        self._space.setEnabled(len(_offered(scene)) > 1)
        with QSignalBlocker(self._space):
            self._space.setCurrentIndex(_SPACES.index(_on_show(scene)))
        self._axes[1].setVisible(not is_fold)
        weights = [q for q, factor in enumerate(analysis.gamma) if factor > 0 or not is_fold]
        offered = weights, scene.raw_basis, analysis.sample.data.x_names
        if offered != self._offered:
            self._offered = offered
            for box in self._axes:
                self._offer(box, analysis, weights)
        with suppress(Unavailable):
            shown = [fold_weight(analysis)] if is_fold else slice_pair(analysis)
            for box, weight in zip(self._axes, shown, strict=False):
                with QSignalBlocker(box):
                    box.setCurrentIndex(box.findData(weight))

    def _offer(self, box: QComboBox, analysis: Analysis, weights: list[int]) -> None:
        with QSignalBlocker(box):
            box.clear()
            for weight in weights:
                name = self.plain(weight_name(analysis, weight))
                box.addItem(
                    name.translate(_SUBSCRIPTS) if analysis.scene.inputs == 1 or not analysis.scene.imported else name,
                    weight,
                )
            box.addItem(tr("Pick for me"), _AUTOMATIC)
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
