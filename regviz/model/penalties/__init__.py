"""The penalties. Each gives its geometry, and hands a least-squares problem to the right solver."""

from collections.abc import Mapping
from typing import Any

from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties.elastic import ElasticNet
from regviz.model.penalties.l1 import L1, Lasso
from regviz.model.penalties.l2 import L2, Ridge
from regviz.model.penalties.lp import Lp
from regviz.model.penalties.subset import Count

PENALTIES: dict[str, type[Penalty]] = {
    "l2": Ridge,
    "l1": Lasso,
    "elastic": ElasticNet,
    "l0": Count,
    "lp": Lp,
}
REGIONS = tuple(name for name, kind in PENALTIES.items() if not kind.counts_weights)  # each has a panel of its name
COMPARED = L2, L1  # the lecture's pair, which share a frame and are drawn side by side


def make_penalty(name: str, settings: Mapping[str, Any]) -> Penalty:
    """Return the penalty of this name. `settings` holds a value for each of its parameters."""
    kind = PENALTIES[name]
    return kind.create(name, **{parameter: settings[parameter] for parameter in kind.parameter_names()})


def counterpart(penalty: Penalty) -> Penalty:
    """Return the penalty that this one is compared with."""
    return L1 if penalty == L2 else L2
