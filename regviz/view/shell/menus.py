"""The menus. Every command is here, with its key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from regviz.charts.on_show import is_read
from regviz.charts.panels import PANELS
from regviz.charts.style.markup import plain
from regviz.charts.style.notation import BOOKS, notation_of
from regviz.charts.topic_rules import topic_for
from regviz.files.examples import EXAMPLES
from regviz.files.lessons import lessons, wording
from regviz.files.presets import presets
from regviz.files.topics import topics
from regviz.language import LANGUAGES, tr
from regviz.model.actions.animation import probed_penalty
from regviz.model.actions.edits import probe_stepped, resampled
from regviz.model.actions.pinning import pinned
from regviz.view.canvas.grid import PanelGrid
from regviz.view.dialogs.help import ShortcutsDialog, show_about
from regviz.view.lessons.course import Course
from regviz.view.lessons.progress import LessonProgress
from regviz.view.qt import configured
from regviz.view.shell.documents import EXPORT_KEYS, Documents
from regviz.view.shell.exports import Exports
from regviz.view.shell.tabs import Tabs
from regviz.view.state.player import Player
from regviz.view.state.preferences import Preferences
from regviz.view.state.store import Store


@dataclass(frozen=True)
class WindowParts:
    """These are the objects and commands that the menus act on."""

    widget: QWidget
    store: Store
    player: Player
    course: Course
    grid: PanelGrid
    documents: Documents
    exports: Exports
    preferences: Preferences
    progress: LessonProgress
    tabs: Tabs
    is_presenting: bool
    present: Callable[[bool], None]
    prefer: Callable[[str, str], None]
    turn_page: Callable[[int], None]
    reset_views: Callable[[], None]
    choose_notation: Callable[[str], None]
    add_step: Callable[[], None]


def _verbatim(text: str) -> str:
    return text.replace("&", "&&")


class Menus(QMenuBar):
    def __init__(self, window: WindowParts) -> None:
        super().__init__(window.widget)
        self._window = window
        self.commands: dict[str, QAction] = {}
        self._file(self.addMenu(tr("&File")))
        self._edit(self.addMenu(tr("&Edit")))
        self._view(self.addMenu(tr("&View")))
        self._presets(self.addMenu(tr("&Presets")))
        self._lessons(self.addMenu(tr("&Lessons")))
        self._help(self.addMenu(tr("&Help")))

    def _add(self, menu: QMenu, name: str, text: str, command: Callable[[], object], *keys: str) -> QAction:
        action = self.commands[name] = configured(QAction(text, self), objectName=f"{name}-action")
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: command())
        menu.addAction(action)
        self._window.widget.addAction(action)  # so its key still works while the bar is hidden
        return action

    def _live(self, parent: QMenu, title: str, fill: Callable[[QMenu], None]) -> None:
        """Add a submenu that is filled each time that it opens."""
        menu = parent.addMenu(title)

        def refill() -> None:
            menu.clear()
            fill(menu)

        menu.aboutToShow.connect(refill)

    def _file(self, menu: QMenu) -> None:
        documents, exports = self._window.documents, self._window.exports
        self._add(menu, "open", tr("Open…"), documents.open_dialog, "Ctrl+O")
        self._add(menu, "import", tr("Import a table, with choices…"), documents.import_dialog, "Ctrl+I")
        self._live(menu, tr("Recent files"), self._recent)
        examples = menu.addMenu(tr("Examples"))
        for name, example in EXAMPLES.items():
            self._add(examples, f"example-{name}", tr(example.title), partial(documents.open_example, name))
        menu.addSeparator()
        self._add(menu, "save", tr("Save the scene"), documents.save, "Ctrl+S")
        self._add(menu, "save-as", tr("Save the scene as…"), partial(documents.save, ask=True), "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "export", tr("Export a figure or a sweep…"), exports.figure, EXPORT_KEYS)
        self._live(menu, tr("Export the numbers"), self._numbers)
        self._add(menu, "code", tr("λ in other libraries") + "…", exports.code)
        menu.addSeparator()
        self._add(menu, "quit", tr("Quit"), self._window.widget.close, "Ctrl+Q")

    def _recent(self, menu: QMenu) -> None:
        for line in self._window.preferences.lines("recent"):
            menu.addAction(_verbatim(line), partial(self._window.documents.open, Path(line)))
        if menu.isEmpty():
            menu.addAction(tr("None")).setEnabled(False)

    def _numbers(self, menu: QMenu) -> None:
        for name in self._window.store.scene.panels:
            menu.addAction(tr(PANELS[name].title) + "…", partial(self._window.exports.numbers, name))

    def _edit(self, menu: QMenu) -> None:
        window, store = self._window, self._window.store
        self._add(menu, "undo", tr("Undo"), store.undo, "Ctrl+Z")
        self._add(menu, "redo", tr("Redo"), store.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        self._add(menu, "paste", tr("Paste a table"), window.documents.paste, "Ctrl+V")
        self._add(menu, "copy", tr("Copy as an image"), window.exports.copy_image, "Ctrl+C")
        self._add(menu, "copy-python", tr("Copy as Python"), window.exports.copy_python, "Ctrl+Shift+C")
        menu.addSeparator()
        self._add(menu, "resample", tr("Resample"), partial(store.apply, resampled), "R")
        self._add(menu, "reset", tr("Reset"), window.documents.reset, "Ctrl+R")
        self._add(menu, "share", tr("Use these data in every tab"), self._share).setCheckable(True)
        self._add(menu, "pin", tr("Pin as a ghost"), partial(store.apply, pinned), "G")
        self._add(menu, "unpin", tr("Unpin"), partial(store.edit, ghost=None), "Shift+G")
        self._add(menu, "play", tr("Play or stop"), self._play, "P")
        menu.addSeparator()
        self._add(menu, "probe-left", tr("Probe anticlockwise"), partial(self._step_probe, -1), "[")
        self._add(menu, "probe-right", tr("Probe clockwise"), partial(self._step_probe, 1), "]")
        self._add(menu, "slide", tr("Slide down"), window.player.slide_down, "S")
        self._add(menu, "probe-away", tr("Put the probe away"), partial(store.edit, probe=None), "Shift+S")

    def _play(self) -> None:
        player, is_descent = self._window.player, is_read("step", self._window.store.scene)
        if is_descent and not player.is_sweeping:
            player.toggle_descent()
        else:  # a sweep of λ would let go of τ
            player.toggle_sweep(None if self._window.store.scene.prior_width is None else "noise")

    def _share(self) -> None:
        self._window.tabs.share(not self._window.tabs.is_shared)

    def _step_probe(self, way: int) -> None:
        self._window.store.apply(lambda now: probe_stepped(now, probed_penalty(now.scene), way))

    def _view(self, menu: QMenu) -> None:
        window = self._window
        tabs = menu.addMenu(tr("Topics"))
        for number, (name, topic) in enumerate(topics().items(), 1):
            keys = (f"Ctrl+{number}", str(number)) if number < 10 else ()
            self._add(tabs, f"topic-{name}", wording(topic.title), partial(window.tabs.choose, name), *keys)
        chooser = menu.addMenu(tr("Panels"))
        for name, panel in PANELS.items():
            self._add(chooser, f"panel-{name}", tr(panel.title), partial(self._toggle_panel, name)).setCheckable(True)
        chooser.aboutToShow.connect(self._tick_panels)
        self._add(menu, "reset-view", tr("Reset the view"), window.reset_views, "Ctrl+0")
        self._add(menu, "target", tr("Hide or reveal the target"), self._toggle_target, "T")
        menu.addSeparator()
        self._add(menu, "present", tr("Presentation mode"), lambda: window.present(not window.is_presenting), "F5")
        self._add(menu, "unpresent", tr("Leave presentation mode"), partial(window.present, False), "Esc")
        self.commands["unpresent"].setEnabled(window.is_presenting)
        books = menu.addMenu(tr("Notation"))
        for name, book in BOOKS.items():
            action = self._add(books, f"notation-{name}", tr(book.title), partial(window.choose_notation, name))
            action.setCheckable(True)
        books.aboutToShow.connect(self._tick_notation)
        themes = {"system": tr("Follow the system"), "light": tr("Light"), "dark": tr("Dark")}
        tongues = {"system": tr("Follow the system"), **LANGUAGES}
        for key, title, choices in (
            ("theme", tr("Colours"), themes),
            ("language", "Language / 语言", tongues),
        ):
            submenu = menu.addMenu(title)
            for value, text in choices.items():
                action = self._add(submenu, f"{key}-{value}", text, partial(window.prefer, key, value))
                action.setCheckable(True)
                action.setChecked(value == window.preferences.text(key, "system"))

    def _tick_notation(self) -> None:
        for name in BOOKS:
            self.commands[f"notation-{name}"].setChecked(name == self._window.store.scene.notation)

    def _tick_panels(self) -> None:
        for name in PANELS:
            self.commands[f"panel-{name}"].setChecked(name in self._window.store.scene.panels)

    def _toggle_panel(self, name: str) -> None:
        shown = self._window.store.scene.panels
        panels = tuple(other for other in shown if other != name) if name in shown else (*shown, name)
        self._window.store.edit(panels=panels or shown)

    def _toggle_target(self) -> None:
        self._window.store.edit(show_target=not self._window.store.scene.show_target)

    def _presets(self, menu: QMenu) -> None:
        homes = {name: topic_for(preset.scene) for name, preset in presets().items()}
        for home in (name for name in topics() if name in homes.values()):
            heading = menu.addAction(wording(topics()[home].title))
            heading.setEnabled(False)
            for name in (name for name in homes if homes[name] == home):
                title = "    " + tr(presets()[name].title)
                self._add(menu, f"preset-{name}", title, partial(self._window.documents.open_preset, name))

    def _lessons(self, menu: QMenu) -> None:
        window, course = self._window, self._window.course
        for name in lessons():
            self._add(menu, f"lesson-{name}", "", partial(self._resume, name)).setCheckable(True)
        self._tick_lessons()
        menu.aboutToShow.connect(self._tick_lessons)
        menu.addSeparator()
        self._add(menu, "next", tr("Next step"), partial(window.turn_page, 1), "PgDown")
        self._add(menu, "back", tr("Previous step"), partial(window.turn_page, -1), "PgUp")
        self._add(menu, "answer", tr("Hide or reveal the answer"), course.toggle_answer, "A", "B", ".")
        self._add(menu, "leave", tr("Leave the lesson"), course.leave)
        self._add(menu, "forget-progress", tr("Forget my progress"), window.progress.forget)
        menu.addSeparator()
        self._add(menu, "open-lesson", tr("Open a lesson file…"), self._open_lesson)
        self._add(menu, "add-step", tr("Add this scene as a step") + "…", window.add_step)
        self._add(menu, "deck", tr("Export as slides or a page") + "…", self._export_deck)

    def _tick_lessons(self) -> None:
        progress = self._window.progress
        for number, (name, lesson) in enumerate(lessons().items(), 1):
            action, index = self.commands[f"lesson-{name}"], progress.resuming_index(name)
            place = f"  ({index + 1} / {len(lesson.step)})" if index else ""
            action.setText(f"{number}. {plain(wording(lesson.title), notation_of(self._window.store.scene))}{place}")
            action.setChecked(progress.is_finished(name))

    def _resume(self, name: str) -> None:
        self._window.course.go_to(lessons()[name], self._window.progress.resuming_index(name))

    def _open_lesson(self) -> None:
        documents = self._window.documents
        with documents.explaining():
            documents.open(documents.files.to_read(tr("Open"), "*.toml"))

    def _export_deck(self) -> None:
        lesson = self._window.course.lesson
        chosen, notation = lessons().values() if lesson is None else [lesson], self._window.store.own_scene.notation
        self._window.exports.deck([each.in_notation(notation) for each in chosen])

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "shortcuts", tr("Keys and mouse"), self._show_shortcuts, "F1")
        self._add(menu, "about", tr("About regviz"), partial(show_about, self._window.widget))

    def _show_shortcuts(self) -> None:
        dialog = ShortcutsDialog(self.commands.values(), self._window.widget)
        dialog.exec()
        dialog.deleteLater()

    def show_panel_menu(self, panel: str, place: QPoint) -> None:
        window, menu = self._window, configured(QMenu(self), objectName="panel-menu")
        menu.addAction(tr("Reset the view"), window.grid.view(panel).reset_view)
        menu.addAction(tr("Export this panel…"), partial(window.exports.figure, panel))
        menu.addAction(tr("Copy as an image"), partial(window.exports.copy_image, panel))
        menu.addAction(tr("Export the numbers") + "…", partial(window.exports.numbers, panel))
        menu.addSeparator()
        menu.addAction(tr("Show only this panel"), partial(window.store.edit, panels=(panel,)))
        menu.addAction(tr("Hide this panel"), partial(self._toggle_panel, panel))
        menu.exec(place)
        menu.deleteLater()

    def sync(self) -> None:
        window, history = self._window, self._window.store.history
        in_lesson = window.course.lesson is not None
        states = {
            "undo": bool(history.past) or window.player.is_playing,
            "redo": bool(history.future),
            "answer": in_lesson,
            "leave": in_lesson,
        }
        states |= dict.fromkeys(("next", "back"), in_lesson or window.is_presenting)
        states["share"] = not in_lesson
        self.commands["share"].setChecked(window.tabs.is_shared)
        for name, is_enabled in states.items():
            self.commands[name].setEnabled(is_enabled)
