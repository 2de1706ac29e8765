"""The trail of the solutions, and a close frame around it for pictures that show no constraint region."""

import numpy as np

from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Box
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.landscape import Landscape
from regviz.model.geometry.space import target_weights
from regviz.model.penalties.l2 import L2
from regviz.model.studies.framing import home_box
from regviz.model.studies.paths import FINE_GRID, lambda_grid, sweep


@per_problem
def trail_corners(analysis: Analysis, penalty: Penalty) -> Array | None:
    """Return rows of weights at rising λ between which every trail is straight, or None if that needs a sweep."""
    path = analysis.path_for(penalty)
    if penalty.is_quadratic and analysis.loss.is_quadratic:
        return path.weights(lambda_grid(path, FINE_GRID))
    if not (path.knots.size and penalty.is_convex and penalty.is_sparse):
        return None
    least = lambda_grid(path, 1)
    return path.weights(np.append(least, path.knots[path.knots > least][::-1]))


def trail_box(analysis: Analysis, landscape: Landscape, room: float) -> Box:
    """Return a box around the ridge trail and the target, within `home_box`, with this share of its size to spare."""
    spans = np.reshape(home_box(analysis, landscape), (2, 2))
    target = target_weights(analysis)
    weights = sweep(analysis, L2).weights
    if target is not None:
        weights = np.vstack([weights, target])
    points = landscape.locate(weights).clip(*spans.T)
    left, bottom = points.min(axis=0).tolist()
    right, top = points.max(axis=0).tolist()
    home_width = float(spans[0, 1] - spans[0, 0])
    spare = room * max(right - left, top - bottom, home_width / 10)
    return left - spare, right + spare, bottom - spare, top + spare
