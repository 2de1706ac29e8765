"""This page of the export dialog lists the figure's panels, and sets what the selected one has of its own."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from regviz.charts.figures.editing import EditedPanel
from regviz.charts.figures.figure import Figure
from regviz.charts.marks import Line
from regviz.charts.names import weight_names
from regviz.charts.panels import PANELS
from regviz.charts.plots.highlights import GREY, first_path, named_paths, path_ids
from regviz.charts.sliders import CHOICES
from regviz.charts.style.markup import plain, reworded
from regviz.charts.style.notation import notation_of
from regviz.charts.variants import own_phrases
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.penalties import PENALTIES, REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.typed import own_settings, panel_kind, panel_names
from regviz.view.controls.base import button, parse_number, row
from regviz.view.dialogs import panel_edits
from regviz.view.dialogs.axis_limits import AxisLimits
from regviz.view.dialogs.figure_fields import Entry, Options, add_field, form_in
from regviz.view.qt import configured

_SHARED = ""  # the option that leaves a setting to the scene
_STRENGTHS = {"lam": "$λ$", "C": "$C$"}


def _path_axes(scene: Scene) -> dict[str, str]:
    choice = CHOICES["path-axis"]
    return {axis: choice.name_of(axis, notation_of(scene)) for axis in choice.options} | {"norm": tr("Ratio of norms")}


def panel_title(scene: Scene, entry: str) -> str:
    """Return the panel's title as plain text, followed by what it has of its own."""
    phrases, own = [tr(PANELS[entry].title)], own_settings(entry)
    with suppress(InputError):
        variant = scene.of_panel(entry) if own else scene
        phrases += [tr(variant.regularizer.title)] if "penalty" in own else []
        phrases += [_path_axes(scene)[variant.path_axis]] if "path_axis" in own else []
        phrases += own_phrases(entry, Analysis(variant), in_ln_lambda=False) if own else []
    return _in_the_books_words(", ".join(phrases), scene)


def _in_the_books_words(markup: str, scene: Scene) -> str:
    return plain(reworded(markup, notation_of(scene)), notation_of(scene))


def _paths_in_colour(panel: EditedPanel) -> set[str]:
    """Return the IDs of the weights whose paths the panel draws in colour, or would if they were not hidden."""
    lines = [mark for plot in panel.draft.plots for mark in plot.still if isinstance(mark, Line)]
    return {line.id.removeprefix("path-") for line in lines if line.id.startswith("path-") and line.style != GREY}


def _heading(text: str) -> QLabel:
    label = QLabel(text)
    label.setProperty("role", "heading")
    return label


