"""A picture draws only some of the rows when there are too many."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.model.arrays import Indices
from regviz.model.samples.sample import Sample
from regviz.model.samples.streams import stream

_FEWEST_OF_A_CLASS = 100  # enough to show where a class lies


@lru_cache(maxsize=3)
def thinned_rows(sample: Sample) -> Indices:
    """Return a seeded choice of rows, in order. A rare class keeps more than its share, and a very rare one all."""
    rows = sample.shown
    if sample.levels is None:
        return rows
    for level in sample.levels:
        members = np.flatnonzero(sample.base == level)
        missing = min(len(members), _FEWEST_OF_A_CLASS) - np.count_nonzero(sample.base[rows] == level)
        if missing > 0:
            others = np.setdiff1d(members, rows, assume_unique=True)
            rows = np.union1d(rows, stream(0, "display").choice(others, missing, replace=False))
    return rows


class RareClass(NamedTuple):
    is_upper: bool
    kept: int  # how many of its rows are among the `thinned_rows`
    total: int


@lru_cache(maxsize=3)
def favoured_class(sample: Sample) -> RareClass | None:
    """Return the class that `thinned_rows` gives more than its share, if there is one."""
    rows = thinned_rows(sample)
    if len(rows) == len(sample.shown):
        return None
    is_upper = bool(sample.labels[sample.shown].mean() < 0)
    is_member = (sample.labels > 0) == is_upper
    return RareClass(is_upper, int(is_member[rows].sum()), int(is_member.sum()))
