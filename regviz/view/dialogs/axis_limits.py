"""These fields of the export dialog take the limits of one panel's axes."""

import math
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from regviz.charts.camera import is_drawable
from regviz.charts.chart import Plot
from regviz.charts.figures.editing import EditedPanel
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.scene import Scene
from regviz.view.controls.base import parse_number, row
from regviz.view.dialogs.figure_fields import Entry, Options, add_field
from regviz.view.dialogs.panel_edits import with_limits

_DIGITS = 3  # of the distance between the ends


def _ends_in_view(plot: Plot, axis: str) -> list[str]:
    """Return the ends of an axis as text, with enough digits to tell them apart."""
    low, high = plot.seen[:2] if axis == "x" else plot.seen[2:]
    offset = max(abs(low), abs(high)) / (high - low) if high > low else 1.0
    digits = _DIGITS + max(math.floor(math.log10(offset)), 0)
    return [f"{float(f'{end:.{digits}g}'):.15g}" for end in (low, high)]


class AxisLimits(QWidget):
    """An empty field shows in grey the limit that regviz chose. Emptying either end gives the axis back to regviz."""

    edited = Signal(object)  # an Edit

    def __init__(self, form: QFormLayout, parent: QWidget) -> None:
        """Its rows go in `form`, so that their labels line up with the others."""
        super().__init__(parent, visible=False)
        self._form = form
        self._panel: EditedPanel | None = None
        self._ranges: dict[str, tuple[float, float]] = {}
        self._shown: object = None  # what the fields were last filled from
        self._plot = Options("limited-plot")
        self._plot.currentIndexChanged.connect(self._fill)
        add_field(form, tr("Limits of"), self._plot)
        self._ends: dict[str, tuple[Entry, Entry]] = {}
        for axis in "xy":
            label = tr("{axis} from", axis=axis)
            low, high = self._ends[axis] = Entry(f"{axis}-low", label), Entry(f"{axis}-high", f"{label}… {tr('to')}")
            form.addRow(label, row(low, QLabel(tr("to")), high))
            for entry in (low, high):
                entry.typed.connect(partial(self._typed, axis, entry))

    def show_panel(self, panel: EditedPanel | None, scene: Scene) -> None:
        """Show the limits of a panel as it was last drawn, or none."""
        self._panel, self._ranges = panel, dict(scene.ranges)
        plots = {}
        if panel is not None:
            numbers = [name.split(".")[1] for name in panel.axes if name.count(".") == 2]
            plots = {f"{panel.name}.{number}": tr("Plot {number}", number=number) for number in numbers}
            plots = {panel.name: tr("Every plot"), **(plots if len(plots) > 1 else {})}
        self._plot.offer(plots)
        self._form.setRowVisible(self._plot, len(plots) > 1)
        self._fill()

    def _name(self, axis: str) -> str:
        return f"{self._plot.currentData()}.{axis}"

    def _plot_of(self, axis: str) -> Plot | None:
        found = self._panel and self._panel.axes.get(self._name(axis))
        return found[0] if found else None

    def _fill(self) -> None:
        state = self._name(""), self._ranges
        is_new, self._shown = state != self._shown, state  # otherwise half a range may be waiting for its other end
        for axis, entries in self._ends.items():
            plot, limits = self._plot_of(axis), self._ranges.get(self._name(axis))
            for end, entry in enumerate(entries):
                entry.setEnabled(plot is not None)
                entry.setPlaceholderText(_ends_in_view(plot, axis)[end] if plot else "")
                if is_new:
                    entry.show_text(f"{limits[end]:.15g}" if limits else "")

    def _typed(self, axis: str, changed: Entry) -> None:
        name, plot = self._name(axis), self._plot_of(axis)
        texts = [entry.text().strip() or entry.placeholderText() for entry in self._ends[axis]]
        is_emptied = not changed.text().strip()

        def edit(scene: Scene) -> Scene:
            if is_emptied or plot is None:
                return with_limits(scene, name, None)
            low, high = (parse_number(text, tr("A limit")) for text in texts)
            if not is_drawable((low, high, low, high)):
                raise InputError(tr("The limits must run from a lower number to a higher one."))
            if low <= 0 and getattr(plot, axis).log:
                raise InputError(tr("This axis is logarithmic, so its limits must be above 0."))
            return with_limits(scene, name, (low, high))

        self.edited.emit(edit)
