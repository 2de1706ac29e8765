"""The penalties, each with an exact solver."""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.language import later
from regviz.model.problem import Problem
from regviz.model.solvers.base import Path
from regviz.model.solvers.elastic_net import elastic_net_path
from regviz.model.solvers.lasso import LassoPath
from regviz.model.solvers.ridge import RidgePath
from regviz.model.solvers.subset import SubsetSearch


@dataclass(frozen=True)
class Penalty:
    title: str
    formula: str  # Ω(w), in the markup of figure labels; the weights' factors go in place of the @
    path: Callable[[Problem, float], Path]  # given the problem and the elastic net's mix


PENALTIES = {
    "l2": Penalty(later("L2 (ridge)"), "Σ@w_q^2", lambda problem, _: RidgePath(problem)),
    "l1": Penalty(later("L1 (lasso)"), "Σ@|w_q|", lambda problem, _: LassoPath(problem)),
    "elastic": Penalty(later("Elastic net"), "Σ@(r|w_q| + (1−r)w_q^2)", elastic_net_path),
    "l0": Penalty(later("L0 (best subset)"), "#(w_q ≠ 0)", lambda problem, _: SubsetSearch(problem)),
}
