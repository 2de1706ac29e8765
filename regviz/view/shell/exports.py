"""The window's export commands."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QMessageBox, QWidget

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.errors import Cancelled
from regviz.files.lessons import Lesson
from regviz.files.script import python_script
from regviz.language import tr
from regviz.model.actions.titles import stale_titles, with_titles, without_titles
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.typed import panel_kind, panel_names
from regviz.view.dialogs import panel_edits
from regviz.view.dialogs.code import CodeDialog
from regviz.view.dialogs.export import COPY, KEEP, SAVE, ExportDialog
from regviz.view.dialogs.figure_edits import edits_of
from regviz.view.export.formats import FORMATS, image, write_figure
from regviz.view.export.numbers import write_numbers
from regviz.view.export.reopening import ReopenedFigure
from regviz.view.export.request import PAGE, PAGE_FRAMES, Sweep
from regviz.view.export.sweep import ONE_FILE_SWEEPS, frame_paths, write_sweep
from regviz.view.export.writing import LESSON_FORMATS, has_private_tables, write_lessons
from regviz.view.painting.text import FONTS
from regviz.view.shell.documents import Documents
from regviz.view.shell.origins import Draft
from regviz.view.state.store import Store
from regviz.view.state.waiting import PatientWorker, progress_dialog


def _one_panel_of(scene: Scene, panel: str) -> Scene:
    alone = panel_edits.alone(scene, panel)
    return without_titles(alone, stale_titles(scene, alone))


def _with_edits_of(figure: Scene, scene: Scene) -> Scene:
    """Return the window's `scene` with those edits of `figure` that were made to the window's own panels.

    The title of a figure stays with it, unless it has all of the window's panels, or is the title of just one.
    """
    if not set(figure.panels) <= set(scene.panels):
        return scene
    edits = edits_of(panel_edits.among(figure, scene))
    if len(figure.panels) == len(scene.panels):
        return scene.replace(**edits)
    edited = scene.replace(**edits | {"title": scene.title})
    if len(figure.panels) > 1 or not figure.title or figure.title == scene.title:
        return edited
    return with_titles(edited, [(f"{panel_names(scene.panels)[figure.panels[0]]}.title", figure.title)])


class Exports:
    def __init__(self, window: QWidget, store: Store, documents: Documents, confirm: Callable[[str], None]) -> None:
        self._window, self._store, self._documents, self._confirm = window, store, documents, confirm
        self.options = FigureOptions()

    def _scene(self, panel: str | None = None) -> Scene:
        self._store.interrupted.emit()
        scene = self._documents.snapshot()
        return scene if panel is None else _one_panel_of(scene, panel)

    def _finished(self, scene: Scene) -> Analysis:
        """Rough results are never exported: this waits for them."""
        return Analysis(scene, PatientWorker(self._store.worker, self._window))

    def _destination(self, title: str, stem: str, suffixes: list[str]) -> Path:
        path = self._documents.files.to_write(title, stem, suffixes)
        self._documents.refuse_to_replace_inputs([path])
        return path

    def _saved(self, path: Path) -> None:
        self._confirm(tr("Saved {name}.", name=path.name))

    @property
    def _reopened(self) -> ReopenedFigure | None:
        return None if self._documents.is_in_lesson else self._documents.current.figure

    def _options(self) -> FigureOptions:
        """Return the options of the figure that is open, or else those that were last used."""
        return (self._reopened and self._reopened.options) or self.options

    def _remember(self, options: FigureOptions) -> None:
        options = options.model_copy(update={"embed_data": False})
        if self._reopened is None:
            self.options = options
        else:
            self._documents.current.figure = self._reopened._replace(options=options)

    def figure(self, panel: str | None = None) -> None:
        document, scene = self._documents.current, self._scene(panel)
        draft, table = document.draft, scene.data.source if scene.data is not None else None
        dialog = ExportDialog(
            scene,
            self._options(),
            self._store.worker,
            self._window,
            can_keep=not self._documents.is_in_lesson,  # a step starts afresh each time
            carries_rows=self._reopened is not None and self._reopened.carries_rows(),
            draft=draft.figure if draft and (draft.window, draft.panel) == (self._store.scene, panel) else None,
            next_file=document.next_files.get(table),
        )
        outcome = dialog.exec()
        dialog.deleteLater()
        if not outcome:
            return
        figure = dialog.scene()
        if outcome == KEEP and dialog.is_rearranged:
            self._store.show(figure.replace(views=()))
        else:
            self._store.apply(lambda now: _with_edits_of(figure, now.scene))
        is_draft = outcome != KEEP and dialog.is_rearranged
        document.draft = Draft(self._store.scene, panel, figure) if is_draft else None
        with self._documents.explaining():
            options, next_file = dialog.output.options(), dialog.output.current().next_file
            self._remember(options)
            document.next_files[table] = next_file
            if outcome == COPY:
                self._copy(figure)
            elif outcome == SAVE:
                self._save(figure, options, next_file.swept, next_file.frames, is_whole=panel is None)
                del document.next_files[table]

    def _save(self, scene: Scene, options: FigureOptions, swept: str | None, frames: int, is_whole: bool) -> None:
        """Ask for a file and write it. A whole figure that was reopened suggests its own name and type."""
        reopened = self._reopened if swept is None else None
        stem = panel_kind(scene.panels[0]) if len(scene.panels) == 1 else "regviz"
        suffixes = [*ONE_FILE_SWEEPS, *FORMATS] if swept else [*FORMATS, PAGE]
        suggestion = reopened.path if reopened and is_whole else stem
        path = self._documents.files.to_write(tr("Export a figure"), suggestion, suffixes)
        if reopened is not None and reopened.is_at(path):
            self._save_over_itself(reopened, scene, options)
        else:
            self._documents.refuse_to_replace_inputs([path])
            if swept is not None:
                self._write_sweep(scene, options, swept, frames, path)
            elif path.suffix.lower() == PAGE:
                self._write_sweep(scene, options, Sweep().sweep, PAGE_FRAMES, path)
            else:
                self._write_still(scene, options, path)
        self._saved(path)

    def _write_still(self, scene: Scene, options: FigureOptions, path: Path) -> None:
        write_figure(Figure(self._finished(scene), FONTS, options), path)
        own, carried = self._store.scene, edits_of(scene)
        has_every_edit = all(value == carried[name] for name, value in edits_of(own).items() if "title" not in name)
        if not self._documents.is_in_lesson and has_every_edit and own.title in (None, scene.title):
            self._documents.current.origins.note_edits_stored(own)
            self._store.redraw_wanted.emit()

    def _save_over_itself(self, reopened: ReopenedFigure, scene: Scene, options: FigureOptions) -> None:
        """The window then shows what the file holds."""
        options = reopened.keeping_its_rows(scene, options)
        write_figure(Figure(self._finished(scene), FONTS, options), reopened.path)
        self._store.show(scene.replace(views=()))
        has_lost_points = scene.imported and scene.data is not None and scene.data.edited and not options.embed_data
        if not has_lost_points:
            self._documents.current.origins.note_stored(self._store.scene)
        self._store.changed.emit()

    def _write_sweep(self, scene: Scene, options: FigureOptions, swept: str, frames: int, path: Path) -> None:
        if path.suffix.lower() not in ONE_FILE_SWEEPS:
            self._documents.refuse_to_replace_inputs(frame_paths(path, frames))
            self._documents.files.confirm_overwrite(frame_paths(path, frames))
        with progress_dialog(self._window, tr("Drawing the frames…")) as report:
            write_sweep(self._finished(scene), options, swept, frames, path, report, self._documents.inputs)

    def copy_image(self, panel: str | None = None) -> None:
        with self._documents.explaining():
            self._copy(self._scene(panel))

    def _copy(self, scene: Scene) -> None:
        QApplication.clipboard().setImage(image(Figure(self._finished(scene), FONTS, self._options())))
        self._confirm(tr("The figure is on the clipboard."))

    def numbers(self, panel: str) -> None:
        with self._documents.explaining():
            path = self._destination(tr("Export the numbers"), panel_kind(panel), [".csv"])
            write_numbers(self._finished(self._scene()), panel, path)
            self._saved(path)

    def copy_python(self) -> None:
        with self._documents.explaining():
            QApplication.clipboard().setText(python_script(self._finished(self._scene())))
            self._confirm(tr("A Python script that reproduces these weights is on the clipboard."))

    def code(self) -> None:
        with self._documents.explaining():
            dialog = CodeDialog(self._finished(self._scene()), self._window)
            dialog.exec()
            dialog.deleteLater()

    def deck(self, lessons: list[Lesson]) -> None:
        with self._documents.explaining():
            path = self._destination(tr("Export as slides or a page"), "lessons", LESSON_FORMATS)
            embed_data = has_private_tables(lessons) and self._may_give_rows_away()
            losses: list[str] = []
            with progress_dialog(self._window, tr("Drawing the frames…")) as report:
                worker = PatientWorker(self._store.worker, self._window)
                write_lessons(lessons, path, worker, report, embed_data=embed_data, warn=losses.append)
            self._confirm(" ".join([tr("Saved {name}.", name=path.name), *losses]))

    def _may_give_rows_away(self) -> bool:
        text = tr("Your table will be drawn as the means of groups of rows, so that no row's inputs can be worked out.")
        buttons = QMessageBox.StandardButton
        box = QMessageBox(QMessageBox.Icon.NoIcon, "regviz", text, buttons.Ok | buttons.Cancel, self._window)
        box.setCheckBox(tick := QCheckBox(tr("Draw every row. Its inputs may be given away.")))
        answer = box.exec()
        box.deleteLater()
        if answer != buttons.Ok:
            raise Cancelled
        return tick.isChecked()
