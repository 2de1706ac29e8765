"""The tabs, and the progress of background work."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QProgressBar, QSizePolicy, QTabBar, QToolButton, QWidget

from regviz.files.lessons import wording
from regviz.files.topics import topics
from regviz.language import tr
from regviz.view.controls.base import button, row
from regviz.view.qt import configured
from regviz.view.shell.tabs import Tabs
from regviz.view.state.store import Store

_ALWAYS_SHOWN = 7  # the other topics are in a menu, and the last one chosen has a tab after these


class TopBar(QWidget):
    def __init__(self, store: Store, tabs: Tabs) -> None:
        super().__init__()
        self._store, self._chooser, self._names = store, tabs, list(topics())
        self._checked_for: object = None
        self.tabs = configured(QTabBar(), objectName="workspaces", drawBase=False, expanding=False)
        self.tabs.setAccessibleName(tr("Topics"))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        more = configured(QToolButton(), objectName="more-workspaces", autoRaise=True, text=tr("More"))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = configured(QMenu(more), toolTipsVisible=True)
        more.setMenu(self._menu)
        for index, (name, topic) in enumerate(topics().items()):
            self.tabs.addTab(wording(topic.title))
            if index >= _ALWAYS_SHOWN:
                self.tabs.setTabVisible(index, False)
                self._menu.addAction(wording(topic.title), partial(tabs.choose, name))
        self.tabs.currentChanged.connect(lambda index: tabs.choose(self._names[index]))
        self._progress = configured(QProgressBar(), objectName="progress", maximum=100, textVisible=False)
        self._progress.setFixedSize(70, 8)
        self._progress.setAccessibleName(tr("Computing…"))
        self._cancel = button(tr("Cancel"), store.worker.stop, "cancel")
        self._resume = button(tr("Resume"), store.worker.restart, "resume")
        row(self.tabs, more, self._progress, self._cancel, self._resume, parent=self).insertStretch(2, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(max(self.tabs.sizeHint().height(), self._cancel.sizeHint().height()) + 2)

    def add_command(self, command: QAction) -> None:
        """Put it at the foot of the menu of other topics."""
        self._menu.addSeparator()
        self._menu.addAction(command)

    def sync(self) -> None:
        state = self._store.own_scene, self._chooser.name, self._chooser.is_shared, self.tabs.currentIndex()
        if not self._store.is_in_gesture and state != self._checked_for:
            self._checked_for = state
            with QSignalBlocker(self.tabs):
                self._sync_tabs()
        worker = self._store.worker
        fraction = worker.fraction
        self._progress.setVisible(fraction is not None)
        self._progress.setValue(round(100 * (fraction or 0)))
        self._cancel.setVisible(fraction is not None)
        self._resume.setVisible(fraction is None and worker.is_stopped)

    def _sync_tabs(self) -> None:
        current = self._names.index(self._chooser.name)
        for index, (name, topic) in enumerate(topics().items()):
            reason = self._chooser.why_disabled(name)
            self.tabs.setTabEnabled(index, not reason)
            self.tabs.setTabToolTip(index, reason or wording(topic.asks))
            if index >= _ALWAYS_SHOWN:
                entry = self._menu.actions()[index - _ALWAYS_SHOWN]
                entry.setEnabled(not reason)
                entry.setToolTip(self.tabs.tabToolTip(index))
        if not self.tabs.isTabVisible(current):
            for index in range(_ALWAYS_SHOWN, self.tabs.count()):
                self.tabs.setTabVisible(index, index == current)
            self.tabs.updateGeometry()
        self.tabs.setCurrentIndex(current)
