"""The points of a curve's plot can be dragged, added and deleted."""

from regviz.charts.chart import Plot
from regviz.charts.marks import Handle, xy
from regviz.language import tr
from regviz.model.actions import edits
from regviz.model.analysis import Analysis


def add_point_handles(analysis: Analysis, plot: Plot) -> None:
    points = xy(analysis.sample.x[:, 0], analysis.prepared.y)
    tip = tr("Drag to move this point, or right-click to delete it. Double-click elsewhere to add one.")
    plot.handles.append(
        Handle(
            points,
            lambda live, pointer, press, row: edits.point_moved(live, row, *(points[row] + pointer - press)),
            tip,
            remove=edits.point_deleted,
        )
    )
    plot.add = lambda live, pointer: edits.point_added(live, *pointer)
