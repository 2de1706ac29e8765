"""A chart's parts are addressed by their panel, their plot and their ID, so that a figure can hide or move them."""

from collections import Counter
from typing import Literal, NamedTuple

from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Role

Kind = Literal["title", "text", "mark", "label", "plot"]  # a title can be rewritten, and a label moved


class Part(NamedTuple):
    panel: str  # its ID, with a number if the figure has several, as in `path-2`
    plot: int | None  # counted from 1, in a panel that has several
    name: str
    kind: Kind
    role: Role = Role.NOTE
    groups: tuple[str, ...] = ()  # wider names that take it in, such as that of the mark that it labels
    panel_id: str = ""

    @property
    def address(self) -> str:
        """Return the name that means this part alone."""
        pieces = self.panel, self.plot, "" if self.kind == "plot" else self.name
        return ".".join(str(piece) for piece in pieces if piece)

    @property
    def aliases(self) -> set[str]:
        """Return every name that takes this part in."""
        if self.kind == "plot":
            return self.plot_names
        scopes = {"", f"{self.panel}.", f"{self.panel_id}.", *(f"{plot}." for plot in self.plot_names)}
        return {scope + name for scope in scopes for name in (self.name, *self.groups)}

    @property
    def plot_names(self) -> set[str]:
        """Return the names of the plot that holds it, in a panel that has several."""
        return {f"{panel}.{self.plot}" for panel in (self.panel, self.panel_id) if self.plot}


class ChartParts:
    """These are a chart's marks and labels as parts, plot by plot, in the order in which the plots hold them."""

    def __init__(self, panel: str, chart: Chart, panel_id: str = "") -> None:
        self.panel, self.chart, self._panel_id = panel, chart, panel_id or panel
        self.marks = [
            [self.part(mark.id, "mark", mark.role, index) for mark in (*plot.still, *plot.marks)]
            for index, plot in enumerate(chart.plots)
        ]
        self.labels = [self._label_parts(index, plot) for index, plot in enumerate(chart.plots)]

    def part(self, name: str, kind: Kind, role: Role, plot: int | None = None, groups: tuple[str, ...] = ()) -> Part:
        number = None if plot is None or len(self.chart.plots) == 1 else plot + 1
        return Part(self.panel, number, name, kind, role, groups, self._panel_id)

    def _label_parts(self, index: int, plot: Plot) -> list[Part]:
        """Return a part for each label. Labels that share an ID are numbered."""
        totals = Counter(label.id for label in plot.labels)
        seen, parts = Counter[str](), []
        for label in plot.labels:
            seen[label.id] += 1
            common = f"{label.id}-label"
            name = f"{common}-{seen[label.id]}" if totals[label.id] > 1 else common
            parts.append(self.part(name, "label", label.role, index, (common, label.id, "labels")))
        return parts
