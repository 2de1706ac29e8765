"""How large the regularized weights are beside the unregularized ones."""

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array


def norm_ratios(analysis: Analysis, budgets: Array) -> Array:
    """Return ‖w‖/‖w_LIN‖ for weights with each value of Ω(w).

    The norm is the penalty's own: the size of a single weight that would cost as much.
    """
    penalty = analysis.penalty
    whole = penalty.size(penalty.value(analysis.unregularized.w, np.array(analysis.gamma)))
    if not whole > 0:
        raise Unavailable(tr("The penalized weights are 0 even at $λ$ = 0, so their norms have no ratio."))
    return penalty.size(budgets) / whole
