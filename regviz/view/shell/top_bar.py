"""The workspace tabs, and the progress of background work."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QProgressBar, QSizePolicy, QTabBar, QToolButton, QWidget

from regviz.charts.workspaces import WORKSPACES, with_region, workspace_chosen
from regviz.language import tr
from regviz.view.controls.base import button, row
from regviz.view.qt import configured
from regviz.view.state.store import Store

_SETS = list(WORKSPACES.values())
_TABS = 8  # the other workspaces are in a menu, and the last one shown has the ninth tab


class TopBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._own = store, _SETS[0]
        self.tabs = configured(
            QTabBar(),
            objectName="workspaces",
            drawBase=False,
            expanding=False,
        )
        self.tabs.setAccessibleName(tr("Workspaces"))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in [*map(tr, WORKSPACES), tr("My panels")]:
            self.tabs.addTab(title)
        more = configured(QToolButton(), objectName="more-workspaces", autoRaise=True, text=tr("More"))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setMenu(menu := QMenu(more))
        for index in range(_TABS, self.tabs.count()):
            self.tabs.setTabVisible(index, False)
            menu.addAction(self.tabs.tabText(index), partial(self._picked, index))
        self._own_entry = menu.actions()[-1]
        self.tabs.currentChanged.connect(self._picked)
        self._progress = configured(QProgressBar(), objectName="progress", maximum=100, textVisible=False)
        self._progress.setFixedSize(70, 8)
        self._progress.setAccessibleName(tr("Computing…"))
        self._cancel = button(tr("Cancel"), store.worker.stop, "cancel")
        self._resume = button(tr("Resume"), store.worker.restart, "resume")
        row(self.tabs, more, self._progress, self._cancel, self._resume, parent=self).insertStretch(2, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(max(self.tabs.sizeHint().height(), self._cancel.sizeHint().height()) + 2)

    def _picked(self, index: int) -> None:
        self._store.apply(lambda now: workspace_chosen(now, [*_SETS, self._own][index]))

    def sync(self) -> None:
        scene, worker = self._store.own_scene, self._store.worker
        panels = next((known for known in _SETS if with_region(known, scene.penalty) == scene.panels), scene.panels)
        current = [*_SETS, panels].index(panels)
        if panels not in _SETS:
            self._own = panels
        self._own_entry.setVisible(self._own not in _SETS)
        with QSignalBlocker(self.tabs):
            if current >= _TABS and not self.tabs.isTabVisible(current):
                for index in range(_TABS, self.tabs.count()):
                    self.tabs.setTabVisible(index, index == current)
                self.tabs.updateGeometry()
            self.tabs.setCurrentIndex(current)
        fraction = worker.fraction
        self._progress.setVisible(fraction is not None)
        self._progress.setValue(round(100 * (fraction or 0)))
        self._cancel.setVisible(fraction is not None)
        self._resume.setVisible(fraction is None and worker.is_stopped)
