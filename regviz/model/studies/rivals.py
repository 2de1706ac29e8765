"""Three ways to constrain one fit: the low orders, the best few weights, and a budget."""

from dataclasses import dataclass

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.fitting.path import Fit
from regviz.model.penalties.l2 import L2
from regviz.model.penalties.subset import L0, BestSubset


@dataclass(frozen=True)
class Rival:
    """One way to constrain the fit. `fit` is None where `refusal` says why."""

    fit: Fit | None
    e_out: float | None = None
    searched: int = 0
    refusal: str = ""


def hard_and_soft(analysis: Analysis) -> tuple[Rival, Rival, Rival]:
    """Return the fits with the first k weights only, with the best k, and under the scene's own constraint."""
    scene = analysis.scene
    analysis.loss.require_quadratic()
    if scene.inputs > 1:
        raise Unavailable(tr("This view needs a single input column."))
    size = min(scene.subset_size, scene.size)
    plain = analysis.variant(penalty=L2.name, lam=0, intercept="penalized", factors="uniform")

    def rival(kind: str) -> Rival:
        try:
            if kind == "low":
                low = plain.variant(terms=scene.orders[:size])
                return Rival(low.fit, low.e_out)
            if kind == "soft":
                return Rival(analysis.fit, analysis.e_out)
            best = plain.variant(penalty=L0.name, C=size)
            return Rival(best.fit, best.e_out, BestSubset(best.prepared.least_squares, None, size).count)
        except Unavailable as reason:
            return Rival(None, refusal=str(reason))

    return rival("low"), rival("best"), rival("soft")
