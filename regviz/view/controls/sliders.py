"""The sliders, each with typed entry."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QVBoxLayout

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.edits import changed
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, parse_number, rich_label, row
from regviz.view.markup import plain
from regviz.view.qt import configured
from regviz.view.store import Store

STEPS = 1000
_HANDLE = 16


@dataclass(frozen=True)
class Scale:
    """Position 0 is a true 0. With `low` the rest is logarithmic; without, it goes as a power of the position."""

    high: float
    low: float | None = None
    power: float = 1.0
    whole: bool = False

    def value(self, position: int) -> float:
        if self.low is None or position == 0:
            value = self.high * (position / STEPS) ** self.power
        else:
            value = self.low * (self.high / self.low) ** ((position - 1) / (STEPS - 1))
        return float(round(value)) if self.whole else float(f"{value:.3g}")

    def position(self, value: float) -> int:
        if not value > 0:
            return 0
        value = min(value, self.high)
        if self.low is None:
            return round(STEPS * (value / self.high) ** (1 / self.power))
        return 1 + round((STEPS - 1) * math.log(max(value / self.low, 1)) / math.log(self.high / self.low))


class _JumpingSlider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press on the groove brings the handle there and starts the drag."""
        room, place = self.width() - _HANDLE, round(event.position().x()) - _HANDLE // 2
        is_off_handle = abs(QStyle.sliderPositionFromValue(0, STEPS, self.value(), room) - place) > _HANDLE // 2
        if event.button() == Qt.MouseButton.LeftButton and is_off_handle:
            self.setSliderDown(True)
            self.setValue(QStyle.sliderValueFromPosition(0, STEPS, place, room))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not event.buttons():
            self.setSliderDown(False)


class ValueSlider(Control):
    def __init__(self, store: Store, name: str, field: str, symbol: str, caption: str) -> None:
        super().__init__(store)
        self._field, self._symbol, self._scale = field, plain(symbol), Scale(1.0)
        self.slider = configured(
            _JumpingSlider(Qt.Orientation.Horizontal), objectName=name, maximum=STEPS, pageStep=STEPS // 10
        )
        self.entry = configured(
            QLineEdit(), objectName=f"{name}-entry", alignment=Qt.AlignmentFlag.AlignRight, maxLength=40
        )
        self.entry.setFixedWidth(round(6.3 * self.font().pixelSize()))
        self.held = rich_label(tr("held"), "muted")
        self.held.setToolTip(tr("It was set last, so it stays as it is when the data change."))
        self.held.hide()
        label = f"{symbol}\u2002{caption}"
        self.describe(self.slider, label)
        self.describe(self.entry, label)
        header = row(rich_label(label), self.held, self.entry)
        header.insertStretch(1)
        layout = configured(QVBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(header)
        layout.addWidget(self.slider)
        self.setFocusProxy(self.slider)
        self.slider.sliderPressed.connect(store.begin_gesture)
        self.slider.sliderReleased.connect(store.end_gesture)
        self.slider.valueChanged.connect(self._slid)
        self.entry.editingFinished.connect(self._typed)

    def reading(self, analysis: Analysis) -> tuple[float, Scale]:
        return getattr(analysis.scene, self._field), Scale(1.0)

    def _slid(self, position: int) -> None:
        self.store.edit(**{self._field: self._scale.value(position)})

    def _typed(self) -> None:
        def change(analysis: Analysis) -> Scene:
            return changed(analysis, **{self._field: parse_number(self.entry.text(), self._symbol)})

        if self.entry.isModified():
            self.entry.setModified(False)
            self.store.apply(change)
            self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        try:
            value, scale = self.reading(analysis)
        except Unavailable:
            own = getattr(analysis.scene, self._field)
            value, scale = math.nan if own is None else own, self._scale
        if not self.slider.isSliderDown():
            self._scale = scale
            if scale.value(self.slider.value()) != value:
                with QSignalBlocker(self.slider):
                    self.slider.setValue(scale.position(value))
            self.slider.setSingleStep(round(STEPS / scale.high) if scale.whole else STEPS // 100)
        text = "" if math.isnan(value) else "∞" if math.isinf(value) else f"{value:.5g}"
        if not self.entry.isModified() and text != self.entry.text():
            self.entry.setText(text)


class LambdaSlider(ValueSlider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "lambda", "lam", "$λ$", tr("strength"))

    def reading(self, analysis: Analysis) -> tuple[float, Scale]:
        self.held.setVisible(analysis.scene.lam is not None)
        self.setEnabled(analysis.scene.penalty != "l0")
        low, high = analysis.lambda_span
        return analysis.fit.lam, Scale(high, low)


class BudgetSlider(ValueSlider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "C", "C", "$C$", tr("budget"))

    def reading(self, analysis: Analysis) -> tuple[float, Scale]:
        scene = analysis.scene
        self.held.setVisible(scene.C is not None)
        if scene.penalty == "l0":
            return analysis.fit.C if scene.C is None else scene.C, Scale(scene.size, whole=True)
        low, high = analysis.budget_span
        return analysis.fit.C, Scale(high, low)


class NoiseSlider(ValueSlider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "noise", "noise", "$σ^2$", tr("noise"))

    def reading(self, analysis: Analysis) -> tuple[float, Scale]:
        return analysis.scene.noise, Scale(analysis.noise_limit, power=2.0)  # σ itself follows the hand evenly
