"""This page of the export dialog lists the parts of each panel, and sets the figure's style and notation."""

from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHideEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QTreeWidget, QTreeWidgetItem, QWidget

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.parts import Part
from regviz.charts.names import weight_names
from regviz.charts.panels import PANELS
from regviz.charts.plots.highlights import first_path, path_ids
from regviz.charts.style.notation import BOOKS
from regviz.charts.style.theme import THEMES
from regviz.charts.variants import own_analysis
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.dialogs import figure_edits
from regviz.view.dialogs.figure_fields import Options, add_field, form_in
from regviz.view.dialogs.figure_panels import panel_title
from regviz.view.dialogs.part_words import Listed, listed_parts
from regviz.view.qt import configured

ADDRESS = Qt.ItemDataRole.UserRole


def _path_names(analysis: Analysis, entry: str) -> dict[str, str]:
    """Return the name of each path by its ID, because a grey one has no label to take it from."""
    if "highlight" not in PANELS[entry].reads:
        return {}
    own = own_analysis(entry, analysis)
    return {f"path-{id}": name for id, name in zip(path_ids(own), weight_names(own)[first_path(own) :], strict=True)}


class PartList(QTreeWidget):
    """The rows are those of the figure with nothing hidden, so that no tick moves them."""

    edited = Signal(object)  # an Edit
    pointed = Signal(object)  # a Part, or None

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="figure-parts", accessibleName=tr("Parts"), headerHidden=True, mouseTracking=True)
        configured(self, uniformRowHeights=True, indentation=self.font().pixelSize(), iconSize=QSize(10, 10))
        self._listed: object = None
        self._rows: dict[str, tuple[Part, QTreeWidgetItem]] = {}
        self.itemChanged.connect(self._ticked)
        self.currentItemChanged.connect(lambda item, _: self._point_at(item))

    def list_parts(self, whole: Figure, analysis: Analysis) -> None:
        """Make a row for each part of `whole`, which is drawn from `analysis`."""
        groups = [
            (panel_title(whole.scene, panel.entry), listed_parts(panel, _path_names(analysis, panel.entry)))
            for panel in whole.panels.values()
            if not panel.chart.refusal
        ]
        if (groups, whole.options.theme) == self._listed:
            return
        self._listed, self._rows, scrolled = (groups, whole.options.theme), {}, self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            for title, parts in groups:
                self._add_panel(title, parts, whole)
            self.expandAll()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _add_panel(self, title: str, parts: list[Listed], whole: Figure) -> None:
        heading, bold = QTreeWidgetItem(self, [title]), self.font()
        bold.setBold(True)
        heading.setFont(0, bold)
        plots: dict[int | None, QTreeWidgetItem] = {}
        for part, words, ink in parts:
            item = QTreeWidgetItem(plots.get(part.plot, heading), [words])
            item.setData(0, ADDRESS, part.address)
            swatch = QColor(THEMES[whole.options.theme][ink]) if ink else QColor(Qt.GlobalColor.transparent)
            item.setData(0, Qt.ItemDataRole.DecorationRole, swatch)
            if part.kind == "plot":
                plots[part.plot] = item
            self._rows[part.address] = part, item

    def tick_those_in(self, figure: Figure) -> None:
        """Tick the parts that are drawn. One that no tick could bring back, as in a hidden plot, is greyed."""
        drawn = {part.address: is_drawn for part, is_drawn in figure.parts.items()}
        with QSignalBlocker(self):
            for address, (_, item) in self._rows.items():
                item.setCheckState(0, Qt.CheckState.Checked if drawn.get(address) else Qt.CheckState.Unchecked)
                item.setDisabled(address not in drawn)

    def _part_of(self, item: QTreeWidgetItem | None) -> Part | None:
        found = item and self._rows.get(item.data(0, ADDRESS))
        return found[0] if found else None

    def _ticked(self, item: QTreeWidgetItem) -> None:
        edit = figure_edits.shown if item.checkState(0) == Qt.CheckState.Checked else figure_edits.hidden
        self.edited.emit(partial(edit, part=self._rows[item.data(0, ADDRESS)][0]))

    def _point_at(self, item: QTreeWidgetItem | None) -> None:
        self.pointed.emit(self._part_of(item))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(self.itemAt(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point_at(None)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._point_at(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point_at(None)


class PartsPage(QWidget):
    edited = Signal(object)  # an Edit

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._notation = Options("figure-notation", {name: tr(book.title) for name, book in BOOKS.items()})
        self._notation.activated.connect(lambda: self._set(notation=self._notation.currentData()))
        self._plain = configured(QCheckBox(tr("Plain, as in a textbook")), objectName="plain")
        self._plain.clicked.connect(lambda is_plain: self._set(plain=is_plain))
        self.list = PartList()
        self.list.edited.connect(self.edited)
        form = form_in(self, margin=8)
        add_field(form, tr("Notation"), self._notation)
        form.addRow(self._plain)
        form.addRow(self.list)
        self.show_scene(scene)

    def _set(self, **changes: object) -> None:
        self.edited.emit(lambda scene: scene.replace(**changes))

    def show_scene(self, scene: Scene) -> None:
        self._notation.choose(scene.notation)
        self._plain.setChecked(scene.plain)
