"""The panels that the scene asks for, laid out. The others are hidden and do no work."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from regviz.model.scene import View
from regviz.view.canvas.panel_view import PanelView
from regviz.view.plot.axes import saved_views, viewports_from
from regviz.view.store import Store
from regviz.view.theme import THEMES, Theme
from regviz.view.workspaces import arrange

_GAP = 3


class PanelGrid(QWidget):
    menu_requested = Signal(str, QPoint)
    rearranged = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.views: dict[str, PanelView] = {}
        self._shown: tuple[str, ...] = ()
        self._theme, self._zoom = THEMES["light"], 1.0
        self._lit: int | None = None
        self.setMinimumSize(480, 360)

    def view(self, name: str) -> PanelView:
        if name not in self.views:
            view = self.views[name] = PanelView(name, self._store, self)
            view.hide()
            view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            view.pointed.connect(self._light)
            view.menu_requested.connect(self.menu_requested)
        return self.views[name]

    def shown(self) -> list[PanelView]:
        return [self.views[name] for name in self._shown]

    def refresh(self) -> None:
        if self._store.scene.panels != self._shown:
            self._lay_out()
            self.rearranged.emit()
        for view in self.shown():
            view.analysis, view.lit, view.theme, view.zoom = (
                self._store.analysis,
                self._lit,
                self._theme,
                self._zoom,
            )
            view.rebuild()

    def _lay_out(self) -> None:
        self._shown = self._store.scene.panels
        for name, view in self.views.items():
            if name not in self._shown:
                view.let_go()
                view.hide()
        for name, place in arrange(self._shown, self.width(), self.height(), gap=_GAP).items():
            view = self.view(name)
            view.setGeometry(*(int(length) for length in place))
            view.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shown = ()
        self.refresh()

    def set_look(self, theme: Theme, zoom: float) -> None:
        self._theme, self._zoom = theme, zoom

    def _light(self, weight: int | None) -> None:
        if weight != self._lit:
            self._lit = weight
            self.refresh()

    def current_views(self) -> tuple[View, ...]:
        return tuple(saved for view in self.shown() for saved in saved_views(view.objectName(), view.viewports))

    def set_views(self, views: tuple[View, ...] = (), frozen: bool = False) -> None:
        """Every plot that is not listed starts afresh."""
        for name in {*self.views, *self._store.scene.panels}:
            self.view(name).viewports, self.view(name).frozen = viewports_from(name, views), frozen

    def thaw(self) -> None:
        for view in self.views.values():
            view.frozen = False
