"""The column of controls: a topic's or a step's own few, and the rest behind *More settings*."""

from collections.abc import Collection

import shiboken6
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.view.controls.catalogue import CONTROLS, SECTIONS, Kit
from regviz.view.controls.fields import Check
from regviz.view.qt import configured

# No control comes or goes with these settings, and only these controls change with them.
_SLID_SETTINGS = ("lam", "C", "prior_width", "noise", "p", "l1_ratio", "correlation", "units", "step", "rate", "start")
_LIVE_CONTROLS = {"lambda", "C", "noise", "p", "l1-ratio", "correlation", "units", "prior-width"}
_LIVE_CONTROLS |= {"play", "plane", "step", "rate", "descend", "resample"}
_NARROW_TICK = 9.7  # ems; two such fit in a row


class Sidebar(QWidget):
    unfolded = Signal(bool)
    rearranged = Signal()

    def __init__(self, kit: Kit, is_unfolded: bool) -> None:
        super().__init__()
        self.controls = {name: entry.make(kit) for name, entry in CONTROLS.items()}
        self._headings = {title: QLabel(tr(title), self) for title in SECTIONS if title}
        for heading in self._headings.values():
            heading.setProperty("role", "heading")
        for control in self.controls.values():
            control.setParent(self)
        self._more = configured(QToolButton(self), objectName="more-settings", autoRaise=True, text=tr("More settings"))
        self._more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more.setCheckable(True)
        self._more.setChecked(is_unfolded)
        self._more.toggled.connect(self.unfolded)
        self._settings: object = None
        self._arrangement: object = None
        self._shown: list[str] = []
        self._rows = QVBoxLayout(self)
        self._in_order: list[QWidget] = []

    @property
    def is_unfolded(self) -> bool:
        return self._more.isChecked()

    def in_tab_order(self) -> list[QWidget]:
        return self._in_order

    def sync(self, analysis: Analysis, own: Collection[str], can_unfold: bool, has_details: bool) -> None:
        """Show those of the `own` controls that matter to this scene, and any others if they are unfolded."""
        scene, is_unfolded = analysis.scene, can_unfold and self.is_unfolded
        settings = (
            own,
            can_unfold,
            is_unfolded,
            has_details,
            scene.prior_width is None,
            vars(scene) | dict.fromkeys(_SLID_SETTINGS),
        )
        is_new = settings != self._settings
        if is_new:
            self._settings = settings
            mattering = [name for name, entry in CONTROLS.items() if entry.matters(scene)]
            first = [name for name in mattering if name in own]
            rest = [name for name in mattering if is_unfolded and name not in own and CONTROLS[name].unfolds(scene)]
            self._shown = [*first, *rest]
            if (arrangement := (first, rest, can_unfold)) != self._arrangement:
                self._arrangement = arrangement
                self._arrange(first, rest, can_unfold)
            for name in self._shown:
                self.controls[name].shows_details = is_unfolded or has_details
        for name in self._shown:
            if is_new or name in _LIVE_CONTROLS:
                self.controls[name].sync(analysis)

    def _arrange(self, first: list[str], rest: list[str], can_unfold: bool) -> None:
        before, self._in_order = [*self.controls.values(), *self._headings.values(), self._more], []
        shiboken6.delete(self._rows)  # at once: a layout that outlives its widgets crashes Qt
        self._rows = configured(QVBoxLayout(self), spacing=2)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._add_controls(first)
        if can_unfold:
            self._more.setArrowType(Qt.ArrowType.DownArrow if self.is_unfolded else Qt.ArrowType.RightArrow)
            self._rows.addSpacing(6)
            self._add(self._more)
        for title, section in SECTIONS.items():
            names = [name for name in section if name in rest]
            if names and title:
                self._add(self._headings[title])
            self._add_controls(names)
        for widget in before:
            widget.setVisible(widget in self._in_order)
        self.rearranged.emit()

    def _add(self, widget: QWidget) -> None:
        self._rows.addWidget(widget)
        self._in_order.append(widget)

    def _add_controls(self, names: list[str]) -> None:
        """Ticks go last, two to a row to fit a small screen. The shortest go left, so that none is clipped."""
        controls = [self.controls[name] for name in names]
        for control in controls:
            if not isinstance(control, Check):
                self._add(control)
        ticks = sorted((each for each in controls if isinstance(each, Check)), key=lambda tick: tick.sizeHint().width())
        if not ticks:
            return
        grid = configured(QGridLayout(), spacing=3)
        self._rows.addLayout(grid)
        pairs = sum(tick.sizeHint().width() <= _NARROW_TICK * self.font().pixelSize() for tick in ticks) // 2
        for place, tick in enumerate(ticks):
            if place < 2 * pairs:
                grid.addWidget(tick, place % pairs, place // pairs)
            else:
                grid.addWidget(tick, place - pairs, 0, 1, 2)
        self._in_order += ticks
