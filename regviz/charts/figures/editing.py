"""A figure shows a panel without the screen's furniture, and with the user's edits."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from regviz.charts.camera import Motion, Viewport, Viewports
from regviz.charts.chart import PAD, Chart, Disclosure, Layout, Plot
from regviz.charts.figures.parts import ChartParts, Kind, Part
from regviz.charts.ghost import GhostLayer
from regviz.charts.marks import KeyEntry, Mark, Role
from regviz.charts.panels import build_chart
from regviz.charts.style.markup import literal, number
from regviz.charts.style.theme import SMALL, Marker
from regviz.charts.typesetting import Typesetter
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.penalties import REGIONS
from regviz.model.scene.figure import MAX_TITLE

FURNITURE = frozenset[str]({Role.CURSOR, Role.HINT})  # the roles that a figure leaves out
_LOW_PANEL = 260  # in a cramped figure, one that is lower cannot spare two lines for its status


class Treatment(NamedTuple):
    furniture: frozenset[str]  # the roles that are left out unless the user keeps them
    is_frozen: bool  # a frame of a sweep, in which nothing may come, go or jump
    is_cramped: bool  # about a column wide
    disclosure: Disclosure


class EditedPanel:
    """A draft of the chart gives the words above the plots. `finish` draws it again, in line with its neighbours."""

    def __init__(
        self,
        name: str,
        analysis: Analysis,
        typesetter: Typesetter,
        size: tuple[float, float],
        viewports: Viewports,
        treatment: Treatment,
    ) -> None:
        self.name, self._analysis, self._size, self._viewports = name, analysis, size, viewports
        self._typesetter, self._treatment, self._scene = typesetter, treatment, analysis.scene
        self.shown: dict[Part, bool] = {}  # every part, and whether it is drawn
        self.words: dict[Part, str] = {}  # what each title says
        self.marks: list[tuple[Part, Plot, Mark]] = []  # those that are drawn, lowest first
        self.labels: dict[str, Part] = {}  # likewise, by address
        self.texts: dict[tuple[int | None, str], Part] = {}  # by their keys in `chart.places`
        spare: Viewports = defaultdict(Viewport, {index: replace(view) for index, view in viewports.items()})
        named = self._named(spare, Layout(is_figure=True))
        if named.chart.has_two_cursors:  # then they are what is compared
            self._treatment = treatment._replace(furniture=treatment.furniture - {Role.CURSOR})
        self.draft, self.chart = named.chart, self._heading(named)

    def _named(self, viewports: Viewports, layout: Layout) -> ChartParts:
        motion: Motion = "hold" if self._treatment.is_frozen else "jump"
        layout = layout._replace(disclosure=self._treatment.disclosure)
        chart = build_chart(
            self.name, self._analysis, self._typesetter, self._size, viewports, motion=motion, layout=layout
        )
        GhostLayer(self.name).add_to(chart, self._analysis)
        return ChartParts(self.name, chart)

    def _is_kept(self, part: Part) -> bool:
        return not part.aliases.isdisjoint(self._scene.keep)

    def _shows(self, part: Part) -> bool:
        """Say whether a part is drawn. The narrowest name decides, so one part can be kept out of a hidden group."""
        if part.address in self._scene.keep and part.address not in self._scene.hide:
            return True
        return part.aliases.isdisjoint(self._scene.hide) and (
            part.role not in self._treatment.furniture or self._is_kept(part)
        )

    def _note(self, part: Part) -> bool:
        self.shown[part] = self._shows(part)
        return self.shown[part]

    def _text(self, named: ChartParts, name: str, text: str, kind: Kind = "title", plot: int | None = None) -> str:
        """Return what these words become, which is nothing if they are hidden."""
        if not text:
            return ""
        part = named.part(
            name, kind, Role.HINT if name == "hint" else Role.NOTE, plot, ("ghost",) if name == "ghost-label" else ()
        )
        self.texts[plot, "status" if name == "hint" else name] = part
        if kind == "title":
            given = sorted((len(key), words) for key, words in dict(self._scene.titles).items() if key in part.aliases)
            text = self.words[part] = literal(given[-1][1], MAX_TITLE) if given else text
        return text if self._note(part) else ""

    def _title(self, draft: Chart) -> str:
        penalties = draft.penalties or (self._analysis.penalty,)
        if self.name in REGIONS or not draft.names_penalty:  # a region's title names it already
            return draft.title
        names = tr(penalties[0].title) if len(penalties) == 1 else ", ".join(each.symbol for each in penalties)
        return tr("{title}: {penalty}", title=draft.title, penalty=names)

    def _heading(self, named: ChartParts) -> Chart:
        """Return a chart with all that stands above the plots, and no plots yet."""
        draft, scene = named.chart, self._scene
        title = self._text(named, "title", self._title(draft))
        if scene.title == "" or (scene.title is not None and len(scene.panels) == 1):
            part = self.texts[None, "title"]
            if scene.title or part.address not in scene.keep:
                title = self.words[part] = title and literal(scene.title, MAX_TITLE)
                self.shown[part] = bool(title)
        chart = Chart(*self._size, title, self._typesetter, self._viewports, Layout(is_figure=True))
        chart.ghost = self._text(named, "ghost-label", draft.ghost)
        chart.layout = chart.layout._replace(has_ghost=bool(chart.ghost))
        if self._text(named, "explanation", " ".join(draft.explanation), "text"):
            chart.explanation = draft.explanation
        self._set_status(chart, named)
        if (entries := self._key(named)) and self._text(named, "key", "key", "text"):
            chart.key(*entries)
        return chart

    def _set_status(self, chart: Chart, named: ChartParts) -> None:
        draft, status = named.chart, named.part("status", "text", Role.NOTE)
        chart.status = self._text(named, "hint" if draft.is_hinting else "status", draft.status, "text")
        if self._treatment.is_frozen:
            chart.status_lines = draft.status_lines if self._shows(status) else 0
            chart.status = chart.status if chart.status_lines else ""
            return
        chart.status_lines = (
            len(chart.typesetter.wrap(chart.status, chart.width - 2 * PAD, SMALL + 1)[:3]) if chart.status else 0
        )
        if chart.status_lines > 1 and self._treatment.is_cramped and chart.height < _LOW_PANEL:
            part = self.texts[None, "status"]
            if not self._is_kept(part):
                chart.status, chart.status_lines, self.shown[part] = "", 0, False

    def _key(self, named: ChartParts) -> list[KeyEntry]:
        """Return the key's entries. Each goes with the last of its marks, and dots without their cursor get one."""
        parts = [part for plot in named.marks for part in plot]

        def is_drawn(entry: KeyEntry) -> bool:
            marks = [part for part in parts if part.name == entry.id]
            return any(map(self._shows, marks or [named.part(entry.id, "mark", entry.role)]))

        entries = list(filter(is_drawn, named.chart.key_entries))
        for plot, marks in zip(named.chart.plots, named.marks, strict=True):
            drawn = {part.role for part in marks if self._shows(part)}
            if plot.cursor is not None and Role.CURRENT in drawn and Role.CURSOR not in drawn:
                text = f"{plot.x.label} = {number(plot.cursor_value)}"
                return [*entries, KeyEntry(text, Marker("muted", 2.8), "current")]
        return entries

    def finish(self, top: float, left: float) -> None:
        """Draw the plots in a body that starts at `top`, with the first ones at `left` or beyond."""
        named = self._named(self._viewports, Layout(top, left, is_figure=True))
        chart, built = self.chart, named.chart
        chart.plots, chart.refusal, chart.fraction = built.plots, built.refusal, built.fraction
        for index, plot in enumerate(chart.plots):
            plot.crowding = "none" if self._treatment.is_frozen else "drop" if self._treatment.is_cramped else "avoid"
            plot.title = self._text(named, "plot-title", plot.title, plot=index)
            plot.x = plot.x._replace(label=self._text(named, "x-title", plot.x.label, plot=index))
            plot.y = plot.y._replace(label=self._text(named, "y-title", plot.y.label, plot=index))
            self._edit_marks(plot, named.marks[index])
            self._edit_labels(plot, named.labels[index])

    def _edit_marks(self, plot: Plot, parts: list[Part]) -> None:
        remaining = iter(parts)
        for layer in (plot.still, plot.marks):
            drawn = [
                (part, plot, mark)
                for mark in layer
                if (part := next(remaining)) and mark.points.size and self._note(part)
            ]
            layer[:] = [mark for _, _, mark in drawn]
            self.marks += drawn

    def _edit_labels(self, plot: Plot, parts: list[Part]) -> None:
        moved, labels, plot.labels = dict(self._scene.moved), plot.labels, []
        for label, part in zip(labels, parts, strict=True):
            if self._note(part):
                offset = next(
                    (moved[name] for name in sorted(part.aliases, key=len, reverse=True) if name in moved), None
                )
                self.labels[part.address] = part
                plot.labels.append(label._replace(name=part.address, offset=offset, is_kept=self._is_kept(part)))
