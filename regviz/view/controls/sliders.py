"""The sliders, each with typed entry."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QVBoxLayout

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.samples.domains import MAX_CORRELATION
from regviz.model.scene import Scene
from regviz.model.studies.travel import travel
from regviz.view.controls.base import Control, parse_number, rich_label, row
from regviz.view.qt import configured
from regviz.view.state.store import Store

STEPS = 1000
_HANDLE = 16


@dataclass(frozen=True)
class Scale:
    """Between a place on the slider, from 0 to 1, and its value."""

    value_at: Callable[[float], float]
    place_of: Callable[[float], float]
    step: int = STEPS // 100  # of an arrow key
    starts_at_zero: bool = True

    @classmethod
    def up_to(cls, high: float, power: float = 1.0) -> Self:
        return cls(lambda place: high * place**power, lambda value: min(value / high, 1.0) ** (1 / power))

    @classmethod
    def counting(cls, most: int) -> Self:
        return cls(lambda place: round(most * place), lambda value: min(value / most, 1.0), round(STEPS / most))

    def value(self, position: int) -> float:
        return float(f"{self.value_at(position / STEPS):.3g}")

    def position(self, value: float) -> int:
        """Position 0 is a true 0, and nothing else is, on a scale that starts there."""
        if not self.starts_at_zero:
            return round(STEPS * min(max(self.place_of(value), 0.0), 1.0))
        return max(round(STEPS * self.place_of(value)), 1) if value > 0 else 0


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
    digits = 5  # in its entry

    def __init__(self, store: Store, name: str, field: str, symbol: str, caption: str) -> None:
        super().__init__(store)
        self._field, self._symbol, self._scale = field, self.plain(symbol), Scale.up_to(1.0)
        self._scaled_for = ""  # the penalty
        self.slider = configured(
            _JumpingSlider(Qt.Orientation.Horizontal), objectName=name, maximum=STEPS, pageStep=STEPS // 10
        )
        self.entry = configured(
            QLineEdit(), objectName=f"{name}-entry", alignment=Qt.AlignmentFlag.AlignRight, maxLength=40
        )
        self.entry.setFixedWidth(round(6.3 * self.font().pixelSize()))
        self.held = rich_label(tr("held"), self.notation, "muted")
        self.held.setToolTip(tr("It was set last, so it stays as it is when the data change."))
        self.held.hide()
        label = f"{symbol}\u2002{caption}"
        self.describe(self.slider, label)
        self.describe(self.entry, label)
        header = row(rich_label(label, self.notation), self.held, self.entry)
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

    def reading(self, analysis: Analysis) -> float:
        return getattr(analysis.scene, self._field)

    def is_exact(self, analysis: Analysis) -> bool:
        """If not, the reading only places the handle."""
        return True

    def scale_for(self, analysis: Analysis) -> Scale:
        return Scale.up_to(1.0)

    def changes(self, value: float) -> dict[str, Any]:
        return {self._field: value}

    def _slid(self, position: int) -> None:
        self.store.edit(**self.changes(self._scale.value(position)))

    def _typed(self) -> None:
        def change(analysis: Analysis) -> Scene:
            return changed(analysis, **self.changes(parse_number(self.entry.text(), self._symbol)))

        if self.entry.isModified():
            self.entry.setModified(False)
            self.store.apply(change)
            self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        try:
            value, is_exact = self.reading(analysis), self.is_exact(analysis)
        except Unavailable:
            own = getattr(analysis.scene, self._field)
            value, is_exact = math.nan if own is None else own, True
        if not self.slider.isSliderDown():
            # Like an axis, the scale holds still while anything is dragged.
            if not self.store.is_in_gesture or analysis.scene.penalty != self._scaled_for:
                with suppress(Unavailable):
                    self._scale, self._scaled_for = self.scale_for(analysis), analysis.scene.penalty
            if self._scale.value(self.slider.value()) != value:
                with QSignalBlocker(self.slider):
                    self.slider.setValue(self._scale.position(value))
            self.slider.setSingleStep(self._scale.step)
        text = "" if math.isnan(value) or not is_exact else "∞" if math.isinf(value) else f"{value:.{self.digits}g}"
        if not self.entry.isModified() and text != self.entry.text():
            self.entry.setText(text)


class LambdaSlider(ValueSlider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "lambda", "lam", "$λ$", tr("strength"))

    def reading(self, analysis: Analysis) -> float:
        self.held.setVisible(analysis.scene.lam is not None)
        self.setEnabled(not analysis.penalty.counts_weights)
        return analysis.fit.lam

    def is_exact(self, analysis: Analysis) -> bool:
        return analysis.fit.has_lambda

    def scale_for(self, analysis: Analysis) -> Scale:
        table = travel(analysis)
        return Scale(table.lambda_at, table.place_of_lambda)


class BudgetSlider(ValueSlider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "C", "C", "$C$", tr("budget"))

    def reading(self, analysis: Analysis) -> float:
        self.held.setVisible(analysis.scene.C is not None)
        return analysis.fit.C

    def scale_for(self, analysis: Analysis) -> Scale:
        if analysis.penalty.counts_weights:
            return Scale.counting(max(sum(factor > 0 for factor in analysis.gamma), 1))
        table = travel(analysis)
        return Scale(table.budget_at, table.place_of_budget)


class PowerSlider(ValueSlider):
    """Even in 1/p, with a notch at the diamond, at the circle and at the square."""

    _PLACES = 0.0, 0.28, 0.33, 0.61, 0.66, 0.97
    _INVERSES = 2.0, 1.0, 1.0, 0.5, 0.5, 0.05

    def __init__(self, store: Store) -> None:
        super().__init__(store, "p", "p", "$p$", tr("shape"))

    def changes(self, value: float) -> dict[str, Any]:
        """It is also on show beside another penalty's fit, which would not follow it."""
        return {"p": value, "penalty": "lp"}

    def scale_for(self, analysis: Analysis) -> Scale:
        def value_at(place: float) -> float:
            return (
                math.inf
                if place > self._PLACES[-1]
                else round(1 / float(np.interp(place, self._PLACES, self._INVERSES)), 2)
            )

        def place_of(p: float) -> float:
            return 1.0 if math.isinf(p) else float(np.interp(-1 / p, np.negative(self._INVERSES), self._PLACES))

        return Scale(value_at, place_of)


