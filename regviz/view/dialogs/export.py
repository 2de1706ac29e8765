"""Choosing how a figure looks, with a live preview."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import MAX_SIDE, SIZES, FigureOptions
from regviz.charts.panels import PANELS
from regviz.charts.style.theme import POINTS_PER_EM
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.actions.animation import MAX_FRAMES, SWEEPS
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.figure import MAX_TITLE
from regviz.view.controls.base import button, row
from regviz.view.dialogs.drafts import DraftDialog
from regviz.view.dialogs.figure_edits import edits_of, unedited
from regviz.view.dialogs.figure_preview import Edit, FigurePreview, PartList
from regviz.view.painting.text import FONTS
from regviz.view.qt import configured, timer
from regviz.view.state.jobs import BackgroundWorker

SAVE, COPY, KEEP = 1, 2, 3
_KEY = Qt.ItemDataRole.UserRole


def _choices(name: str, titles: list[str]) -> QComboBox:
    box = configured(QComboBox(), objectName=name)
    box.addItems(titles)
    return box


def _embedding_tip() -> str:
    return tr(
        "Anyone who has the figure will be able to read every row. Otherwise a sweep, a page or a comparison draws "
        "a table of several inputs as the means of groups of rows."
    )


class ExportDialog(DraftDialog):
    """`exec` returns SAVE, COPY, KEEP (only the edits to the figure) or 0."""

    def __init__(
        self, scene: Scene, options: FigureOptions, worker: BackgroundWorker, parent: QWidget, can_keep: bool = True
    ) -> None:
        super().__init__(parent)
        configured(self, objectName="export-dialog", windowTitle=tr("Export a figure"))
        self._scene, self._worker = scene, worker
        self._first_edits = edits_of(scene)
        self._timer = timer(self, interval=40, once=True, timeout=self._render)
        self._earlier: list[Scene] = []  # before each edit of the figure
        self.preview, self.parts = FigurePreview(), PartList()
        self._advice = configured(QLabel(), objectName="advice", textFormat=Qt.TextFormat.PlainText)
        self._advice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._advise("")
        self.preview.pointed.connect(self._advise)
        self._summary = QLabel()
        self._save = button(tr("Save…"), lambda: self.done(SAVE), "save", tr("Choose HTML for a page with a slider."))
        self._save.setProperty("primary", True)
        self._save.setDefault(True)
        self._copy = button(tr("Copy"), lambda: self.done(COPY), "copy")
        body = configured(QHBoxLayout(), spacing=14)
        body.addWidget(self._form(options))
        middle = QVBoxLayout()
        middle.addWidget(self.preview, 1)
        middle.addWidget(self._advice)
        body.addLayout(middle, 1)
        body.addWidget(self._editing())
        self._keep = button(tr("Keep the edits"), lambda: self.done(KEEP), "keep-edits", tr("Close without exporting."))
        foot = row(self._summary, button(tr("Cancel"), self.close, "cancel"), self._keep, self._copy, self._save)
        if not can_keep:
            self._keep.hide()
        foot.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(body, 1)
        layout.addLayout(foot)
        worker.advanced.connect(self._timer.start)
        self.resize(1240, 640)

    def _editing(self) -> QWidget:
        self.title = configured(QLineEdit(), objectName="figure-title", maxLength=MAX_TITLE, accessibleName=tr("Title"))
        self.title.setPlaceholderText(tr("The figure's title"))
        self.title.textEdited.connect(self._title_typed)
        self._is_typing = False
        self._undo = button(tr("Undo"), self._take_back, "undo-edit")
        self._undo.setShortcut(QKeySequence.StandardKey.Undo)
        self._restore = button(
            tr("Reset"), lambda: self._edit(unedited), "reset-edits", tr("Undo every edit to the figure.")
        )
        for source in (self.preview, self.parts):
            source.edited.connect(self._edit)
        widget = QWidget()
        widget.setFixedWidth(15 * self.font().pixelSize())
        column = QVBoxLayout(widget)
        column.setContentsMargins(0, 0, 0, 0)
        for each in (self.title, QLabel(tr("Parts")), self.parts):
            column.addWidget(each)
        column.addLayout(row(self._undo, self._restore))
        return widget

    def _advise(self, text: str) -> None:
        self._advice.setText(
            text or tr("Click a title to rewrite it, or any other part to hide it. Drag a label to move it.")
        )

    def _edit(self, edit: Edit, carries_on: bool = False) -> None:
        try:
            scene = edit(self._scene.replace(panels=self._ticked() or self._scene.panels))
        except InputError as error:
            self._advise(str(error))
            return
        if not carries_on:
            self._earlier.append(self._scene)
        self._scene, self._is_typing = scene, False
        self._render_soon()

    def _title_typed(self, text: str) -> None:
        self._edit(lambda scene: scene.replace(title=text or None), self._is_typing)
        self._is_typing = True

    def _take_back(self) -> None:
        if self._earlier:
            self._scene, self._is_typing = self._earlier.pop(), False
            self._render_soon()

    def _render_soon(self) -> None:
        if not self._timer.isActive():  # starting it again would hold the picture back for all of a drag
            self._timer.start()

    @property
    def edited_scene(self) -> Scene:
        """This scene has every edit, and the panels that were ticked when the last one was made."""
        return self._scene

    def discard_question(self) -> str | None:
        self.preview.finish_typing()
        return None if edits_of(self._scene) == self._first_edits else tr("Discard your edits to the figure?")

    def done(self, outcome: int) -> None:
        self.preview.finish_typing()
        super().done(outcome)

    def _form(self, options: FigureOptions) -> QWidget:
        self.panels = configured(QListWidget(), objectName="export-panels", accessibleName=tr("Panels"))
        for name in dict.fromkeys([*self._scene.panels, *PANELS]):
            item = QListWidgetItem(tr(PANELS[name].title), self.panels)
            item.setData(_KEY, name)
            item.setCheckState(Qt.CheckState.Checked if name in self._scene.panels else Qt.CheckState.Unchecked)
        self.columns = configured(QSpinBox(), maximum=6, value=options.columns or 0, specialValueText=tr("Automatic"))
        self.sizes = _choices("size", [*(tr(title) for title, _ in SIZES.values()), tr("Other")])
        self.pixels = [configured(QSpinBox(), minimum=64, maximum=MAX_SIDE, keyboardTracking=False) for _ in range(2)]
        self.dpi = configured(QSpinBox(), minimum=10, maximum=4800, keyboardTracking=False)
        self._set_size((options.width, options.height, options.dpi))
        self.font_size = configured(
            QDoubleSpinBox(), minimum=3, maximum=96, decimals=1, suffix=" pt", keyboardTracking=False
        )
        self.font_size.setSpecialValueText(tr("Automatic"))
        self.font_size.setValue(options.font_size or 0)
        self.theme = _choices("theme", [tr("Light"), tr("Dark")])
        self.theme.setCurrentIndex(options.theme == "dark")
        self.transparent = configured(QCheckBox(tr("Transparent background")), checked=options.transparent)
        self.caption = configured(QCheckBox(tr("Caption with the settings")), checked=options.caption)
        self.embed = configured(QCheckBox(tr("Embed my data in the file")), objectName="embed")  # never remembered
        self.embed.setToolTip(_embedding_tip())
        self.sweep = _choices("sweep", [tr("None"), "λ", "C", "σ²", tr("step")])
        self.frames = configured(QSpinBox(), minimum=2, maximum=MAX_FRAMES, value=40, enabled=False)

        widget = QWidget()
        widget.setFixedWidth(24 * self.font().pixelSize())
        form = QFormLayout(widget)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(self.panels)
        fields: list[tuple[str, QWidget]] = [
            (tr("Columns"), self.columns),
            (tr("Size"), self.sizes),
            (tr("Width in pixels"), self.pixels[0]),
            (tr("Height in pixels"), self.pixels[1]),
            ("DPI", self.dpi),
            (tr("Font size"), self.font_size),
            (tr("Colours"), self.theme),
            (tr("Sweep"), self.sweep),
            (tr("Frames"), self.frames),
        ]
        for label, field in fields:
            field.setAccessibleName(label)
            form.addRow(label, field)
            changed = field.currentIndexChanged if isinstance(field, QComboBox) else field.valueChanged  # type: ignore[attr-defined]
            changed.connect(self._changed)
        for box in (self.transparent, self.caption, self.embed):
            form.addRow(box)
            box.toggled.connect(self._changed)
        self.embed.setVisible(self._scene.imported)
        self.panels.itemChanged.connect(self._changed)
        return widget

    def _set_size(self, size: tuple[int, int, int]) -> None:
        for box, value in zip((*self.pixels, self.dpi), size, strict=True):
            with QSignalBlocker(box):
                box.setValue(value)
        with QSignalBlocker(self.sizes):
            self.sizes.setCurrentIndex([*(known for _, known in SIZES.values()), size].index(size))

    def _changed(self, *_: object) -> None:
        size = self.pixels[0].value(), self.pixels[1].value(), self.dpi.value()
        if self.sender() is self.sizes and self.sizes.currentIndex() < len(SIZES):
            self._set_size(list(SIZES.values())[self.sizes.currentIndex()][1])
        elif self.sender() is not self.sizes:
            self._set_size(size)
        self.frames.setEnabled(self.swept is not None)
        self._timer.start()

    @property
    def swept(self) -> str | None:
        return (None, *SWEEPS)[self.sweep.currentIndex()]

    def _ticked(self) -> tuple[str, ...]:
        items = (self.panels.item(index) for index in range(self.panels.count()))
        return tuple(item.data(_KEY) for item in items if item.checkState() == Qt.CheckState.Checked)

    def scene(self) -> Scene:
        if not (panels := self._ticked()):
            raise InputError(tr("Choose at least one panel."))
        return self._scene.replace(panels=panels)

    def options(self) -> FigureOptions:
        values: dict[str, Any] = {
            "width": self.pixels[0].value(),
            "height": self.pixels[1].value(),
            "dpi": self.dpi.value(),
            "font_size": self.font_size.value() if self.font_size.value() > self.font_size.minimum() else None,
            "columns": self.columns.value() or None,
            "theme": ("light", "dark")[self.theme.currentIndex()],
            "transparent": self.transparent.isChecked(),
            "caption": self.caption.isChecked(),
            "embed_data": self.embed.isChecked(),
        }
        return FigureOptions.checked(values)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._timer.start()

    def _render(self) -> None:
        figure = None
        try:
            analysis, is_swept = Analysis(self.scene(), self._worker), self.swept is not None
            figure = Figure(analysis, FONTS, self.options(), keeps=["cursor"] if is_swept else [], in_series=is_swept)
            self._show(figure)
        except InputError as error:
            self.preview.show_refusal(str(error))
        if self.title.text() != (self._scene.title or ""):
            self.title.setText(self._scene.title or "")
        self._undo.setEnabled(bool(self._earlier))
        self._keep.setEnabled(bool(self._earlier))
        self._restore.setEnabled(self._scene != unedited(self._scene))
        self._save.setEnabled(figure is not None)
        self._copy.setEnabled(figure is not None and self.swept is None)

    def _show(self, figure: Figure) -> None:
        options = figure.options
        self.preview.show_figure(figure)
        self.parts.show_parts(figure.parts)
        self._summary.setText(
            tr(
                "{width:.3g} × {height:.3g} inches, with {points:.1f} pt type",
                width=options.width / options.dpi,
                height=options.height / options.dpi,
                points=figure.scale * POINTS_PER_EM * 96 / options.dpi,
            )
        )
