"""A typed formula's domain, cut into pieces on each of which it is a polynomial to about nine digits.

Averages over the pieces are then accurate for steps, kinks and fast waves. A formula that cannot be cut so is refused.
The method is adaptive Chebyshev interpolation: a piece is halved until its last coefficients are negligible.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import Array, Span
from regviz.model.formulas.formula import Formula, parse_formula

MAX_PIECES = 600
MAX_VALUE = 1e100  # sums of its square are still far from overflow
_EVEN_PIECES = 8
_GRID = 4097  # places at which changes of sign are looked for
_BISECTIONS = 56  # more than a float has bits
_FEW_TURNS = 16  # a part with more is a wave, which halving resolves
_ZOOMS = 12  # each quarters the interval around a peak; near a peak a float tells no finer places apart
_TOLERANCE = 1e-9  # of the largest value
_ROUNDING = 1e-14  # a formula that cancels to less than this is zero
_NARROWEST = 1e-12  # how precisely a step is placed
_NARROWEST_HALVED = 16 * _NARROWEST  # a narrower piece that is still rough holds a step
_NARROW = 1e-8  # a pole shows as values on narrower pieces that pass all those on wider ones
_POLE_GROWTH = 1.1  # by this factor
_PLACES = chebyshev.chebpts2(25)
_TO_LAST_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_PLACES, 24))[-4:].T


class _Cut(NamedTuple):
    edges: Array
    jumps: Array  # where halving never made the formula smooth


def _not_finite(x: float) -> InputError:
    return InputError(tr("The target is not finite at x = {x:.6g}, which is in its domain.", x=round(x, 10) + 0.0))


def _too_fast(x: float) -> InputError:
    return InputError(tr("The target changes too fast near x = {x:.3g} for its error to be averaged accurately.", x=x))


def _finite_values(formula: Formula, x: Array) -> Array:
    """Return the formula's values at x. Raises InputError if one is too large, or any part is undefined.

    A part may overflow, as in 1/(1 + exp(−1000x)).
    """
    parts = formula.parts(x)
    values = parts[formula]
    fails = np.isinf(values) | np.any([np.isnan(part) for part in parts.values()], axis=0)
    if fails.any():
        raise _not_finite(float(x[fails][0]))
    if np.abs(values).max(initial=0.0) > MAX_VALUE:
        place = float(x.flat[np.abs(values).argmax()])
        raise InputError(tr("The target is beyond ±{limit:g} at x = {x:.6g}.", limit=MAX_VALUE, x=place))
    return values


def _sign_changes(formula: Formula, grid: Array) -> Array:
    """Return the zeros of every part, by bisection. Steps, poles and spikes are there, however narrow they are."""
    signs = np.sign(list(formula.parts(grid).values()))
    part, cell = np.nonzero(signs[:, :-1] * signs[:, 1:] < 0)
    _, touched = np.nonzero((signs[:, 1:-1] == 0) & (signs[:, :-2] != 0) & (signs[:, 2:] != 0))
    cells = np.unique(cell)
    if len(cells) > MAX_PIECES or len(cell) > 8 * MAX_PIECES:
        raise _too_fast(float(grid[cells[len(cells) // 2]]))
    low, high, start = grid[cell], grid[cell + 1], signs[part, cell]
    for _ in range(_BISECTIONS if len(cell) else 0):
        middle = (low + high) / 2
        is_before = np.sign(list(formula.parts(middle).values()))[part, np.arange(len(part))] == start
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return np.r_[high, grid[touched + 1]]


def _turns(formula: Formula, grid: Array) -> Array:
    """Return the peaks and troughs of the parts that turn slowly. One may only touch zero, and still make a spike."""
    with np.errstate(invalid="ignore", over="ignore"):
        slopes = np.sign(np.diff(list(formula.parts(grid).values()), axis=1))
    turns = slopes[:, :-1] * slopes[:, 1:] < 0
    turns[turns.sum(axis=1) > _FEW_TURNS] = False
    part, cell = (found[:MAX_PIECES] for found in np.nonzero(turns))
    low, high = grid[cell], grid[cell + 2]
    rise, rows = slopes[part, cell], np.arange(len(part))
    for _ in range(_ZOOMS if len(part) else 0):
        x = np.linspace(low, high, 9, axis=1)
        values = np.array(list(formula.parts(x).values()))[part, rows]
        peak = (values * rise[:, None]).argmax(axis=1).clip(1, 7)
        low, high = x[rows, peak - 1], x[rows, peak + 1]
    return (low + high) / 2


def _halve_until_smooth(formula: Formula, edges: Array, most: int) -> _Cut:
    """Return the cut that halving every rough piece leads to. Raises InputError at a pole, or past `most` pieces."""
    edges = np.unique(edges)
    low, high = edges[:-1], edges[1:]
    largest = largest_on_wide = 0.0
    peak, jumps = 0.0, np.zeros(0)
    while len(low):
        middle, width = (low + high) / 2, high - low
        if len(edges) > most + 1:
            raise _too_fast(float(middle[len(middle) // 2]))
        reach = np.maximum(width / 2 - 2 * _NARROWEST, width / 4)  # a step at an edge belongs to neither side
        x = middle[:, None] + reach[:, None] * _PLACES
        values = _finite_values(formula, x)
        sizes = np.abs(values)
        if sizes.max() > largest:
            largest, peak = float(sizes.max()), float(x.flat[sizes.argmax()])
        largest_on_wide = max(largest_on_wide, sizes[width > _NARROW, 1:-1].max(initial=0.0))
        is_rough = np.abs(values @ _TO_LAST_COEFFICIENTS).max(axis=1) > _TOLERANCE * largest + _ROUNDING
        jumps = np.r_[jumps, middle[is_rough & (width < _NARROWEST_HALVED)]]
        split = is_rough & (width >= _NARROWEST_HALVED)
        edges = np.r_[edges, middle[split]]
        low, high = np.r_[low[split], middle[split]], np.r_[middle[split], high[split]]
    if largest > _POLE_GROWTH * largest_on_wide + _ROUNDING:  # it still grew as the pieces narrowed
        raise _not_finite(peak)
    return _Cut(np.sort(edges), jumps)


@lru_cache(maxsize=16)
def smooth_pieces(text: str, domain: Span) -> Array:
    """Return the pieces' edges, rising. Raises InputError for a formula that cannot be a target on this domain."""
    formula, grid = parse_formula(text), np.linspace(*domain, _GRID)
    _finite_values(formula, grid)
    edges = np.r_[np.linspace(*domain, _EVEN_PIECES + 1), _sign_changes(formula, grid), _turns(formula, grid)]
    _finite_values(formula, edges)
    cut = _halve_until_smooth(formula, edges, 10 * MAX_PIECES)
    # Each step that had to be searched for left some thirty pieces. Starting from the steps needs far fewer.
    if len(cut.edges) > MAX_PIECES + 1:
        cut = _halve_until_smooth(formula, np.r_[edges, _steps_near(formula, cut.jumps)], MAX_PIECES)
    return cut.edges


def _steps_near(formula: Formula, places: Array) -> Array:
    """Return where the formula changes most, very near to each of these places."""
    x = places[:, None] + _NARROWEST * np.linspace(-8, 8, 33)
    rises = np.nan_to_num(np.abs(np.diff(formula(x), axis=1)))
    return x[np.arange(len(x)), rises.argmax(axis=1)]
