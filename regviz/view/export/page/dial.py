"""One of the window's controls, worked off screen, so that a page's slider has the same travel, label and readings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import shiboken6
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QLineEdit, QSlider, QSpinBox

from regviz.charts.style.theme import EM
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.controls.base import Control
from regviz.view.controls.catalogue import CONTROLS, Kit
from regviz.view.painting.text import font
from regviz.view.state.player import Player
from regviz.view.state.store import Store

_SEEDS = 12


class Dial:
    """A slider, a spin box or a list of choices. Its places are whole numbers."""

    def __init__(self, name: str, control: Control, widget: QSlider | QSpinBox | QComboBox) -> None:
        self._name, self._control, self._widget = name, control, widget
        self.is_continuous = isinstance(widget, QSlider)

    @property
    def label(self) -> str:
        """As HTML."""
        return self._control.findChildren(QLabel)[0].text()

    def place_of(self, analysis: Analysis) -> int:
        self._control.sync(analysis)
        return self._widget.currentIndex() if isinstance(self._widget, QComboBox) else self._widget.value()

    def reading(self, analysis: Analysis) -> str:
        self._control.sync(analysis)
        if isinstance(self._widget, QComboBox):
            return self._widget.currentText()
        return self._control.findChildren(QLineEdit)[0].text()

    def travel(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        """From end to end in about `count` stops. `start` is one of them, and others are where `through` have it."""
        wanted = [self.place_of(analysis) for analysis in through]
        own, store, widget = self.place_of(start), self._control.store, self._widget
        if not widget.isEnabled():
            return [start.scene]
        places = set(self._spread(own, count))
        if self.is_continuous:
            places -= {min(places, key=lambda place: abs(place - own))} - {min(places), max(places)}
        scenes = []
        for place in sorted({*places, own, *wanted}):
            store.show(start.scene)
            self._control.sync(start)
            (widget.setCurrentIndex if isinstance(widget, QComboBox) else widget.setValue)(place)
            if place == own or store.scene != start.scene:  # otherwise the control refused
                scenes.append(store.scene)
        return list(dict.fromkeys(scenes))

    def _spread(self, own: int, count: int) -> Sequence[int]:
        if isinstance(self._widget, QComboBox):
            return [place for place in range(self._widget.count()) if self._widget.itemText(place) != tr("Typed")]
        low, high = self._widget.minimum(), self._widget.maximum()
        if self._name == "seed":
            return range(own, min(own + min(count, _SEEDS), high + 1))
        is_a_large_count = not self.is_continuous and high - low > count  # its small values matter most
        spread = np.geomspace(low + 1, high + 1, count) - 1 if is_a_large_count else np.linspace(low, high, count)
        return np.rint(spread).astype(int).tolist()


@contextmanager
def dial_for(name: str, scene: Scene) -> Iterator[Dial | None]:
    """None for a control that has no travel, such as a button or a typed formula."""
    store, usual_font = Store(scene), QApplication.font()
    if usual_font.pixelSize() < 0:  # controls are laid out by the size in pixels that the window's theme gives it
        QApplication.setFont(font(EM))
    control = CONTROLS[name].make(Kit(store, Player(store), lambda: None))
    try:
        widgets = [*control.findChildren(QSlider), *control.findChildren(QSpinBox), *control.findChildren(QComboBox)]
        yield Dial(name, control, widgets[0]) if widgets and control.findChildren(QLabel) else None  # type: ignore[arg-type]
    finally:
        store.worker.close()
        shiboken6.delete(control)
        shiboken6.delete(store)
        if usual_font.pixelSize() < 0:
            QApplication.setFont(usual_font)
