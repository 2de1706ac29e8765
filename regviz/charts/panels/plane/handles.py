"""The probe, the contours' centre and the boundary can be dragged in weight space."""

from regviz.charts.chart import Plot
from regviz.charts.marks import Handle
from regviz.charts.plots.class_space import has_boundary
from regviz.language import tr
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.ellipses import Quadratic
from regviz.model.geometry.space import WeightSpace
from regviz.model.scene import Scene


def add(analysis: Analysis, plot: Plot, space: WeightSpace, penalty: Penalty) -> None:
    landscape = space.landscape
    snap = 6 * plot.pixel  # a handle that held its plot would leave each frame for the garbage collector

    def move_probe(live: Analysis, pointer: Array, *_: object) -> Scene:
        return edits.probe_moved(live, penalty, pointer, snap=snap)

    if space.probe is not None or space.is_active:
        plot.handles.append(
            Handle(
                (space.optimum if space.probe is None else space.probe)[None],
                move_probe,
                tr("Drag a probe $𝐰$ along the boundary. Right-click to put it away."),
                remove=lambda live, _: edits.changed(live, probe=None),
                step=lambda live, way: edits.probe_stepped(live, penalty, way),
            )
        )
    if isinstance(landscape, Quadratic) and edits.is_editable(analysis) and not has_boundary(analysis):

        def move_centre(live: Analysis, pointer: Array, press: Array, _: int) -> Scene:
            return edits.centre_moved(live, penalty, landscape.centre + pointer - press)

        plot.handles.append(Handle(landscape.centre[None], move_centre, tr("Drag the centre, and the data follow.")))

    def resize(live: Analysis, pointer: Array, press: Array, _: int) -> Scene:
        region = space.region
        pressed, reached = (float(region.size(region.above_the_axis(point))) for point in (press, pointer))
        budget = space.fit.C * (reached / pressed if pressed else 1.0)
        return edits.changed(live, penalty=penalty.name, C=float(f"{min(budget, 1e306):.4g}"))

    if space.fit.C > 0:
        for region in dict.fromkeys((space.region, space.full_region)):
            plot.handles.append(Handle(region.outline(plot.box), resize, tr("Drag to set $C$."), is_line=True))
