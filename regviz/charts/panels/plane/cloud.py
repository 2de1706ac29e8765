"""The cloud shows where w_LIN and w_REG land for many other data sets."""

from regviz.charts.chart import Plot
from regviz.charts.marks import Dots, KeyEntry, Role
from regviz.charts.style.theme import Marker
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.space import WeightSpace
from regviz.model.studies.cloud import Resampling, vertex_share


def keys(penalty: Penalty) -> list[KeyEntry]:
    clouds = ("$𝐰_{LIN}$", "e_in", "w-lin-of-other-data"), ("$𝐰_{REG}$", penalty.ink, "w-reg-of-other-data")
    return [
        KeyEntry(tr("{name} of other data", name=name), Marker(ink, 2.2, opacity=0.7), id) for name, ink, id in clouds
    ]


def summary(count: int, share: float | None) -> str:
    """Return the cloud in words. `share` of its solutions land on a vertex, if the region has any."""
    text = tr("{count} data sets at this $λ$", count=count)
    return text if share is None else f"{text} · " + tr("{share:.0%} on a vertex", share=share)


def draw(analysis: Analysis, plot: Plot, penalty: Penalty, space: WeightSpace) -> str:
    """Draw the cloud, and return words for the status line."""
    try:
        cloud = analysis.worker.progress(Resampling.of(analysis, penalty)).result
    except Unavailable as reason:
        return str(reason)
    regularized, locate = cloud.at(space.fit.lam), space.landscape.locate
    plot.marks.append(
        Dots(locate(cloud.unregularized), Marker("e_in", 1.7, opacity=0.5), "w-lin-of-other-data", Role.CONTEXT)
    )
    plot.marks.append(
        Dots(locate(regularized), Marker(penalty.ink, 1.7, opacity=0.55), "w-reg-of-other-data", Role.CONTEXT)
    )
    share = vertex_share(regularized, space.problem.gamma) if space.path.penalty.is_sparse else None
    return summary(len(regularized), share)
