"""A scene's panels laid out on one sheet."""

import math
from collections import defaultdict
from collections.abc import Collection
from itertools import groupby

from regviz.charts.backend import Backend
from regviz.charts.camera import Cameras
from regviz.charts.captions import caption
from regviz.charts.chart import LINE, PAD, Chart, Disclosure, Rect
from regviz.charts.figures.editing import FURNITURE, EditedPanel, Treatment
from regviz.charts.figures.options import FigureOptions
from regviz.charts.figures.parts import Part
from regviz.charts.figures.titles import title_markup
from regviz.charts.painter import fill, paint_backdrop, paint_sketch, paint_status
from regviz.charts.panels import PANELS, check_panels
from regviz.charts.sketch import sketch
from regviz.charts.style.theme import POINTS_PER_EM, SMALL, TITLE, Wash
from regviz.charts.typesetting import Fonts, typesetter_for
from regviz.charts.workspaces import arrange
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.jobs import Worker
from regviz.model.penalties import REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.settings import View
from regviz.model.scene.typed import panel_kind
from regviz.model.studies.row_groups import has_private_inputs

HEADING = Part("", None, "heading", "title")  # the title of a figure of several panels
_HEADING_SIZE, _HEADING_LINE = TITLE + 3, LINE + 5
_CRAMPED_INCHES = 5.0
_COMFORTABLE = 520, 340  # a panel's logical size
_TIGHT, _LEAST = (270, 210), (200, 150)
_LEAST_BODY = 20  # of a panel's height, once its words have theirs
_LEAST_POINTS = 7
_MOST_IN_A_ROW = 5
_PLAIN_ROOM = 0.7  # a plain panel has few words, and needs only this share of the room
_PLAIN_WIDTH = 840  # but type need be no larger than makes the figure this many logical pixels wide


def _are_alike(panels: tuple[str, ...]) -> bool:
    return len(panels) > 1 and len({panel_kind(entry) for entry in panels}) == 1


def _columns(panels: tuple[str, ...], options: FigureOptions) -> int | None:
    """A few panels of one kind are compared, so they stand in one row unless the figure is too narrow."""
    is_row = _are_alike(panels) and options.width > 2 * options.height
    return options.columns or (len(panels) if is_row and len(panels) <= _MOST_IN_A_ROW else None)


def _automatic_scale(scene: Scene, options: FigureOptions) -> float:
    """The largest at which every panel has about its room on a laptop's screen, but legible in print."""
    panels = scene.panels
    comfortable, tightest = [], []
    for name, place in arrange(panels, options.width, options.height, _columns(panels, options)).items():
        width = _COMFORTABLE[0] * (1.5 if PANELS[name].is_wide else 1)
        height = _COMFORTABLE[1] * max(PANELS[name].height * 0.75, 1)
        by_area = math.sqrt(place.width * place.height / width / height)
        comfortable.append(min(by_area, place.width / 380, place.height / 280))
        tightest.append(min(place.width / _TIGHT[0], place.height / _TIGHT[1], 1.9 * by_area))
    in_print = _LEAST_POINTS / POINTS_PER_EM * options.dpi / 96 if options.dpi >= 300 else 0.0
    enlarged = min(min(comfortable) / _PLAIN_ROOM, options.width / _PLAIN_WIDTH) if scene.plain else 0.0
    return max(min(comfortable), enlarged, min(in_print, *tightest))


def _grid(panels: tuple[str, ...], body: Rect, columns: int | None) -> dict[str, Rect]:
    """As on screen, except that rows with as many panels share their columns."""
    arranged = arrange(panels, body.width, body.height, columns)
    rows = [list(row) for _, row in groupby(arranged, key=lambda name: arranged[name].top)]
    places = {}
    are_alike = _are_alike(panels)  # then they are compared, and a shorter last row keeps their size
    for row in rows:
        width = math.floor(body.width / len(rows[0] if are_alike else row))
        is_shared = are_alike or sum(len(other) == len(row) for other in rows) > 1
        for index, name in enumerate(row):
            place = arranged[name]._replace(top=arranged[name].top + body.top)
            places[name] = place._replace(left=index * width, width=width) if is_shared else place
    return places


def _align(panels: dict[str, EditedPanel], places: dict[str, Rect]) -> None:
    """Plots in a row start at one height, and those in a column share their left edge."""
    with_axes = {
        name: panel for name, panel in panels.items() if any(plot.kind != "bare" for plot in panel.draft.plots)
    }
    insets = {name: panel.draft.plots[0].rect.top - panel.draft.body_top for name, panel in with_axes.items()}
    tops: dict[float, float] = defaultdict(float)
    lefts: dict[float, float] = defaultdict(float)
    for name, panel in with_axes.items():
        place = places[name]
        tops[place.top] = max(tops[place.top], panel.chart.body_top + insets[name])
        lefts[place.left] = max(lefts[place.left], panel.draft.plots[0].rect.left)
    compared = [places[name].left for name, panel in with_axes.items() if panel.id in REGIONS]  # these must stay alike
    lefts |= dict.fromkeys(compared, max((lefts[left] for left in compared), default=0.0))
    for name, panel in panels.items():
        top = tops[places[name].top] - insets[name] if name in with_axes else panel.chart.body_top
        if places[name].height - top < _LEAST_BODY:
            raise InputError(tr("The type is too large for this figure. Lower the font size, or enlarge it."))
        panel.finish(top, lefts[places[name].left])


