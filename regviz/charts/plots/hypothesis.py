"""The picture of the fit draws a hypothesis as a curve or as a boundary."""

from typing import NamedTuple

from regviz.charts.chart import Plot
from regviz.charts.marks import KeyEntry, Line, Role
from regviz.charts.style.theme import EM, Pen
from regviz.model.arrays import Array


class Hypothesis(NamedTuple):
    name: str
    pen: Pen
    w: Array
    id: str
    role: Role
    note_id: str = ""  # of its name, if that stands in the plot and not in the key

    def line(self, points: Array) -> Line:
        return Line(points, self.pen, self.id, self.role)

    def name_in(self, plot: Plot) -> None:
        """Write its name at the top of the plot. A longer key could move the axes."""
        plot.note(self.name, plot.top_middle, self.pen.ink, (0, -1), EM, id=self.note_id)

    @property
    def key_entry(self) -> KeyEntry:
        return KeyEntry(self.name, self.pen, self.id)
