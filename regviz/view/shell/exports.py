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
from regviz.view.dialogs.code import CodeDialog
from regviz.view.dialogs.export import COPY, KEEP, ExportDialog
from regviz.view.dialogs.figure_edits import edits_of
from regviz.view.export.formats import FORMATS, image, write_figure
from regviz.view.export.numbers import write_numbers
from regviz.view.export.request import PAGE, PAGE_FRAMES, Sweep
from regviz.view.export.sweep import ONE_FILE_SWEEPS, frame_paths, write_sweep
from regviz.view.export.writing import LESSON_FORMATS, has_private_tables, write_lessons
from regviz.view.painting.text import FONTS
from regviz.view.shell.documents import Documents
from regviz.view.state.store import Store
from regviz.view.state.waiting import PatientWorker, progress_dialog


def _one_panel_of(scene: Scene, panel: str) -> Scene:
    alone = scene.replace(panels=(panel,))
    return without_titles(alone, stale_titles(scene, alone))


def _with_edits_of(figure: Scene, scene: Scene) -> Scene:
    """Return `scene` with the edits of `figure`. A title that was given to one panel alone stays with that panel."""
    edited = scene.replace(**edits_of(figure))
    if len(figure.panels) > 1 or figure.panels == scene.panels or figure.title == "":
        return edited
    edited = edited.replace(title=scene.title or None)
    if figure.title is None or figure.title == scene.title:
        return edited
    return with_titles(edited, [(f"{figure.panels[0]}.title", figure.title)])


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
        self._documents.current.origins.refuse_to_replace_inputs([path])
        return path

    def _saved(self, path: Path) -> None:
        self._confirm(tr("Saved {name}.", name=path.name))

    def figure(self, panel: str | None = None) -> None:
        can_keep = not self._documents.is_in_lesson  # a step starts afresh each time
        dialog = ExportDialog(self._scene(panel), self.options, self._store.worker, self._window, can_keep)
        outcome = dialog.exec()
        dialog.deleteLater()
        if not outcome:
            return
        self._store.apply(lambda now: _with_edits_of(dialog.edited_scene, now.scene))
        if outcome == KEEP:
            return
        with self._documents.explaining():
            scene, options, swept, frames = (
                dialog.scene(),
                dialog.options(),
                dialog.swept,
                dialog.frames.value(),
            )
            self.options = options.model_copy(update={"embed_data": False})
            if outcome == COPY:
                self._copy(scene)
                return
            stem = scene.panels[0] if len(scene.panels) == 1 else "regviz"
            suffixes = [*ONE_FILE_SWEEPS, *FORMATS] if swept else [*FORMATS, PAGE]
            path = self._destination(tr("Export a figure"), stem, suffixes)
            if swept is None and path.suffix.lower() == PAGE:
                swept, frames = Sweep().sweep, PAGE_FRAMES
            if swept is None:
                write_figure(Figure(self._finished(scene), FONTS, options), path)
                if can_keep and self._store.scene.title in (None, scene.title):  # the file carries every edit
                    self._documents.current.origins.note_edits_stored(self._store.scene)
                    self._store.redraw_wanted.emit()
            else:
                if path.suffix.lower() not in ONE_FILE_SWEEPS:
                    self._documents.current.origins.refuse_to_replace_inputs(frame_paths(path, frames))
                    self._documents.files.confirm_overwrite(frame_paths(path, frames))
                with progress_dialog(self._window, tr("Drawing the frames…")) as report:
                    write_sweep(
                        self._finished(scene),
                        options,
                        swept,
                        frames,
                        path,
                        report,
                        self._documents.current.origins.inputs,
                    )
            self._saved(path)

    def copy_image(self, panel: str | None = None) -> None:
        with self._documents.explaining():
            self._copy(self._scene(panel))

    def _copy(self, scene: Scene) -> None:
        QApplication.clipboard().setImage(image(Figure(self._finished(scene), FONTS, self.options)))
        self._confirm(tr("The figure is on the clipboard."))

    def numbers(self, panel: str) -> None:
        with self._documents.explaining():
            path = self._destination(tr("Export the numbers"), panel, [".csv"])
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
            with progress_dialog(self._window, tr("Drawing the frames…")) as report:
                worker = PatientWorker(self._store.worker, self._window)
                write_lessons(lessons, path, worker, report, embed_data=embed_data)
            self._saved(path)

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
