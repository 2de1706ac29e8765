"""The widget of a continuous slider, with a box in which to type its value."""

from contextlib import suppress

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QVBoxLayout

from regviz.charts.sliders.continuous import LAST_POSITION, UNIT_SCALE, ContinuousSlider
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.actions.leading import leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.controls.base import Control, parse_number, rich_label, row, set_markup
from regviz.view.qt import configured
from regviz.view.screen_readers import SliderValue
from regviz.view.state.store import Store

_HANDLE = 16


class _JumpingSlider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press on the groove brings the handle there and starts the drag."""
        room, place = self.width() - _HANDLE, round(event.position().x()) - _HANDLE // 2
        handle = QStyle.sliderPositionFromValue(0, LAST_POSITION, self.value(), room)
        is_off_handle = abs(handle - place) > _HANDLE // 2
        if event.button() == Qt.MouseButton.LeftButton and is_off_handle:
            self.setSliderDown(True)
            self.setValue(QStyle.sliderValueFromPosition(0, LAST_POSITION, place, room))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not event.buttons():
            self.setSliderDown(False)


class SliderControl(Control):
    def __init__(self, store: Store, name: str, slider: ContinuousSlider) -> None:
        super().__init__(store)
        self._slider, self._scale = slider, UNIT_SCALE
        self._scaled_for = ""  # the penalty
        self._track = configured(
            _JumpingSlider(Qt.Orientation.Horizontal),
            objectName=name,
            maximum=LAST_POSITION,
            pageStep=LAST_POSITION // 10,
        )
        self._spoken = SliderValue(self._track, lambda position: self._scale.value(position), self._choose)
        self._entry = configured(
            QLineEdit(), objectName=f"{name}-entry", alignment=Qt.AlignmentFlag.AlignRight, maxLength=40
        )
        self._entry.setFixedWidth(round(6.3 * self.font().pixelSize()))
        self._held = rich_label(tr("kept"), self.notation, "muted")
        self._held.setToolTip(tr("It was set last, so it stays as it is when the data change."))
        self._held.hide()
        self._caption, self._label = rich_label("", self.notation), ""
        self._show_label(slider.label(store.analysis))
        header = row(self._caption, self._held, self._entry)
        header.insertStretch(1)
        layout = configured(QVBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(header)
        layout.addWidget(self._track)
        self.setFocusProxy(self._track)
        self._track.sliderPressed.connect(store.begin_gesture)
        self._track.sliderReleased.connect(store.end_gesture)
        self._track.valueChanged.connect(self._slid)
        self._entry.editingFinished.connect(self._typed)

    def _slid(self, position: int) -> None:
        self._choose(self._scale.value(position))

    def _choose(self, value: float) -> None:
        self.store.apply(lambda analysis: self._slider.with_value(analysis, value))

    def _typed(self) -> None:
        def change(analysis: Analysis) -> Scene:
            return self._slider.with_value(analysis, parse_number(self._entry.text(), self.plain(self._slider.symbol)))

        if self._entry.isModified():
            self._entry.setModified(False)
            self.store.apply(change)
            self.sync(self.store.analysis)

    def sync(self, analysis: Analysis) -> None:
        self._show_label(self._slider.label(analysis))
        self._held.setVisible(self.shows_details and self._slider.is_held(analysis))
        self.setEnabled(self._slider.is_enabled(analysis))
        if not self._track.isSliderDown():
            self._place_handle(analysis)
        reading = self._slider.reading(analysis)
        self._spoken.show(reading)
        if not self._entry.isModified() and reading != self._entry.text():
            self._entry.setText(reading)

    def _show_label(self, label: str) -> None:
        if label != self._label:
            self._label = label
            set_markup(self._caption, label, self.notation)
            self.describe(self._track, label)
            self.describe(self._entry, label)

    def _place_handle(self, analysis: Analysis) -> None:
        penalty = leading_penalty(analysis.scene).name
        # Like an axis, the scale holds still while anything is dragged.
        if not self.store.is_in_gesture or penalty != self._scaled_for:
            with suppress(Unavailable):
                self._scale, self._scaled_for = self._slider.scale(analysis), penalty
        value = self._slider.known_value(analysis)
        if self._scale.value(self._track.value()) != value:
            with QSignalBlocker(self._track):
                self._track.setValue(self._scale.position(value))
        self._track.setSingleStep(self._scale.step)
