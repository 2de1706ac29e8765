"""Tell columns that truly depend on each other from columns that rounding has made alike, by pivoted QR.

Both leave a pivot of about ε. But twins, dummies and totals are made of a few columns that are clearly distinct, while
a column that rounding swallowed, such as a high power of a year, is made of columns that had almost merged already.
"""

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import Array
from regviz.model.solvers.linalg import DEPENDENT, ROUNDING, RankRevealed, column_norms

DISTINCT = 1e-6  # pivots that fall by equal factors cannot get from above this to below DEPENDENT in one step


def has_lost_rank(matrix: Array, max_rank: int, found: int) -> bool:
    """Return whether true dependences fail to explain why a solver found only so many independent columns."""
    norms = column_norms(matrix)
    units, norms = matrix[:, norms > 0] / norms[norms > 0], norms[norms > 0]
    whole = RankRevealed(units, np.ones(len(norms)), max_rank)
    if whole.rank > found:
        return True
    if whole.rank == len(norms) or whole.smallest_pivot > DISTINCT:
        return False
    kept, dropped, upper = whole.split()
    head = upper[:, : whole.rank]
    combinations = lapack.dtrtrs(head, upper[:, whole.rank :])[0]
    noise = ROUNDING * column_norms(lapack.dtrtri(head)[0].T)  # of each kept column's share in a combination
    for column, combination in zip(dropped, combinations.T, strict=True):
        used = np.abs(combination) > noise
        parts = kept[used]
        if not (
            _is_made_of_distinct(units[:, column], units[:, parts])
            or _is_plain_sum(matrix[:, column], matrix[:, parts], np.sign(combination[used]))
        ):
            return True
    return False


def _is_made_of_distinct(column: Array, parts: Array) -> bool:
    """Return whether the column is a combination of parts that are clearly distinct. All have length 1."""
    count = parts.shape[1]
    alone = RankRevealed(parts, np.ones(count), count)
    together = RankRevealed(np.column_stack([parts, column]), np.ones(count + 1), count + 1)
    return alone.smallest_pivot > DISTINCT and together.rank <= alone.rank


def _is_plain_sum(column: Array, parts: Array, signs: Array) -> bool:
    """Return whether the column is the parts' sum with these signs. Rounding does not make factors of exactly ±1."""
    return bool(column_norms(column - parts @ signs) <= DEPENDENT * column_norms(parts).max(initial=0.0))
