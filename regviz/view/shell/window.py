"""The main window: it puts the parts together, and redraws them once a frame."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QDialog, QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from regviz.bundled import RESOURCES
from regviz.charts.panels import check_panels
from regviz.charts.style.notation import notation_of
from regviz.charts.style.theme import PRESENTATION_ZOOM, Theme
from regviz.charts.topic_rules import is_offered, topic_for
from regviz.files.copies import delete_copy
from regviz.files.lessons import lessons
from regviz.language import tr
from regviz.model.actions.titles import Title, typed_titles, with_titles
from regviz.model.scene import Scene
from regviz.model.scene.settings import View
from regviz.view.appearance import apply_language, apply_theme, chosen_theme
from regviz.view.canvas.grid import PanelGrid
from regviz.view.controls.catalogue import Kit
from regviz.view.controls.readouts import Readouts
from regviz.view.dialogs.add_step import AddStepDialog
from regviz.view.lessons.course import Course
from regviz.view.lessons.progress import LessonProgress
from regviz.view.qt import Soon, configured
from regviz.view.shell.documents import Documents
from regviz.view.shell.exports import Exports
from regviz.view.shell.left_column import LeftColumn
from regviz.view.shell.menus import Menus, WindowParts
from regviz.view.shell.notice import Notice
from regviz.view.shell.recovery import Recovery, work_name
from regviz.view.shell.tabs import Tabs
from regviz.view.shell.top_bar import TopBar
from regviz.view.state.player import Player
from regviz.view.state.preferences import Preferences
from regviz.view.state.store import Store

_TITLE_BAR = QSize(4, 32)
_DIALOG_CHECK_MS = 200


def _delete_copies(copies: list[Path]) -> None:
    for copy in copies:
        delete_copy(copy)


class Window(QMainWindow):
    def __init__(self, scene: Scene, topic: str | None = None) -> None:
        check_panels(scene.panels)
        super().__init__()
        configured(self, objectName="regviz", acceptDrops=True, windowIcon=QIcon(str(RESOURCES / "icon.svg")))
        self.preferences = Preferences()
        self.progress = LessonProgress(self.preferences)
        self.is_presenting = self._leaves_recovery_copy = self._has_warned_of_recovery = False
        self._apply_look()
        self.store = store = Store(scene.replace(views=()), self)
        self.course, self.player = Course(store), Player(store)
        self.grid, self.readouts, self.notice = PanelGrid(store), Readouts(), Notice()
        self.documents = Documents(self, store, self.grid, self.course, self.notice, self.preferences)
        self.tabs = Tabs(self, store, self.documents, self.grid, self.preferences, topic or topic_for(scene))
        self.recovery = Recovery(store, self.tabs.work)
        self.exports = Exports(self, store, self.documents, self.notice.tell)
        self._own_views: tuple[View, ...] = ()
        self._frame = Soon(self, self.refresh)
        self._chrome: list[QWidget] = []

        centre = QWidget()
        self.setCentralWidget(centre)
        self._columns, self._rows = (
            configured(QHBoxLayout(centre), spacing=0),
            configured(QVBoxLayout(), spacing=3),
        )
        self._columns.setContentsMargins(0, 0, 3, 3)
        self._columns.addLayout(self._rows, 1)
        for widget in (self.notice, self.grid, self.readouts):
            self._rows.addWidget(widget, int(widget is self.grid))
        self.grid.set_views(scene.views)
        self.rebuild()

        self.grid.rearranged.connect(self.order_tabs)
        store.changed.connect(self._frame.start)
        store.redraw_wanted.connect(self._frame.start)
        store.changed.connect(self._clear_outdated_notice)
        store.worker.advanced.connect(self._frame.start)
        store.refused.connect(self.notice.complain)
        store.titles_removed.connect(self._offer_titles_back)
        self.recovery.tried.connect(self._report_recovery)
        self.tabs.moved.connect(self._frame.start)
        self.course.entering.connect(self._keep_own_views)
        self.course.moved.connect(self._show_step)
        self.course.answered.connect(self._frame.start)
        self.player.stopped.connect(self._frame.start)
        QApplication.styleHints().colorSchemeChanged.connect(self.rebuild)
        if not self.restoreGeometry(self.preferences.blob("geometry")):
            self.resize((self.screen().availableSize() - _TITLE_BAR).boundedTo(QSize(1440, 900)))

    def _apply_look(self) -> tuple[Theme, float]:
        theme = chosen_theme(self.preferences.text("theme", "system"))
        zoom = PRESENTATION_ZOOM if self.is_presenting else 1.0
        apply_theme(theme, zoom)
        return theme, zoom

    def rebuild(self) -> None:
        """Make again all that depends on the language, the notation, the theme or the size of type."""
        theme, zoom = self._apply_look()
        self._symbols = notation_of(self.store.scene).symbols
        self.grid.set_look(theme, zoom)
        self.readouts.set_look(theme, zoom)
        for action in self.actions():
            self.removeAction(action)
            action.setShortcuts([])
        for widget in self._chrome:
            widget.hide()
            widget.deleteLater()
        kit = Kit(self.store, self.player, self.documents.reset, self._offers, self.tabs.choose_weights)
        is_unfolded = bool(self.preferences.text("more-settings"))
        self.left_column = LeftColumn(kit, self.course, self.tabs, theme, self.is_presenting, is_unfolded)
        self.top_bar, self.menus = TopBar(self.store, self.tabs), Menus(self._parts())
        self.top_bar.add_command(self.menus.commands["share"])
        self._chrome = [self.left_column, self.top_bar]
        self._columns.insertWidget(0, self.left_column)
        self._rows.insertWidget(0, self.top_bar)
        self.setMenuBar(self.menus)
        self.menus.setVisible(not self.is_presenting)
        self.left_column.arrowed.connect(self.turn_page)
        self.left_column.sidebar.unfolded.connect(self._unfold)
        self.left_column.sidebar.rearranged.connect(self.order_tabs)
        self.grid.menu_requested.connect(self.menus.show_panel_menu)
        self.refresh()
        self.order_tabs()
        self.left_column.take_focus()

    def _offers(self, setting: str, value: object) -> bool:
        return self.course.lesson is not None or is_offered(self.tabs.topic, self.store.scene, setting, value)

    def _unfold(self, is_unfolded: bool) -> None:
        self.preferences.set("more-settings", "yes" if is_unfolded else "")
        self._frame.start()

    def _sync_readouts(self) -> None:
        """A topic shows its own few, and the objective comes with *More settings*."""
        if self.course.lesson is not None:
            self.readouts.sync(self.store.analysis, self.course.readouts)
        elif self.left_column.sidebar.is_unfolded and not self.is_presenting:
            self.readouts.sync(self.store.analysis)
        else:
            shown = self.tabs.topic.readouts
            if shown and self.store.scene.imported:  # it may have no held-out rows
                shown = [*shown, "e_cv"]
            self.readouts.sync(self.store.analysis, shown, has_headline=shown is None or "e_aug" in shown)

    def _parts(self) -> WindowParts:
        parts = self.store, self.player, self.course, self.grid, self.documents, self.exports, self.preferences
        commands = self.present, self.prefer, self.turn_page, self.reset_views, self.choose_notation, self.add_step
        return WindowParts(self, *parts, self.progress, self.tabs, self.is_presenting, *commands)

    def order_tabs(self) -> None:
        """Tab goes down the sidebar, then through the tabs and the panels."""
        parts = self.left_column.in_tab_order(), [self.top_bar, self.notice], self.grid.shown()
        widgets = [w for part in parts for parent in part for w in (parent, *parent.findChildren(QWidget))]
        stops = [w for w in widgets if w.focusPolicy() & Qt.FocusPolicy.TabFocus and w.window() is self]
        for one, following in pairwise(w for w in stops if w.focusProxy() is None):
            self.setTabOrder(one, following)

    def refresh(self) -> None:
        store = self.store
        self._frame.stop()
        if notation_of(store.scene).symbols != self._symbols:
            self._respell()
            return
        with store.worker.frame():
            if self.grid.isVisible():  # first, since a panel that solves the whole path gives the fit a warm start
                self.grid.refresh()
            self.left_column.sync()
            self._sync_readouts()
        self.menus.sync()
        if QApplication.activeModalWidget() is None:  # the export dialog's preview has jobs of its own
            store.worker.drop_unwanted()
        self._show_bars()
        self._columns.activate()  # the progress bar paints the window at once, so the panels need their sizes by then
        self.top_bar.sync()
        title = " — ".join(filter(None, (self.documents.current.name, "regviz")))
        self.setWindowTitle(f"*{title}" if self.tabs.has_unsaved_work else title)

    def _respell(self) -> None:
        """Another loss may rename the errors, and the control that chose it keeps the focus."""
        name = (self.focusWidget() or self).objectName()
        self.rebuild()
        for part in self._chrome:
            if name and (again := part.findChild(QWidget, name)):
                again.setFocus()

    def _clear_outdated_notice(self) -> None:
        """The notice stays during a drag, because the panels would grow into its room."""
        if not self.store.is_in_gesture:
            self.notice.hide_if_outdated()

    def _offer_titles_back(self, titles: list[Title]) -> None:
        quoted = ", ".join(f"“{words}”" for _, words in titles)
        text = tr("The picture has changed, so exported figures no longer say {titles}.", titles=quoted)
        put_back = partial(self.store.apply, lambda now: with_titles(now.scene, titles))
        self.notice.tell(text, (tr("Keep my words"), put_back), (tr("Close"), self.notice.hide))
        self.notice.hide_when(lambda: set(titles) <= set(typed_titles(self.store.scene)))

    def _report_recovery(self, problem: str) -> None:
        """Say once that work is not being copied, if there is any to lose, and take that back when it is again."""
        if self._has_warned_of_recovery and not problem:
            self._has_warned_of_recovery = False
            self._clear_outdated_notice()
        elif problem and self.tabs.has_unsaved_work and not (self._has_warned_of_recovery or self.store.is_in_gesture):
            self._has_warned_of_recovery = True
            text = tr("No recovery copy can be kept, so a crash would lose your unsaved work. {reason}", reason=problem)
            self.notice.tell(text, (tr("Save the scene"), self.documents.save))
            self.notice.hide_when(lambda: not (self._has_warned_of_recovery and self.tabs.has_unsaved_work))

    def _show_bars(self) -> None:
        in_lesson = self.course.lesson is not None
        self.top_bar.setVisible(not in_lesson)
        has_readouts = self.tabs.topic.readouts != [] or (
            self.left_column.sidebar.is_unfolded and not self.is_presenting
        )
        self.readouts.setVisible(not self.is_presenting if in_lesson else has_readouts)

    def greet(self) -> None:
        """Offer what a crash left behind or, on the first launch, the first lesson."""
        if copies := self.recovery.last_crash():
            forget = partial(_delete_copies, copies)
            text = tr("regviz did not close properly last time. Your work was kept.")
            self.notice.tell(text, (tr("Restore it"), lambda: self._restore(copies)), (tr("Discard it"), forget))
        elif (
            not self.preferences.text("greeted") and self.course.lesson is None and "lambda" in self.tabs.topic.controls
        ):
            greeted_on = self.tabs.name
            text = tr("New here? Drag λ and watch, or let the lessons take you through it.")
            self.notice.tell(text, (tr("Start lesson 1"), lambda: self.course.go_to(next(iter(lessons().values())))))
            self.notice.hide_when(lambda: self.tabs.name != greeted_on)
            self.preferences.set("greeted", "yes")

    def _restore(self, copies: list[Path]) -> None:
        for copy in copies:
            if self.documents.restore(copy, Tabs.topic_of_work(work_name(copy))) and self.recovery.write():
                delete_copy(copy)

    def prefer(self, key: str, value: str) -> None:
        self.preferences.set(key, value)
        if key == "language":
            apply_language(value)
            self.notice.hide()
            self.store.worker.restart()  # a failed job holds its message in the old language
        self.rebuild()

    def choose_notation(self, name: str) -> None:
        """It is part of the scene, and is also what the next launch starts with."""
        self.preferences.set("notation", name)
        self.course.choose_notation(name)

    def add_step(self) -> None:
        self.store.interrupted.emit()
        scene = self.documents.snapshot()
        moved = tuple(view for view in scene.views if view.by_hand)
        dialog = AddStepDialog(scene.replace(views=moved), self.preferences, self)
        if dialog.exec():
            text = tr("It is now step {number} of {name}.", number=dialog.step_count, name=dialog.path.name)
            self.notice.tell(text, (tr("Show me"), partial(self._open_last_step, dialog.path)))
        dialog.deleteLater()

    def _open_last_step(self, path: Path) -> None:
        if self.documents.open(path) and (lesson := self.course.lesson) is not None:
            self.course.go_to(lesson, len(lesson.step) - 1)

    def present(self, is_on: bool) -> None:
        if is_on != self.is_presenting:
            self.is_presenting = is_on
            self.notice.hide()
            self.rebuild()
            state, full = self.windowState(), Qt.WindowState.WindowFullScreen
            self.setWindowState(state | full if is_on else state & ~full)

    def turn_page(self, way: int) -> None:
        """A clicker steps through the lesson, revealing each answer on its way, or else through the tabs."""
        step = self.course.step
        if step is None:
            self.tabs.turn(way)
        elif self.is_presenting and way > 0 and step.question and self.course.demonstration is None:
            self.course.answer(None)
        else:
            self.course.turn(way)

    def reset_views(self) -> None:
        self.grid.set_views()
        self.refresh()

    def _keep_own_views(self) -> None:
        self._own_views = self.grid.current_views()

    def _show_step(self) -> None:
        self.notice.hide()
        self.grid.set_views(self._own_views if self.course.lesson is None else self.store.scene.views)
        self.left_column.show_step()
        self.left_column.take_focus()
        if self.course.lesson is not None:
            self.progress.note(self.course.lesson, self.course.index)
        self._show_bars()
        self.order_tabs()
        self._columns.activate()  # so that the plots choose their views at their new sizes

    def open_when_free(self, path: Path) -> None:
        """Open a file that the system hands over, once no dialog is waiting for an answer."""
        if QApplication.activeModalWidget() is None:
            self.documents.open(path)
        else:
            QTimer.singleShot(_DIALOG_CHECK_MS, self, lambda: self.open_when_free(path))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        copy = QMimeData()
        copy.setUrls(event.mimeData().urls())
        copy.setText(event.mimeData().text())
        event.acceptProposedAction()
        QTimer.singleShot(0, self, lambda: self.documents.receive(copy))  # lets go of the other program first

    def abandon(self) -> bool:
        """Close with no question, leaving unsaved work for the next launch to offer, and return whether it closes.

        Only if no recovery copy can be written is the user asked as usual.
        """
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.player.stop()
        self._leaves_recovery_copy = self.tabs.has_unsaved_work and self.recovery.write()
        self.close()
        return self._leaves_recovery_copy or not self.isVisible()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.stop()
        may_close = self._leaves_recovery_copy or self.tabs.may_discard_all()
        if not (may_close or self._leaves_recovery_copy):  # the window may have been abandoned while it asked
            event.ignore()
            return
        if not self.is_presenting:
            self.preferences.set("geometry", self.saveGeometry())
        self.tabs.remember_own_panels()
        self._frame.stop()
        self.store.worker.close()
        self.recovery.close(keeps_copy=self._leaves_recovery_copy)
        event.accept()
