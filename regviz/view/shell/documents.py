"""Opening and saving: tables, scenes, figures, presets and examples."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from regviz.charts.panels import check_panels
from regviz.errors import Cancelled, InputError, Unavailable
from regviz.files import tables
from regviz.files.beside import table_among, table_beside
from regviz.files.copies import load_copy
from regviz.files.disk import is_same_place
from regviz.files.documents import holds_scene, is_figure, is_lesson, is_scene, load_document
from regviz.files.examples import EXAMPLES
from regviz.files.lessons import Lesson
from regviz.files.presets import preset
from regviz.files.scenes import AwaitingData, save_scene
from regviz.language import later, tr
from regviz.model.actions.class_edits import task_chosen
from regviz.model.actions.edits import default_fit, validated, with_data
from regviz.model.analysis import Analysis
from regviz.model.jobs import InlineWorker, Report
from regviz.model.samples.data import Data, Source, TableChoices
from regviz.model.scene import Scene
from regviz.model.studies.account import how_chosen
from regviz.view.canvas.grid import PanelGrid
from regviz.view.dialogs.files import TABLES, FileDialogs
from regviz.view.dialogs.import_table import ImportDialog
from regviz.view.export.reopening import ReopenedFigure
from regviz.view.lessons.course import Course
from regviz.view.lessons.opening import find_lessons
from regviz.view.shell.notice import Notice
from regviz.view.shell.origins import Document, digest, has_figure_edits
from regviz.view.state.preferences import Preferences
from regviz.view.state.store import Store
from regviz.view.state.waiting import wait_for

EXPORT_KEYS = "Ctrl+E"
_NO_CHOICES = TableChoices()
_DIGEST_SHARE = 0.15  # of the time that opening a scene takes


# Given a scene, whether its panels are its own, any topic that it must open on, and whether the user has agreed to
# discard the work in front, it goes to the scene's tab. It returns the scene to show, or None if the user refuses.
MakeRoom = Callable[[Scene, bool, str | None, bool], Scene | None]


class Documents:
    def __init__(
        self,
        window: QWidget,
        store: Store,
        grid: PanelGrid,
        course: Course,
        notice: Notice,
        preferences: Preferences,
    ) -> None:
        self._window, self._store, self._grid, self._course = window, store, grid, course
        self._notice, self._preferences = notice, preferences
        self.current = Document(store.scene)
        self.files = FileDialogs(window, preferences)
        self._tables_read: list[Path] = []  # all of them, because Undo or another tab can bring one back
        self._is_bare_table = False  # so its panels are the tab's
        self._table_note: str | None = None  # on the table that is being opened
        self.make_room: MakeRoom = lambda scene, *_: scene
        self.keeps_panels: Callable[[], bool] = lambda: True  # through Reset
        store.allows = self._allows

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """A failure becomes one message, and the window keeps its state."""
        try:
            yield
        except InputError as error:
            self._notice.complain(str(error))
        except Cancelled:
            pass

    def snapshot(self) -> Scene:
        """Return the scene together with what each plot is showing."""
        return self._store.scene.replace(views=self._grid.current_views())

    def adopt(self, scene: Scene, name: str = "") -> None:
        check_panels(scene.panels)
        self._course.leave()
        self._notice.hide()
        self.current.name, self.current.path = name, None
        self.current.opened = scene.replace(views=())
        self.current.origins.start_from(self.current.opened)
        self._store.interrupted.emit()
        self._store.show(self.current.opened)
        self._grid.set_views(scene.views)
        self._store.changed.emit()

    def reset(self) -> None:
        if self.is_in_lesson:
            self._course.restart_step()
            return
        opened, now = self.current.opened, self._store.scene
        if self.keeps_panels():
            opened = opened.replace(panels=now.panels)
        if self._store.apply(lambda _: opened.replace(notation=now.notation)):
            self._grid.set_views()
            self._store.changed.emit()

    @property
    def has_unsaved_work(self) -> bool:
        return self.current.origins.is_unsaved(self._store.own_scene)

    @property
    def is_in_lesson(self) -> bool:
        return self._course.lesson is not None

    def leave_lesson(self) -> None:
        self._course.leave()

    def _allows(self, scene: Scene) -> bool:
        """Resample, Reset and a new N or target replace the points. In a lesson they are only the step's."""
        old, new = self._store.own_scene.data, scene.data
        keeps_points = new is old or (new is not None and new.edited and new is not self.current.opened.data)
        is_harmless = keeps_points or self.is_in_lesson or not self.current.origins.has_unsaved_points(old)
        return is_harmless or self.may_discard()

    def may_discard(self) -> bool:
        if not self.has_unsaved_work:
            return True
        data = self._store.own_scene.data
        has_unsaved_points = self.current.origins.has_unsaved_points(data)
        if has_unsaved_points and data is not None and data.edited:
            text = tr("You have edited points that are not saved. Save the scene first?")
        elif has_unsaved_points:
            text = tr("This table was pasted or recovered, and is not saved. Save the scene first?")
        elif self.current.origins.has_unsaved_edits(self._store.own_scene):
            text = tr("Your edits to the figure are not saved. Save the scene first?")
        else:
            text = tr("The scene has changes that are not saved. Save it first?")
        buttons = QMessageBox.StandardButton
        answer = QMessageBox.question(self._window, "regviz", text, buttons.Save | buttons.Discard | buttons.Cancel)
        if answer == buttons.Save:
            self._course.leave()
            self.save()
        return answer == buttons.Discard or not self.has_unsaved_work

    def _replace_with(
        self, load: Callable[[], Scene], name: str, has_asked: bool = False, topic: str | None = None
    ) -> bool:
        with self.explaining():
            self._table_note, self._is_bare_table = None, False
            scene = load()
            check_panels(scene.panels)
            if shown := self.make_room(scene, not self._is_bare_table, topic, has_asked):
                self.adopt(shown, name)
                self.current.figure = None
                if self._table_note:
                    self.tell_of_table(self._table_note)
                return True
        return False

    def tell_of_table(self, note: str) -> None:
        """Say how a table was read and fitted, until the user turns to another model."""

        def model() -> object:
            return self._store.scene.penalty, self._store.scene.loss, self._store.scene.degree

        described = model()
        self._notice.tell(note)
        self._notice.hide_when(lambda: model() != described)

    def reopen(self, scene: Scene, topic: str) -> None:
        """Show other settings for the file that has just been opened."""
        if self.make_room(scene, True, topic, True):
            self.adopt(scene, self.current.name)

    def open_preset(self, name: str) -> None:
        self._replace_with(lambda: preset(name).replace(notation=self._store.own_scene.notation), "")

    def open_example(self, name: str) -> None:
        example = EXAMPLES[name]
        if self._replace_with(lambda: self._scene_for(example.load(), degree=example.degree), tr(example.title)):
            self._notice.tell(tr(example.credit))

    def open_dialog(self) -> None:
        with self.explaining():
            self.open(self.files.to_read(tr("Open"), f"{TABLES} *.json *.png *.svg *.pdf *.toml"))

    def import_dialog(self) -> None:
        with self.explaining():
            self.open(self.files.to_read(tr("Import a table")), always_ask=True)

    def open(self, path: Path, always_ask: bool = False, choices: TableChoices = _NO_CHOICES) -> bool:
        if is_lesson(path):
            with self.explaining():
                faults: list[str] = []
                self.start_lesson(find_lessons(str(path), faults.append)[0], faults, path)
                self._preferences.remember_file(path)
                return True
            return False

        is_reopening = self._is_the_scene_file(path)  # saving first would change what there is to read
        if is_reopening and not self.may_discard():
            return False
        read: bytes | None = None

        def digest_and_load(path: Path, report: Report) -> Scene | AwaitingData:
            nonlocal read
            if is_scene(path):
                read = digest(path, lambda fraction, _=None: report(_DIGEST_SHARE * fraction))
            return load_document(path, lambda fraction, _=None: report(_DIGEST_SHARE + (1 - _DIGEST_SHARE) * fraction))

        def load() -> Scene:
            if holds_scene(path):
                return self._document(path, digest_and_load)
            return self._scene_for(self._table(path, choices, always_ask=always_ask))

        is_open = self._replace_with(load, path.name, has_asked=is_reopening)
        if is_open:
            self.came_from(path, read=read)
        return is_open

    def start_lesson(self, lesson: Lesson, faults: list[str], path: Path | None = None) -> None:
        """`path` is the lesson's file, beside which its tables are."""
        if path is not None:
            named = filter(None, [lesson.table, *(step.table for step in lesson.step)])
            self._tables_read += [path.parent / name for table in named for name in (table.file, table.test) if name]
        self._course.go_to(lesson)
        if faults:
            self._notice.tell("\n".join(faults))

    def _is_the_scene_file(self, path: Path) -> bool:
        return self.current.path is not None and is_same_place(path, self.current.path)

    def came_from(self, path: Path, *others: Path | None, read: bytes | None = None) -> None:
        """`others` were read along with the file. `read` is the file's digest from just before it was read."""
        self.current.name, self.current.path = path.name, path if is_scene(path) else None
        self._tables_read += filter(None, others)
        if is_figure(path):
            self.current.figure = ReopenedFigure.of(path.absolute())
        elif self.current.path is None:
            self._tables_read.append(path)
        else:
            self.current.digest = read or digest(path)
            self._store.history.past.clear()  # or Undo and Save would write an unrelated scene over this file
            self._store.history.future.clear()
        if holds_scene(path):
            self.current.origins.note_stored(self._store.own_scene)
            self._tell_of_edits()
        self._preferences.remember_file(path)
        self._store.changed.emit()

    def _tell_of_edits(self) -> None:
        """The window draws no edits to a figure, so those of a file that has just been opened would seem lost."""
        if has_figure_edits(self._store.own_scene):
            text = tr(
                "The figure's titles, hidden parts and other edits are kept. Export ({keys}) shows them, and this "
                "window does not.",
                keys=QKeySequence(EXPORT_KEYS).toString(QKeySequence.SequenceFormat.NativeText),
            )
            self.tell_of_table(" ".join(filter(None, [self._table_note, text])))

    def restore(self, path: Path, topic: str | None) -> bool:
        return self._open_only_copy(lambda: self._document(path, load_copy), "", topic)

    def _open_only_copy(self, load: Callable[[], Scene], name: str, topic: str | None = None) -> bool:
        is_open = self._replace_with(load, name, topic=topic)
        if is_open:
            self.current.origins.note_only_copy(self.current.opened)
            self._store.changed.emit()
        return is_open

    def paste(self) -> None:
        self.receive(QApplication.clipboard().mimeData())

    def receive(self, content: QMimeData | None) -> None:
        """Open a dropped or pasted file, or a table that came as text."""
        files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
        if files:
            self.open(Path(files[0]))
        else:
            source = tables.Pasted(content.text() if content else "")
            self._open_only_copy(lambda: self._scene_for(self._table(source)), tr("Pasted table"))

    def _table(
        self,
        source: tables.TableSource,
        choices: TableChoices = _NO_CHOICES,
        test: Path | None = None,
        always_ask: bool = False,
        known_as: str | None = None,
    ) -> Data:
        def load(report: Report) -> Data:
            return tables.load(source, choices, test=test, report=report, known_as=known_as)

        problem = "" if always_ask else None
        while True:
            if problem is not None:
                dialog = ImportDialog(source, choices, self._window, problem=problem)
                is_accepted = dialog.exec()
                dialog.deleteLater()
                if not is_accepted:
                    raise Cancelled
                choices, test = dialog.choices(), dialog.test_file()
            try:
                data = wait_for(self._window, tr("Reading the table…"), load)
            except tables.NeedsChoice as error:
                problem = str(error)
            else:
                self._tables_read += [path for path in (source, test) if isinstance(path, Path)]
                return data

    def _scene_for(self, data: Data, degree: int | None = None) -> Scene:
        """Return the table's default fit. An example comes with a degree of its own."""
        start, self._is_bare_table = with_data(self._store.own_scene, data), True

        def choose(report: Report) -> tuple[Scene, str | None]:
            worker = InlineWorker(report)
            if degree is not None:
                return validated(Analysis(start.replace(degree=degree), worker)), None
            if data.source is not None and data.source.choices.positive is not None:
                with suppress(Unavailable):  # a table too large to classify is still fitted by least squares
                    return task_chosen(Analysis(start, worker), classifies=True), None
            scene = default_fit(Analysis(start, worker))
            return scene, how_chosen(Analysis(scene, worker))

        scene, how = wait_for(self._window, tr("Choosing λ…"), choose)
        self._table_note = " ".join(filter(None, [tables.left_out_line(data), how]))
        return scene

    def _document(self, path: Path, load: Callable[[Path, Report], Scene | AwaitingData]) -> Scene:
        def read(report: Report) -> Scene | AwaitingData:
            document = load(path, report)
            if isinstance(document, Scene):
                hash(document.data)  # takes the fingerprint of a large table now, off the window's thread
            return document

        document = wait_for(self._window, tr("Opening…"), read)
        if not isinstance(document, AwaitingData):
            return document
        scene = document.complete(self._table_of(path, document.withheld.source))
        if document.withheld.edited:
            text = tr("The figure showed points edited by hand, which it does not carry. These are the file's own.")
            QMessageBox.information(self._window, "regviz", text)
        return scene

    def _table_of(self, figure: Path, source: Source) -> Data:
        """Return the table that a figure was made from. The user is asked for it only if it is nowhere at hand."""
        shown = self._store.own_scene.data
        if shown is not None and not shown.edited and shown.source and shown.source.fingerprint == source.fingerprint:
            self._table_note = tr("The rows come from the table that was open.")
            return shown
        recent = [*self._tables_read, *map(Path, self._preferences.lines("recent"))]
        for search, note in (
            (partial(table_beside, figure, source), later("The rows come from {name}, beside the figure.")),
            (partial(table_among, recent, source), later("The rows come from {name}, which was read recently.")),
        ):
            if found := wait_for(self._window, tr("Reading the table…"), search):
                self._tables_read += filter(None, (found.path, found.test))
                self._table_note = tr(note, name=found.path.name)
                return found.data
        self._notice.tell(tr("This holds no data. Choose the table that it was made from"))
        table = self.files.to_read(tr("This holds no data. Choose the table that it was made from"))
        test = self.files.to_read(tr("Now choose the test file")) if source.has_test_file else None
        return self._table(table, source.choices, test, known_as=source.fingerprint)

    def save(self, ask: bool = False) -> None:
        """A lesson's scene is saved as a copy, and never over the user's own file unless they name it."""
        with self.explaining():
            is_own = not self.is_in_lesson
            path = self._destination(self.current.path if is_own and not ask else None)
            saved, scene = self._store.scene, self.snapshot()
            written = wait_for(self._window, tr("Saving…"), partial(save_scene, scene, path))
            self._preferences.remember_file(path)
            if is_own:
                self.current.name, self.current.path, self.current.digest = path.name, path, written
                self.current.origins.note_stored(saved)
            elif self._is_the_scene_file(path):
                self.current.origins.note_only_copy(self._store.own_scene)
            self._store.changed.emit()

    def _destination(self, path: Path | None) -> Path:
        while True:
            path = path or self.files.to_write(tr("Save the scene"), Path(self.current.name).stem or "scene", [".json"])
            self.refuse_to_replace_inputs([path])
            if not self._has_changed_on_disk(path) or self.files.prefers_replacing_changed(path):
                return path
            path = None

    @property
    def inputs(self) -> list[Path]:
        """Return the files that nothing may be written over: the tables that were read, and the open figure."""
        return [*self._tables_read, *([self.current.figure.path] if self.current.figure else [])]

    def refuse_to_replace_inputs(self, outputs: Iterable[Path]) -> None:
        for output in outputs:
            if any(is_same_place(output, path) for path in self.inputs):
                text = tr("{name} is open in this window, and would be lost. Choose another name.", name=output.name)
                raise InputError(text)

    def _has_changed_on_disk(self, path: Path) -> bool:
        if not (self._is_the_scene_file(path) and path.exists()):
            return False
        return wait_for(self._window, tr("Saving…"), partial(digest, path)) != self.current.digest
