"""This page of the export dialog sets the figure's size and colours, and whether it is a sweep."""

from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLabel, QSpinBox, QWidget

from regviz.charts.figures.options import MAX_COLUMNS, MAX_SIDE, SIZES, FigureOptions
from regviz.language import tr
from regviz.model.actions.animation import MAX_FRAMES, SWEEPS
from regviz.view.dialogs.figure_fields import Options, add_field, form_in
from regviz.view.qt import configured

_OTHER_SIZE = "other"
_AUTOMATIC_TYPE = 1.9  # just below the least font size


class NextFile(NamedTuple):
    """These choices last only until a file is written, so that no later one gets the rows or a sweep unnoticed."""

    embed_data: bool = False
    swept: str | None = None
    frames: int = 40


class Output(NamedTuple):
    """This is all that the page holds. The options are unchecked, because a width and a height may not go together."""

    options: dict[str, Any]
    next_file: NextFile


class OutputPage(QWidget):
    changed = Signal()

    def __init__(self, options: FigureOptions, next_file: NextFile, has_table: bool, carries_rows: bool) -> None:
        """With `carries_rows`, the scene was opened from a figure that has its table's rows in it."""
        super().__init__()
        automatic = tr("Automatic")
        titles = {name: tr(title) for name, (title, _) in SIZES.items()}
        self.sizes = Options("size", titles | {_OTHER_SIZE: tr("Other")})
        self.pixels = [configured(QSpinBox(), minimum=64, maximum=MAX_SIDE, keyboardTracking=False) for _ in range(2)]
        self._dpi = configured(QSpinBox(), minimum=10, maximum=4800, keyboardTracking=False)
        self._columns = configured(QSpinBox(), objectName="columns", maximum=MAX_COLUMNS, specialValueText=automatic)
        self._font_size = configured(QDoubleSpinBox(), decimals=1, minimum=_AUTOMATIC_TYPE, maximum=96, suffix=" pt")
        configured(self._font_size, keyboardTracking=False, specialValueText=automatic)
        self._theme = Options("theme", {"light": tr("Light"), "dark": tr("Dark")})
        self._transparent = QCheckBox(tr("Transparent background"))
        self._caption = QCheckBox(tr("Caption with the settings"))
        self._embed = configured(QCheckBox(tr("Embed my data in the file")), objectName="embed")
        self._embed.setToolTip(
            tr(
                "Anyone who has the figure will be able to read every row. Otherwise a sweep, a page or a comparison "
                "draws a table of several inputs as the means of groups of rows."
            )
        )
        self.sweep = Options("sweep", dict(zip(("", *SWEEPS), (tr("None"), "λ", "C", "σ²", tr("step")), strict=True)))
        self.frames = configured(QSpinBox(), minimum=2, maximum=MAX_FRAMES)
        self.show_output(Output(options.model_dump(), next_file))
        self._lay_out(has_table, carries_rows)

    def _lay_out(self, has_table: bool, carries_rows: bool) -> None:
        form = form_in(self, margin=8)
        fields: dict[str, Options | QSpinBox | QDoubleSpinBox] = {
            tr("Size"): self.sizes,
            tr("Width in pixels"): self.pixels[0],
            tr("Height in pixels"): self.pixels[1],
            "DPI": self._dpi,
            tr("Columns"): self._columns,
            tr("Font size"): self._font_size,
            tr("Colours"): self._theme,
            tr("Sweep"): self.sweep,
            tr("Frames"): self.frames,
        }
        for label, field in fields.items():
            add_field(form, label, field)
            (field.currentIndexChanged if isinstance(field, Options) else field.valueChanged).connect(self._changed)
        for box in (self._transparent, self._caption, self._embed):
            form.addRow(box)
            box.toggled.connect(self._changed)
        form.setRowVisible(self._embed, has_table)
        if carries_rows:
            note = QLabel(
                tr("Saved over itself, the figure keeps its rows. Another file gets them only with this tick.")
            )
            note.setProperty("role", "muted")
            form.addRow(configured(note, wordWrap=True))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field shows the new value in the preview, and does not yet save the figure."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def show_output(self, output: Output) -> None:
        """Put these values in the fields, without a signal."""
        options, next_file = output
        with QSignalBlocker(self):
            self._set_size((options["width"], options["height"], options["dpi"]))
            self._columns.setValue(options["columns"] or 0)
            self._font_size.setValue(options["font_size"] or 0)
            self._theme.choose(options["theme"])
            self._transparent.setChecked(options["transparent"])
            self._caption.setChecked(options["caption"])
            self._embed.setChecked(next_file.embed_data)
            self.sweep.choose(next_file.swept or "")
            self.frames.setValue(next_file.frames)
        self.frames.setEnabled(self.swept is not None)

    def _set_size(self, size: tuple[int, int, int]) -> None:
        for box, value in zip((*self.pixels, self._dpi), size, strict=True):
            with QSignalBlocker(box):
                box.setValue(value)
        self.sizes.choose(next((name for name, (_, known) in SIZES.items() if known == size), _OTHER_SIZE))

    def _changed(self, *_: object) -> None:
        if self.sender() is not self.sizes:
            self._set_size((self.pixels[0].value(), self.pixels[1].value(), self._dpi.value()))
        elif self.sizes.currentData() in SIZES:
            self._set_size(SIZES[self.sizes.currentData()][1])
        self.frames.setEnabled(self.swept is not None)
        self.changed.emit()

    @property
    def swept(self) -> str | None:
        return self.sweep.currentData() or None

    def current(self) -> Output:
        is_type_chosen = self._font_size.value() > self._font_size.minimum()
        options = {
            "width": self.pixels[0].value(),
            "height": self.pixels[1].value(),
            "dpi": self._dpi.value(),
            "font_size": self._font_size.value() if is_type_chosen else None,
            "columns": self._columns.value() or None,
            "theme": self._theme.currentData(),
            "transparent": self._transparent.isChecked(),
            "caption": self._caption.isChecked(),
        }
        return Output(options, NextFile(self._embed.isChecked(), self.swept, self.frames.value()))

    def options(self) -> FigureOptions:
        options, next_file = self.current()
        return FigureOptions.checked(options | {"embed_data": next_file.embed_data})
