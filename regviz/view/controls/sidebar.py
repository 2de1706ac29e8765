"""The column of controls. Each shows only while it matters."""

from collections.abc import Collection

from PySide6.QtWidgets import QGridLayout, QLabel, QVBoxLayout, QWidget

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.view.controls.catalogue import CONTROLS, SECTIONS, Kit
from regviz.view.controls.fields import Check
from regviz.view.qt import configured

_SLID_SETTINGS = (
    "lam",
    "C",
    "noise",
    "p",
    "l1_ratio",
    "correlation",
    "units",
    "step",
    "rate",
    "start",
)  # no control comes or goes with these
_LIVE_CONTROLS = (
    "lambda",
    "C",
    "noise",
    "p",
    "l1-ratio",
    "correlation",
    "units",
    "play",
    "plane",
    "step",
    "rate",
    "descend",
    "prior-width",
)


class Sidebar(QWidget):
    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self.controls = {name: entry.make(kit) for name, entry in CONTROLS.items()}
        self._headings: dict[str, QLabel] = {}
        self._settings: object = None
        self._shown: list[str] = []
        layout = configured(QVBoxLayout(self), spacing=2)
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
        """Put the ticks two to a row, to fit a small screen. The shortest go left, so that none is clipped."""
        checks = [self.controls[name] for name in names if isinstance(self.controls[name], Check)]
        checks.sort(key=lambda check: check.sizeHint().width())
        pairs = sum(check.sizeHint().width() <= 9.7 * self.font().pixelSize() for check in checks) // 2
        for place, check in enumerate(checks):
            self._checks.removeWidget(check)
            if place < 2 * pairs:
                self._checks.addWidget(check, place % pairs, place // pairs)
            else:
                self._checks.addWidget(check, place - pairs, 0, 1, 2)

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