def _drop_repeated_keys(panels: list[EditedPanel]) -> None:
    """Of several panels of one kind with the same key, only the first draws it."""
    keys = [(panel.id, list(panel.chart.key_entries)) for panel in panels]
    for index, panel in enumerate(panels):
        if keys[index] in keys[:index]:
            panel.chart.keys = []


def _disclosure(analysis: Analysis, options: FigureOptions, in_series: bool) -> Disclosure:
    if options.embed_data or not has_private_inputs(analysis):
        return "rows"
    return "groups" if in_series or analysis.scene.has_several_fits else "one fit"


class Figure:
    def __init__(
        self,
        analysis: Analysis,
        fonts: Fonts,
        options: FigureOptions,
        frozen: bool = False,
        keeps: Collection[str] = (),
        in_series: bool = False,
        places: dict[str, Rect] | None = None,
    ) -> None:
        """A `frozen` figure is a frame of a sweep. `keeps` is the FURNITURE to draw, such as a lesson speaks of.

        A figure `in_series`, as every frame is, goes out beside others that show the same table under other weights.
        Given `places`, it draws only those panels, and there.
        """
        scene = self.scene = analysis.scene
        check_panels(scene.panels)
        self.options = options
        typesetter = self.typesetter = typesetter_for(scene, fonts)
        self.scale = options.chosen_scale or _automatic_scale(scene, options)
        self.width, self.height = options.width / self.scale, options.height / self.scale
        self._caption = typesetter.wrap(caption(analysis), self.width - 2 * PAD, SMALL) if options.caption else []
        self._body = self.height - LINE * max(len(self._caption), 2 * frozen * options.caption)
        self.heading: list[str] = []
        if scene.title and len(scene.panels) > 1:
            self.heading = typesetter.wrap(title_markup(scene.title), (self.width - 2 * PAD) * 0.94, _HEADING_SIZE)
        top = _HEADING_LINE * len(self.heading) + 6 if self.heading else 0.0
        self.heading_place = Rect(0, 0, self.width, top)
        places = places or _grid(
            scene.panels, Rect(0, top, self.width, self._body - top), _columns(scene.panels, options)
        )
        if any(place.width < _LEAST[0] or place.height < _LEAST[1] for place in places.values()):
            raise InputError(tr("The type is too large for this figure. Lower the font size, or enlarge it."))

        furniture = FURNITURE.difference(keeps, ["cursor"] if frozen else [])  # in a sweep the cursor is what moves
        is_cramped = options.width / options.dpi < _CRAMPED_INCHES
        treatment = Treatment(furniture, frozen, is_cramped, _disclosure(analysis, options, frozen or in_series))
        self._cameras = Cameras(scene.views)
        edited = [
            EditedPanel(entry, analysis, typesetter, place[2:], self._cameras.of(entry), treatment)
            for entry, place in places.items()
        ]
        self.panels = {panel.name: panel for panel in edited}  # by the names that their parts' addresses start with
        places = {panel.name: places[panel.entry] for panel in edited}
        _drop_repeated_keys(edited)
        _align(self.panels, places)
        self.charts: dict[str, tuple[Rect, Chart]] = {name: (places[name], self.panels[name].chart) for name in places}

    @property
    def parts(self) -> dict[Part, bool]:
        """Everything that has a name, and whether it was drawn when the figure was last painted."""
        parts = {}
        for panel in self.panels.values():
            placed = {label.name for plot in panel.chart.plots for label, _ in plot.placed}
            for part, is_shown in panel.shown.items():
                parts[part] = part.address in placed if part.kind == "label" else is_shown
        return parts

    @property
    def views(self) -> tuple[View, ...]:
        return self._cameras.saved(self.scene.panels)

    @property
    def description(self) -> str:
        """Its words as plain text, because an SVG draws them as outlines."""
        plain = self.typesetter.plain
        parts = [plain(" ".join(self.heading))] if self.heading else []
        for _, chart in self.charts.values():
            axes = [plain(axis.label) for plot in chart.plots for axis in (plot.x, plot.y) if axis.label]
            parts.append(". ".join([plain(chart.title), chart.description, ", ".join(axes)]))
        return "\n".join(parts)

    def paint_on_paper(self, backend: Backend) -> None:
        """Paint the whole sheet, which has no paper if the figure is transparent."""
        if not self.options.transparent:
            fill(backend, Rect(-1, -1, self.width + 2, self.height + 2), Wash("paper", 1.0))
        self.paint(backend)

    def paint(self, backend: Backend) -> None:
        """In logical pixels: the caller applies `scale`."""
        for index, line in enumerate(self.heading):
            backend.text(self.typesetter.line(line, _HEADING_SIZE, True), PAD, PAD - 2 + index * _HEADING_LINE, "text")
        for place, chart in self.charts.values():
            with backend.shifted(place.left, place.top):
                paint_backdrop(backend, chart)
                paint_status(backend, chart)
                for plot in chart.plots:
                    paint_sketch(backend, sketch(plot, is_figure=True))
        for index, line in enumerate(self._caption):
            backend.text(self.typesetter.line(line, SMALL), PAD, self._body + index * (LINE - 2), "muted")


def steady_views(
    start: Analysis, scenes: list[Scene], fonts: Fonts, options: FigureOptions, worker: Worker
) -> tuple[View, ...]:
    """One view for a whole sweep: the user's own, or else that of the noisiest frame, or of the middle one."""
    is_noise = scenes[0].noise != scenes[-1].noise
    by_hand = tuple(view for view in start.scene.views if view.by_hand)
    framed = scenes[-1 if is_noise else len(scenes) // 2].replace(views=by_hand)
    return Figure(Analysis(framed, worker), fonts, options).views
