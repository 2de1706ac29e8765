"""The column of controls. Each shows only while it matters."""

from collections.abc import Collection

from PySide6.QtWidgets import QGridLayout, QLabel, QVBoxLayout, QWidget

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.view.controls.catalogue import CONTROLS, SECTIONS, Kit
from regviz.view.controls.fields import (
    Check,
)
from regviz.view.qt import configured

_SLID_SETTINGS = ("lam", "C", "noise", "p", "l1_ratio", "correlation", "units")  # no control comes or goes with these
_LIVE_CONTROLS = ("lambda", "C", "noise", "p", "l1-ratio", "correlation", "units", "play", "plane")


class Sidebar(QWidget):
    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self.controls = {name: entry.make(kit) for name, entry in CONTROLS.items()}
        self._headings: dict[str, QLabel] = {}
        self._settings: object = None
        self._shown: list[str] = []
        layout = configured(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(0, 0, 0, 0)
        for title, section in SECTIONS.items():
            if title:
                self._headings[title] = QLabel(tr(title))
                self._headings[title].setProperty("role", "heading")
                layout.addWidget(self._headings[title])
            for name in section:
                if not isinstance(self.controls[name], Check):
                    layout.addWidget(self.controls[name])
        self._checks = configured(QGridLayout(), spacing=3)
        layout.addLayout(self._checks)
        self._pack_checks(list(CONTROLS))

    def _pack_checks(self, names: list[str]) -> None:
        """Two to a row, where both are short, so that the sidebar fits a small screen."""
        place, half = 0, 9.7 * self.font().pixelSize()
        for check in (self.controls[name] for name in names if isinstance(self.controls[name], Check)):
            columns = 1 if check.sizeHint().width() <= half else 2
            place += place % columns
            self._checks.removeWidget(check)
            self._checks.addWidget(check, *divmod(place, 2), 1, columns)
            place += columns

    def sync(self, analysis: Analysis, only: Collection[str] | None = None) -> None:
        """`only` limits the controls to those that a lesson's step needs."""
        scene = analysis.scene
        settings = only, vars(scene) | dict.fromkeys(_SLID_SETTINGS)
        is_new = settings != self._settings
        if is_new:
            self._settings = settings
            self._shown = [name for name, entry in CONTROLS.items() if entry.matters(scene)]
            self._shown = [name for name in self._shown if only is None or name in only]
            for name, control in self.controls.items():
                control.setVisible(name in self._shown)
            self._pack_checks(self._shown)
            for title, heading in self._headings.items():
                heading.setVisible(only is None and not SECTIONS[title].keys().isdisjoint(self._shown))
        for name in self._shown:
            if is_new or name in _LIVE_CONTROLS:
                self.controls[name].sync(analysis)
