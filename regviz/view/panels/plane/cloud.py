"""Where w_LIN and w_REG land for many other data sets."""

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import WeightSpace
from regviz.model.penalties.base import Penalty
from regviz.model.studies.cloud import Resampling, vertex_share
from regviz.view.plot.chart import Plot
from regviz.view.plot.marks import Dots
from regviz.view.style.theme import SMALL, Marker


def draw(analysis: Analysis, plot: Plot, penalty: Penalty, space: WeightSpace) -> None:
    corner = plot.seen[0], plot.seen[3]
    try:
        cloud = analysis.worker.progress(Resampling.of(analysis, penalty)).result
    except Unavailable as reason:
        plot.label(str(reason), corner, "muted", (1, -1), SMALL + 1)
        return
    regularized, locate = cloud.at(space.fit.lam), space.landscape.locate
    plot.marks.append(Dots(locate(cloud.unregularized), Marker("e_in", 1.7, opacity=0.5)))
    plot.marks.append(Dots(locate(regularized), Marker(penalty.ink, 1.7, opacity=0.55)))
    text = tr("{count} data sets at this $λ$", count=len(regularized))
    if space.path.penalty.is_sparse:
        text += " · " + tr("{share:.0%} on a vertex", share=vertex_share(regularized, space.problem.gamma))
    plot.label(text, corner, "text", (1, -1), SMALL + 1)