class PanelsPage(QWidget):
    edited = Signal(object)  # an Edit

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene
        self._figure: Figure | None = None
        self._list = configured(QListWidget(), objectName="export-panels", accessibleName=tr("Panels"))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setFixedHeight(round(8.6 * self.font().pixelSize()))
        self._list.currentRowChanged.connect(self._show_selected)
        self._adding = Options("add-panel")
        configured(self._adding, placeholderText=tr("Add a panel"), accessibleName=tr("Add a panel"), currentIndex=-1)
        self._adding.setMaxVisibleItems(len(PANELS))
        self._adding.activated.connect(self._add)
        self._remove = button(tr("Remove"), self._on_selected(panel_edits.removed, 0), "remove-panel")
        duplicate = button(tr("Duplicate"), self._on_selected(panel_edits.duplicated, 1), "duplicate-panel")
        self._earlier = button("↑", partial(self._move, -1), "panel-earlier", tr("Move the panel earlier"))
        self._later = button("↓", partial(self._move, 1), "panel-later", tr("Move the panel later"))
        self._earlier.setAccessibleName(tr("Move the panel earlier"))
        self._later.setAccessibleName(tr("Move the panel later"))
        buttons = row(duplicate, self._remove, self._earlier, self._later)
        buttons.setStretch(0, 1)
        buttons.setStretch(1, 1)

        column = configured(QVBoxLayout(self), spacing=6)
        column.setContentsMargins(8, 8, 8, 8)
        column.addWidget(self._adding)
        column.addWidget(self._list)
        column.addLayout(buttons)
        column.addWidget(_heading(tr("The selected panel")))
        column.addWidget(self._settings(), 1)
        self.show_scene(scene)

    def _settings(self) -> QWidget:
        widget = QWidget()
        form = self._form = form_in(widget)
        self._penalty, self._path_axis = Options("panel-penalty"), Options("panel-path-axis")
        self._held = configured(Options("panel-held"), accessibleName=tr("Strength"), minimumContentsLength=1)
        self._strength, self._p = Entry("panel-strength", tr("Strength")), Entry("panel-p", "p")
        self._highlight = configured(QListWidget(), objectName="highlight")
        self._highlight.setToolTip(
            tr("The ticked paths are in colour, and the rest grey. Clear every tick to let regviz pick again.")
        )
        self._whole_figure = configured(_heading(tr("The whole figure")), objectName="whole-figure")
        add_field(form, tr("Penalty"), self._penalty)
        form.addRow(tr("Strength"), row(self._held, self._strength))
        add_field(form, "p", self._p)
        add_field(form, tr("Paths by"), self._path_axis)
        self._limits = AxisLimits(form, self)
        form.addRow(self._whole_figure)
        add_field(form, tr("Highlight"), self._highlight)

        self._penalty.activated.connect(self._penalty_chosen)
        self._path_axis.activated.connect(self._path_axis_chosen)
        self._held.activated.connect(self._strength_typed)
        self._strength.typed.connect(self._strength_typed)
        self._p.typed.connect(lambda: self._number_typed("p", self._p))
        self._highlight.itemChanged.connect(self._highlight_ticked)
        self._limits.edited.connect(self.edited)
        return widget

    @property
    def _index(self) -> int:
        return max(self._list.currentRow(), 0)

    @property
    def _index_with_paths(self) -> int | None:
        """Return the place of the panel whose paths are listed: the selected one, or else the first that has any."""
        panels = self._scene.panels
        sharing = [index for index, entry in enumerate(panels) if "highlight" not in own_settings(entry)]
        return next((index for index in (self._index, *sharing) if "highlight" in PANELS[panels[index]].reads), None)

    def _on_selected(self, edit: Callable[[Scene, int], Scene], step: int) -> Callable[[], None]:
        """Return what makes this edit to the selected panel, and then selects the one `step` rows further on."""

        def act() -> None:
            index = self._index
            self.edited.emit(lambda scene: edit(scene, index))
            self._list.setCurrentRow(min(index + step, self._list.count() - 1))

        return act

    def _move(self, step: int) -> None:
        self._on_selected(lambda scene, index: panel_edits.swapped(scene, index, index + step), step)()

    def _add(self) -> None:
        self.edited.emit(partial(panel_edits.added, kind=self._adding.currentData()))
        self._adding.setCurrentIndex(-1)
        self._list.setCurrentRow(self._list.count() - 1)

    def _set(self, **changes: object) -> None:
        self.edited.emit(partial(panel_edits.with_own_settings, index=self._index, changes=changes))
        self._show_selected()  # a choice that was refused goes back

    def _penalty_chosen(self) -> None:
        penalty = self._penalty.currentData() or None
        self._set(penalty=penalty, **({} if panel_edits.takes_p(penalty or self._scene.penalty) else {"p": None}))

    def _path_axis_chosen(self) -> None:
        axis = self._path_axis.currentData()
        self._set(path_axis=None if axis == self._scene.path_axis else axis)

    def _strength_typed(self) -> None:
        self._number_typed(self._held.currentData(), self._strength)

    def _number_typed(self, setting: str, entry: Entry) -> None:
        index, text, name = self._index, entry.text().strip(), entry.accessibleName()

        def edit(scene: Scene) -> Scene:
            value = f"{parse_number(text, name):.15g}" if text else None
            return panel_edits.with_own_settings(scene, index, {setting: value})

        self.edited.emit(edit)

    def _highlight_ticked(self) -> None:
        items = map(self._highlight.item, range(self._highlight.count()))
        names = [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked]
        if (index := self._index_with_paths) is not None:
            self.edited.emit(partial(panel_edits.with_highlight, index=index, names=names))

    def show_scene(self, scene: Scene) -> None:
        self._scene, index = scene, self._index
        self._adding.offer({name: _in_the_books_words(tr(panel.title), scene) for name, panel in PANELS.items()})
        self._adding.setCurrentIndex(-1)
        with QSignalBlocker(self._list):
            _resize(self._list, len(scene.panels))
            for place, entry in enumerate(scene.panels):
                self._list.item(place).setText(panel_title(scene, entry))
            self._list.setCurrentRow(min(index, len(scene.panels) - 1))
        self._show_selected()

    def show_figure(self, figure: Figure) -> None:
        self._figure = figure
        self._show_limits()
        self._show_paths()

    def _drawn(self, index: int) -> EditedPanel | None:
        """The last figure that could be drawn stands in until the next, so that the fields do not flicker."""
        name = panel_names(self._scene.panels)[self._scene.panels[index]]
        return self._figure.panels.get(name) if self._figure else None

    def _variant(self, entry: str) -> Scene:
        try:
            return self._scene.of_panel(entry)
        except InputError:  # the preview says what is wrong
            return self._scene

    def _show_limits(self) -> None:
        self._limits.show_panel(self._drawn(self._index), self._scene)

    def _show_selected(self) -> None:
        scene, index = self._scene, self._index
        entry = scene.panels[index]
        self._remove.setEnabled(len(scene.panels) > 1)
        self._earlier.setEnabled(index > 0)
        self._later.setEnabled(index < len(scene.panels) - 1)
        variant = self._variant(entry)
        self._show_regularizer(entry, variant)
        has_paths = "path_axis" in PANELS[entry].reads
        self._form.setRowVisible(self._path_axis, has_paths and not variant.regularizer.counts_weights)
        if has_paths:
            self._path_axis.offer(_path_axes(scene), variant.path_axis)
        self._show_paths()
        self._show_limits()

    def _show_regularizer(self, entry: str, variant: Scene) -> None:
        scene, own, kind = self._scene, own_settings(entry), panel_kind(entry)
        offered = [name for name in REGIONS if scene.error_measure.takes(scene.penalty_named(name))]
        chosen = variant.penalty if "penalty" in own else _SHARED
        titles = {name: tr(PENALTIES[name].title) for name in filter(None, [*offered, chosen])}
        self._penalty.offer({_SHARED: tr("As in the window"), **titles}, chosen)
        self._form.setRowVisible(self._penalty, kind not in REGIONS)
        held = next((name for name in _STRENGTHS if name in own), self._held.currentData() or "lam")
        self._held.offer({name: plain(symbol, notation_of(scene)) for name, symbol in _STRENGTHS.items()}, held)
        for setting, field in ((held, self._strength), ("p", self._p)):
            field.setPlaceholderText(tr("As in the window"))
            field.show_text(str(own.get(setting, "")))
        self._form.setRowVisible(self._p, panel_edits.takes_p(kind if kind in REGIONS else variant.penalty))

    def _show_paths(self) -> None:
        index = self._index_with_paths
        is_shared = index is not None and "highlight" not in own_settings(self._scene.panels[index])
        self._form.setRowVisible(self._whole_figure, is_shared)
        self._form.setRowVisible(self._highlight, index is not None)
        if index is not None:
            self._list_paths(Analysis(self._variant(self._scene.panels[index])), self._drawn(index))

    def _list_paths(self, analysis: Analysis, drawn: EditedPanel | None) -> None:
        """Tick the paths that the scene names, or else those that regviz picked for the panel as it is `drawn`."""
        scene, ids = analysis.scene, path_ids(analysis)
        chosen = {place for name in scene.highlight for place in named_paths(analysis, name)}
        if not chosen and drawn is not None:
            in_colour = _paths_in_colour(drawn)
            chosen = {place for place, id in enumerate(ids) if id in in_colour}
        with QSignalBlocker(self._highlight):
            _resize(self._highlight, len(ids))
            for place, name in enumerate(weight_names(analysis)[first_path(analysis) :]):
                item = self._highlight.item(place)
                item.setText(plain(name, notation_of(scene)))
                item.setData(Qt.ItemDataRole.UserRole, ids[place])
                item.setCheckState(Qt.CheckState.Checked if place in chosen else Qt.CheckState.Unchecked)


def _resize(items: QListWidget, count: int) -> None:
    """Add or remove rows at the end, so that the list keeps its place and its selection."""
    while items.count() < count:
        QListWidgetItem(items)
    while items.count() > count:
        items.takeItem(items.count() - 1)
