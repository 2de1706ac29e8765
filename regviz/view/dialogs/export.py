"""This dialog makes a figure, with a live preview beside three pages: its panels, their parts, and the output."""

from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.figures.parts import Part
from regviz.charts.style.theme import POINTS_PER_EM
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.figure import MAX_TITLE
from regviz.view.controls.base import button, row
from regviz.view.dialogs.drafts import DraftDialog
from regviz.view.dialogs.figure_edits import unedited, with_every_part
from regviz.view.dialogs.figure_fields import Edit, Entry
from regviz.view.dialogs.figure_output import NextFile, Output, OutputPage
from regviz.view.dialogs.figure_panels import PanelsPage
from regviz.view.dialogs.figure_parts import PartsPage
from regviz.view.dialogs.figure_preview import FigurePreview
from regviz.view.painting.text import FONTS
from regviz.view.qt import configured, timer
from regviz.view.state.jobs import BackgroundWorker

SAVE, COPY, KEEP = 1, 2, 3


class ExportDialog(DraftDialog):
    """`exec` returns SAVE, COPY, KEEP (close without exporting) or 0."""

    def __init__(
        self,
        scene: Scene,
        options: FigureOptions,
        worker: BackgroundWorker,
        parent: QWidget,
        can_keep: bool = True,
        carries_rows: bool = False,
        draft: Scene | None = None,
        next_file: NextFile | None = None,
    ) -> None:
        """Start from the window's `scene`, or from a `draft` that was made of it earlier."""
        super().__init__(parent)
        configured(self, objectName="export-dialog", windowTitle=tr("Export a figure"))
        self._of_the_window, self._worker = scene, worker
        self._scene = self._first = draft or scene
        self._earlier: list[tuple[Scene, Output]] = []  # before each edit
        self._is_typing = False  # the title, whose letters are one edit together
        self._listed: object = None  # what the list of parts was made from
        self._timer = timer(self, interval=40, once=True, timeout=self._render)
        self.output = OutputPage(options, next_file or NextFile(), scene.imported, carries_rows)
        self._output = self._first_output = self.output.current()
        self._panels, self._parts = PanelsPage(self._scene), PartsPage(self._scene)
        self.preview = FigurePreview()

        body = configured(QHBoxLayout(), spacing=14)
        body.addWidget(self._pages())
        body.addLayout(self._picture(), 1)
        layout = QVBoxLayout(self)
        layout.addLayout(body, 1)
        layout.addLayout(self._foot(can_keep))
        for source in (self._panels, self._parts, self.preview):
            source.edited.connect(self._edit)
        self.preview.pointed.connect(self._advise)
        self._parts.list.pointed.connect(self._light)
        self.output.changed.connect(self._output_changed)
        worker.advanced.connect(self._job_advanced)
        self._show_scene()
        self.resize(1240, 640)

    def _pages(self) -> QTabWidget:
        pages = configured(QTabWidget(), objectName="export-pages", documentMode=True)
        pages.setFixedWidth(25 * self.font().pixelSize())
        for title, page in ((tr("Panels"), self._panels), (tr("Parts"), self._parts), (tr("Output"), self.output)):
            pages.addTab(page, title)
        pages.currentChanged.connect(self._render_soon)
        return pages

    def _picture(self) -> QVBoxLayout:
        self.title = configured(QLineEdit(), objectName="figure-title", maxLength=MAX_TITLE, accessibleName=tr("Title"))
        self.title.setPlaceholderText(tr("The figure's title"))
        self.title.textEdited.connect(self._title_typed)
        self._advice = configured(QLabel(), objectName="advice", textFormat=Qt.TextFormat.PlainText)
        self._advice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._advise("")
        column = QVBoxLayout()
        column.addWidget(self.title)
        column.addWidget(self.preview, 1)
        column.addWidget(self._advice)
        return column

    def _foot(self, can_keep: bool) -> QHBoxLayout:
        self._undo = button(tr("Undo"), self._take_back, "undo-edit")
        self._undo.setShortcut(QKeySequence.StandardKey.Undo)
        self._restore = button(tr("Reset"), self._start_afresh, "reset-edits", tr("Undo every edit to the figure."))
        self._summary = configured(QLabel(), indent=8)
        self._summary.setProperty("role", "muted")
        keeping = tr("Close without exporting. If you changed the panels or their settings, the window shows them.")
        self._keep = button(tr("Keep the edits"), lambda: self.done(KEEP), "keep-edits", keeping)
        self._copy = button(tr("Copy"), lambda: self.done(COPY), "copy")
        self._save = button(tr("Save…"), lambda: self.done(SAVE), "save", tr("Choose HTML for a page with a slider."))
        self._save.setProperty("primary", True)
        self._save.setDefault(True)
        cancel = button(tr("Cancel"), self.close, "cancel")
        foot = row(self._undo, self._restore, self._summary, cancel, self._keep, self._copy, self._save)
        foot.setStretchFactor(self._summary, 1)
        if not can_keep:
            self._keep.hide()
        return foot

    def scene(self) -> Scene:
        return self._scene

    @property
    def is_rearranged(self) -> bool:
        """Say whether the figure has other panels or settings than the window, and not merely edits."""
        return unedited(self._scene) != unedited(self._of_the_window)

    def discard_question(self) -> str | None:
        self._finish_typing()
        is_unchanged = (self._scene, self._output) == (self._first, self._first_output)
        return None if is_unchanged else tr("Discard your edits to the figure?")

    def done(self, outcome: int) -> None:
        self._finish_typing()
        super().done(outcome)

    def _finish_typing(self) -> None:
        self.preview.finish_typing()
        for entry in self.findChildren(Entry):
            entry.finish_typing()
        for box in self.output.findChildren(QAbstractSpinBox):
            box.interpretText()

    def _advise(self, text: str, is_refusal: bool = False) -> None:
        self._advice.setText(
            text or tr("Click a title to rewrite it, or any other part to hide it. Drag a label to move it.")
        )
        if self._advice.property("role") != (role := "error" if is_refusal else ""):
            self._advice.setProperty("role", role)
            self._advice.style().polish(self._advice)

    def _light(self, part: Part | None) -> None:
        self.preview.light(part)
        self._advise(tr("On the command line this part is {name}.", name=part.address) if part else "")

    def _edit(self, edit: Edit, carries_on: bool = False) -> None:
        try:
            scene = edit(self._scene)
        except InputError as error:
            self._advise(str(error), is_refusal=True)
            return
        if self._advice.property("role"):
            self._advise("")
        if scene != self._scene and not carries_on:
            self._earlier.append((self._scene, self._output))
        self._scene = scene
        self._show_scene()

    def _output_changed(self) -> None:
        if (output := self.output.current()) != self._output:
            self._earlier.append((self._scene, self._output))
            self._output = output
            self._show_scene()

    def _title_typed(self, text: str) -> None:
        self._edit(lambda scene: scene.replace(title=text or None), self._is_typing)
        self._is_typing = True

    def _take_back(self) -> None:
        if self._earlier:
            self._go_to(*self._earlier.pop())

    def _start_afresh(self) -> None:
        self._earlier.append((self._scene, self._output))
        self._go_to(unedited(self._of_the_window), self._first_output)

    def _go_to(self, scene: Scene, output: Output) -> None:
        self._scene, self._output = scene, output
        self.output.show_output(output)
        self._advise("")
        self._show_scene()

    def _show_scene(self) -> None:
        scene, self._is_typing = self._scene, False
        self._panels.show_scene(scene)
        self._parts.show_scene(scene)
        if self.title.text() != (scene.title or ""):
            self.title.setText(scene.title or "")
        self._undo.setEnabled(bool(self._earlier))
        has_new_output = self._output != self._first_output
        self._keep.setEnabled((has_new_output or scene != self._of_the_window) and self._has_possible_size())
        self._restore.setEnabled(has_new_output or scene != unedited(self._of_the_window))
        self._render_soon()

    def _has_possible_size(self) -> bool:
        try:
            self.output.options()
        except InputError:  # the preview says why
            return False
        return True

    def _render_soon(self) -> None:
        if not self._timer.isActive():  # starting it again would hold the picture back for all of a drag
            self._timer.start()

    def _job_advanced(self) -> None:
        self._listed = None
        self._timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._timer.start()

    def _figure(self, analysis: Analysis) -> Figure:
        is_swept = self.output.swept is not None
        return Figure(analysis, FONTS, self.output.options(), keeps=["cursor"] if is_swept else [], in_series=is_swept)

    def _render(self) -> None:
        try:
            self._show(self._figure(Analysis(self._scene, self._worker)))
        except InputError as error:
            self.preview.show_refusal(str(error))
        self._save.setEnabled(self.preview.figure is not None)
        self._copy.setEnabled(self.preview.figure is not None and self.output.swept is None)

    def _show(self, figure: Figure) -> None:
        options = figure.options
        self.preview.show_figure(figure)
        self._panels.show_figure(figure)
        if self._parts.isVisible():
            self._list_parts(figure)
        size = tr(
            "{width:.3g} × {height:.3g} inches, with {points:.1f} pt type",
            width=options.width / options.dpi,
            height=options.height / options.dpi,
            points=figure.scale * POINTS_PER_EM * 96 / options.dpi,
        )
        self._summary.setText(tr("{size}. Your data are embedded.", size=size) if options.embed_data else size)

    def _list_parts(self, figure: Figure) -> None:
        analysis = Analysis(with_every_part(self._scene), self._worker)
        if (source := (analysis.scene, figure.options, self.output.swept)) != self._listed:
            self._listed, whole = source, figure
            with suppress(InputError):  # there may be room for the figure only because some words are hidden
                whole = figure if analysis.scene == self._scene else self._figure(analysis)
            self._parts.list.list_parts(whole, analysis)
        self._parts.list.tick_those_in(figure)