class NoiseSlider(ValueSlider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "noise", "noise", "$σ^2$", tr("noise"))

    def scale_for(self, analysis: Analysis) -> Scale:
        return Scale.up_to(analysis.noise_limit, power=2.0)  # σ itself follows the hand evenly


class CorrelationSlider(ValueSlider):
    """Even in the angle between the inputs, which the valley's width follows. A negative value can be typed."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "correlation", "correlation", "$ρ$", tr("correlation"))

    def scale_for(self, analysis: Analysis) -> Scale:
        widest = math.asin(MAX_CORRELATION)
        return Scale(lambda place: math.sin(place * widest), lambda value: math.asin(value) / widest)


class UnitsSlider(ValueSlider):
    """From a tenth to ten times, with a notch at 1."""

    _PLACES = 0.0, 0.48, 0.52, 1.0
    _DECADES = -1.0, 0.0, 0.0, 1.0

    def __init__(self, store: Store) -> None:
        super().__init__(store, "units", "units", "$u$", tr("units of $x_2$"))

    def scale_for(self, analysis: Analysis) -> Scale:
        def place_of(units: float) -> float:
            return 0.5 if units == 1 else float(np.interp(math.log10(units), self._DECADES, self._PLACES))

        def value_at(place: float) -> float:
            return 10 ** float(np.interp(place, self._PLACES, self._DECADES))

        return Scale(value_at, place_of, step=STEPS // 40, starts_at_zero=False)
