"""A figure shows a panel without the screen's furniture, and with the user's edits."""

from collections import defaultdict
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from regviz.charts.camera import Motion, Viewport, Viewports
from regviz.charts.chart import PAD, AxisLimits, Chart, Disclosure, Layout, Plot
from regviz.charts.figures.parts import ChartParts, Kind, Part
from regviz.charts.figures.plain import is_plain
from regviz.charts.figures.ranges import close_up, limits_of
from regviz.charts.figures.titles import title_markup
from regviz.charts.ghost import GhostLayer
from regviz.charts.marks import KeyEntry, Line, Mark, Role
from regviz.charts.panels import build_chart
from regviz.charts.style.markup import literal
from regviz.charts.style.theme import SMALL, Marker
from regviz.charts.typesetting import Typesetter
from regviz.charts.variants import own_analysis, strength_phrase, titled
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.penalties import REGIONS
from regviz.model.scene.figure import MAX_TITLE
from regviz.model.scene.typed import own_settings, panel_kind, panel_names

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
        entry: str,
        analysis: Analysis,
        typesetter: Typesetter,
        size: tuple[float, float],
        viewports: Viewports,
        treatment: Treatment,
    ) -> None:
        self.entry, self._analysis, self._size, self._viewports = entry, analysis, size, viewports
        self.name, self.id = panel_names(analysis.scene.panels)[entry], panel_kind(entry)
        self._typesetter, self._treatment, self._scene = typesetter, treatment, analysis.scene
        self.shown: dict[Part, bool] = {}  # every part, and whether it is drawn
        self.words: dict[Part, str] = {}  # what each title says, with a user's formula as it was typed
        self.marks: list[tuple[Part, Plot, Mark]] = []  # those that are drawn, lowest first
        self.labels: dict[str, Part] = {}  # likewise, by address
        self.texts: dict[tuple[int | None, str], Part] = {}  # by their keys in `chart.places`
        self.axes: dict[str, tuple[Plot, str]] = {}  # the plot and "x" or "y", by every name that a range can have
        limits, in_ln_lambda = limits_of(self._scene.ranges, self._scopes()), self._scene.notation == "bishop"
        self._layout = Layout(is_figure=True, disclosure=treatment.disclosure, in_ln_lambda=in_ln_lambda, limits=limits)
        named = self._drafted()
        if not treatment.is_frozen:
            self._layout = self._layout._replace(limits=limits + self._close_ups(named))
        self._plots = self._shown_plots(named)
        if len(self._plots) < len(named.chart.plots):
            self._layout = self._layout._replace(shown_plots=self._plots)
            named = self._drafted()
        if named.chart.has_two_cursors:  # then they are what is compared
            self._treatment = treatment._replace(furniture=treatment.furniture - {Role.CURSOR})
        self.draft, self.chart = named.chart, self._heading(named)
        self.draft.plots = [self.draft.plots[index] for index in self._plots]

    def _scopes(self) -> list[str]:
        """Return what may stand before the name of one of this panel's axes, from the widest to the narrowest."""
        return list(dict.fromkeys(["", f"{self.id}.", f"{self.name}."]))

    def _close_ups(self, named: ChartParts) -> tuple[AxisLimits, ...]:
        """Return limits for y in each graph that a range of x has cut, or whose curves the plain style has thinned."""
        limits, is_thinned = [], self._scene.plain and self.id == "error"
        for index, (plot, parts) in enumerate(zip(named.chart.plots, named.marks, strict=True)):
            given = {each.axis for each in self._layout.limits if each.plot in (None, index)}
            drawn = compress([*plot.still, *plot.marks], map(self._shows, parts))
            if "y" not in given and (given or is_thinned) and (span := close_up(plot, drawn)):
                limits.append(AxisLimits(index, "y", span))
        return tuple(limits)

    def _drafted(self) -> ChartParts:
        spare: Viewports = defaultdict(Viewport, {index: replace(view) for index, view in self._viewports.items()})
        return self._named(spare, self._layout)

    def _shown_plots(self, named: ChartParts) -> tuple[int, ...]:
        indices = range(len(named.chart.plots))
        if len(indices) == 1:
            return (0,)
        return tuple(index for index in indices if self._note(named.part("plot", "plot", Role.NOTE, index)))

    def _named(self, viewports: Viewports, layout: Layout) -> ChartParts:
        motion: Motion = "hold" if self._treatment.is_frozen else "jump"
        chart = build_chart(
            self.entry, self._analysis, self._typesetter, self._size, viewports, motion=motion, layout=layout
        )
        GhostLayer(self.entry).add_to(chart, self._analysis)
        return ChartParts(self.name, chart, self.id)

    def _is_kept(self, part: Part) -> bool:
        return not part.aliases.isdisjoint(self._scene.keep)

    def _shows(self, part: Part) -> bool:
        """Say whether a part is drawn. The narrowest name decides, so one part can be kept out of a hidden group."""
        if part.address in self._scene.keep and part.address not in self._scene.hide:
            return True
        is_left_out = part.role in self._treatment.furniture or (self._scene.plain and not is_plain(part, self._scene))
        return part.aliases.isdisjoint(self._scene.hide) and (not is_left_out or self._is_kept(part))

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
        self.texts[None if plot is None else self._plots.index(plot), "status" if name == "hint" else name] = part
        if kind == "title":
            given = sorted((len(key), words) for key, words in dict(self._scene.titles).items() if key in part.aliases)
            self.words[part] = text
            if name == "title" and not given and "title" in own_settings(self.entry):
                text = self._reworded(part, own_settings(self.entry)["title"])
            elif given:
                text = self._reworded(part, given[-1][1])
        return text if self._note(part) else ""

    def _reworded(self, part: Part, typed: str) -> str:
        self.words[part] = literal(typed, MAX_TITLE)
        return title_markup(typed)

    def _title(self, draft: Chart) -> str:
        if self._scene.plain and not draft.refusal and (brief := self._brief_title(draft)):
            return brief
        title = draft.title
        if draft.names_penalty and self.id not in REGIONS and not draft.refusal:  # a region's title names it already
            penalties = draft.penalties or (own_analysis(self.entry, self._analysis).penalty,)
            names = tr(penalties[0].title) if len(penalties) == 1 else ", ".join(each.symbol for each in penalties)
            title = tr("{title}: {penalty}", title=title, penalty=names)
        return titled(title, draft.own_settings)

    def _brief_title(self, draft: Chart) -> str:
        """Return only what sets a panel apart from others of its kind."""
        if "penalty" not in own_settings(self.entry):
            return ", ".join(draft.own_settings)
        return titled(tr(own_analysis(self.entry, self._analysis).penalty.title), draft.own_settings)

    def _heading(self, named: ChartParts) -> Chart:
        """Return a chart with all that stands above the plots, and no plots yet."""
        draft, scene = named.chart, self._scene
        title = self._text(named, "title", self._title(draft))
        if scene.title == "" or (scene.title is not None and len(scene.panels) == 1):
            part = self.texts[None, "title"]
            if scene.title or part.address not in scene.keep:
                title = self._reworded(part, title and scene.title)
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
            if not marks:
                return self._shows(named.part(entry.id, "mark", entry.role))
            return any(self._shows(part) for part in marks if (part.plot or 1) - 1 in self._plots)

        entries = list(filter(is_drawn, named.chart.key_entries))
        for index in self._plots:
            plot, drawn = named.chart.plots[index], {part.role for part in named.marks[index] if self._shows(part)}
            if plot.cursor is not None and Role.CURRENT in drawn and Role.CURSOR not in drawn:
                text = strength_phrase(plot.x.label, plot.cursor_value, plot.x.is_ticked_in_ln)
                return [*entries, KeyEntry(text, Marker("muted", 2.8), "current")]
        return entries

    def finish(self, top: float, left: float) -> None:
        """Draw the plots in a body that starts at `top`, with the first ones at `left` or beyond."""
        named = self._named(self._viewports, self._layout._replace(top=top, left=left))
        chart, built = self.chart, named.chart
        chart.refusal, chart.fraction = built.refusal, built.fraction
        for index, plot in enumerate(built.plots):
            if index not in self._plots:
                continue
            chart.plots.append(plot)
            scopes = [*self._scopes(), *(f"{scope}{index + 1}." for scope in self._scopes()[1:])]
            self.axes |= {scope + axis: (plot, axis) for scope in scopes for axis in "xy" if plot.kind != "bare"}
            plot.crowding = "none" if self._treatment.is_frozen else "drop" if self._treatment.is_cramped else "avoid"
            plot.title = self._text(named, "plot-title", plot.title, plot=index)
            plot.x = plot.x._replace(label=self._text(named, "x-title", plot.x.label, plot=index))
            plot.y = plot.y._replace(label=self._text(named, "y-title", self._y_title(named, index), plot=index))
            if plot.kind == "graph" and not self._note(named.part("grid", "mark", Role.CONTEXT, index)):
                plot.kind = "table"  # which is a graph without a grid
            self._edit_marks(plot, named.marks[index])
            self._edit_labels(plot, named.labels[index])

    def _y_title(self, named: ChartParts, index: int) -> str:
        """Return the title of a plot's y axis, which names the validation error if no other curve is drawn."""
        plot = named.chart.plots[index]
        drawn = compress([*plot.still, *plot.marks], map(self._shows, named.marks[index]))
        curves = {mark.id for mark in drawn if isinstance(mark, Line) and mark.id.startswith("e-")}
        return tr("cross-validation error") if curves == {"e-cv"} else plot.y.label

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
