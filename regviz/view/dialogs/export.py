"""Choosing how a figure looks, with a live preview."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QBrush, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.animation import MAX_FRAMES, SWEEPS
from regviz.view.controls.base import button, row
from regviz.view.export.figure import Figure
from regviz.view.export.formats import image
from regviz.view.export.options import MAX_SIDE, SIZES, FigureOptions
from regviz.view.panels import PANELS
from regviz.view.qt import configured, timer
from regviz.view.state.jobs import BackgroundWorker
from regviz.view.style.theme import POINTS_PER_EM

SAVE, COPY = 1, 2
_KEY = Qt.ItemDataRole.UserRole


def _choices(name: str, titles: list[str]) -> QComboBox:
    box = configured(QComboBox(), objectName=name)
    box.addItems(titles)
    return box


class ExportDialog(QDialog):
    """`exec` returns SAVE, COPY or 0."""

    def __init__(self, scene: Scene, options: FigureOptions, worker: BackgroundWorker, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="export-dialog", windowTitle=tr("Export a figure"))
        self._scene, self._worker = scene, worker
        self._timer = timer(self, interval=40, once=True, timeout=self._render)
        self.preview = configured(QLabel(), objectName="preview", alignment=Qt.AlignmentFlag.AlignCenter, wordWrap=True)
        self.preview.setTextFormat(Qt.TextFormat.PlainText)
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._summary = QLabel()
        self._save = button(tr("Save…"), lambda: self.done(SAVE), "save")
        self._save.setProperty("primary", True)
        self._save.setDefault(True)
        self._copy = button(tr("Copy"), lambda: self.done(COPY), "copy")
        body = configured(QHBoxLayout(), spacing=14)
        body.addWidget(self._form(options))
        body.addWidget(self.preview, 1)
        foot = row(self._summary, button(tr("Cancel"), self.reject), self._copy, self._save)
        foot.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(body, 1)
        layout.addLayout(foot)
        worker.advanced.connect(self._timer.start)
        self.resize(1080, 620)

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
        self.embed.setToolTip(tr("Anyone who has the figure will be able to read every row."))
        self.sweep = _choices("sweep", [tr("None"), "λ", "C", "σ²"])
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

    def scene(self) -> Scene:
        items = (self.panels.item(index) for index in range(self.panels.count()))
        panels = tuple(item.data(_KEY) for item in items if item.checkState() == Qt.CheckState.Checked)
        if not panels:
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
            figure = Figure(Analysis(self.scene(), self._worker), self.options())
            self._show(figure)
        except InputError as error:
            self.preview.setText(str(error))
        self._save.setEnabled(figure is not None)
        self._copy.setEnabled(figure is not None and self.swept is None)

    def _show(self, figure: Figure) -> None:
        options, ratio = figure.options, self.devicePixelRatioF()
        zoom = ratio * min(self.preview.width() / options.width, self.preview.height() / options.height)
        drawn = image(figure, zoom)
        picture = QPixmap(drawn.size())
        picture.fill(Qt.GlobalColor.darkGray if options.theme == "dark" else Qt.GlobalColor.white)
        with QPainter(picture) as painter:
            painter.fillRect(picture.rect(), QBrush(Qt.GlobalColor.gray, Qt.BrushStyle.Dense7Pattern))
            painter.drawImage(0, 0, drawn)
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
        self._summary.setText(
            tr(
                "{width:.3g} × {height:.3g} inches, with {points:.1f} pt type",
                width=options.width / options.dpi,
                height=options.height / options.dpi,
                points=figure.scale * POINTS_PER_EM * 96 / options.dpi,
            )
        )
