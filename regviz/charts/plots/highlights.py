"""Of many weights' paths a few are in colour, and the rest are grey. The user may name the few."""

import re
from functools import lru_cache

import numpy as np

from regviz.charts.names import weight_id
from regviz.charts.style.theme import SERIES, Pen, series_pen
from regviz.files.part_names import spelled
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array

EVERY_PATH = "all"
GREY = Pen("ghost", 1.0, opacity=0.6)
_MOST_IN_COLOUR = 6  # more paths than this are many
_FEW = 4
_FEW_PENS = (  # they differ in black and white too
    Pen("series-0", 2.0),
    Pen("series-4", 2.0, "dashed"),
    Pen("series-1", 2.0, "dash-dot"),
    Pen("series-2", 2.0, "dotted"),
)
_SYMBOL = re.compile(r"(?:w|beta|theta)-?(\d+)")  # a weight in any book's notation


def first_path(analysis: Analysis) -> int:
    """Return the first weight that has a path. A free intercept has none, because it could dwarf the rest."""
    return int(analysis.has_free_intercept and analysis.scene.size > 1)


def path_ids(analysis: Analysis) -> tuple[str, ...]:
    return tuple(weight_id(analysis, index) for index in range(first_path(analysis), analysis.scene.size))


def named_paths(analysis: Analysis, name: str) -> list[int]:
    """Return the places among `path_ids` of the weight with this name, or else of those that this input has."""
    return _named(path_ids(analysis), analysis.sample.data.x_names, name)


@lru_cache(maxsize=64)
def _named(ids: tuple[str, ...], inputs: tuple[str, ...], name: str) -> list[int]:
    wanted = spelled(name)
    if wanted not in ids and (symbol := _SYMBOL.fullmatch(wanted)):
        wanted = f"w-{symbol[1]}"
    if wanted in ids:
        return [ids.index(wanted)]
    if wanted == EVERY_PATH:
        return list(range(len(ids)))
    levels = {spelled(column) for column in inputs if spelled(column.partition("[")[0]) == wanted}
    return [place for place, id in enumerate(ids) if id in levels]


def path_pens(analysis: Analysis, weights: Array) -> list[Pen]:
    """Return each path's pen, given the solutions worth framing (solutions × paths).

    Unless the user named some, those that matter are the largest on average, so that the choice does not depend on λ.
    """
    count = weights.shape[1]
    chosen = sorted({place for name in analysis.scene.highlight for place in named_paths(analysis, name)})
    if not chosen and count > _MOST_IN_COLOUR and analysis.scene.ghost is None:  # grey then means the ghost
        chosen = sorted(np.argsort(-np.abs(weights).sum(axis=0), kind="stable")[:_FEW].tolist())
    if len(chosen) in (0, count):
        return [series_pen(place, count) for place in range(count)]
    pens = [GREY] * count
    for rank, place in enumerate(chosen):
        pens[place] = _FEW_PENS[rank] if len(chosen) <= _FEW else series_pen(rank, min(len(chosen), len(SERIES)))
    return pens
