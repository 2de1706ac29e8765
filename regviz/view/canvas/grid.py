"""The panels that the scene asks for, laid out. The others are hidden and do no work."""

import time

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from regviz.charts.camera import Cameras
from regviz.charts.chart import Pointing
from regviz.charts.style.theme import THEMES, Theme
from regviz.charts.workspaces import arrange_on_screen
from regviz.model.scene.settings import View
from regviz.view.canvas.panel_view import PanelView
from regviz.view.qt import timer
from regviz.view.state.store import Store

_GAP = 3
_GLIDE_SECONDS = 0.35


class PanelGrid(QWidget):
    menu_requested = Signal(str, QPoint)
    rearranged = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.views: dict[str, PanelView] = {}
        self._cameras = Cameras()
        self._shown: tuple[str, ...] = ()
        self._theme, self._zoom = THEMES["light"], 1.0
        self._pointing, self._pointed_in = Pointing(), store.scene
        self._glide_timer = timer(self, interval=15, timeout=self._glide)
        self._glided_at = 0.0
        self.setMinimumSize(480, 360)

    def view(self, name: str) -> PanelView:
        if name not in self.views:
            view = self.views[name] = PanelView(name, self._store, self)
            view.viewports = self._cameras.of(name)
            view.hide()
            view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            view.pointed.connect(self._point)
            view.looked.connect(self._store.redraw)
            view.menu_requested.connect(self.menu_requested)
        return self.views[name]

    def shown(self) -> list[PanelView]:
        return [self.views[name] for name in self._shown]

    def refresh(self) -> None:
        store = self._store
        is_rearranged = store.scene.panels != self._shown
        if is_rearranged:
            self._lay_out()
            self.rearranged.emit()
        if store.scene is not self._pointed_in:  # a hypothesis pointed at belongs to the scene that it was found in
            self._pointing = Pointing(self._pointing.weight)
        for view in self.shown():
            view.analysis, view.pointing = store.analysis, self._pointing
            view.theme, view.zoom = self._theme, self._zoom
            view.motion = "hold" if store.is_in_gesture else "jump" if is_rearranged else "glide"
            view.rebuild()
        if self.is_gliding and not self._glide_timer.isActive():
            self._glided_at = time.monotonic()
            self._glide_timer.start()

    @property
    def is_gliding(self) -> bool:
        return bool(self._cameras.gliding())

    def _glide(self) -> None:
        now, viewports = time.monotonic(), self._cameras.gliding()
        if not viewports or self._store.is_in_gesture:
            self._glide_timer.stop()
            return
        for viewport in viewports:
            viewport.advance((now - self._glided_at) / _GLIDE_SECONDS)
        self._glided_at = now
        self._store.redraw()

    def _lay_out(self) -> None:
        self._shown = self._store.scene.panels
        for name, view in self.views.items():
            if name not in self._shown:
                view.let_go()
                view.hide()
        for name, place in arrange_on_screen(self._shown, self.width(), self.height(), _GAP).items():
            view = self.view(name)
            view.setGeometry(*(int(length) for length in place))
            view.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shown = ()
        self.refresh()

    def set_look(self, theme: Theme, zoom: float) -> None:
        self._theme, self._zoom = theme, zoom

    def _point(self, pointing: Pointing) -> None:
        if pointing != self._pointing:
            self._pointing, self._pointed_in = pointing, self._store.scene
            self.refresh()

    def current_views(self) -> tuple[View, ...]:
        return self._cameras.saved(self._shown)

    def set_views(self, views: tuple[View, ...] = ()) -> None:
        """Point the cameras at these views. Every plot that is not listed starts afresh."""
        self._cameras = Cameras(views)
        for name, view in self.views.items():
            view.viewports = self._cameras.of(name)
