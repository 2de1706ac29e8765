"""The per-weight factors γ of a general regularizer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from regviz.errors import InputError
from regviz.language import later, tr

LEAST_FACTOR, GREATEST_FACTOR = 1e-12, 1e12  # 2^±30 fits, and γ·λ stays far from overflow


@dataclass(frozen=True)
class Factors:
    title: str
    of_order: Callable[[int], float]


FACTORS = {
    "uniform": Factors(later("Uniform"), lambda q: 1.0),
    "low-order": Factors(later("Favour low orders"), lambda q: 2.0**q),
    "high-order": Factors(later("Favour high orders"), lambda q: 2.0**-q),
    "symmetry": Factors(later("Penalize odd only"), lambda q: float(q % 2)),
}


@lru_cache(maxsize=16)
def gamma_for(factors: str | tuple[float, ...], orders: tuple[int, ...], free_intercept: bool) -> tuple[float, ...]:
    """Return γ for each weight. Typed factors are cut, or continued with their last value, to fit the weights."""
    if isinstance(factors, str):
        gamma = [FACTORS[factors].of_order(q) for q in orders]
    else:
        gamma = [factors[min(q, len(factors) - 1)] for q in range(len(orders))]
    return (0.0 if free_intercept and orders[0] == 0 else gamma[0], *gamma[1:])


def parse_factors(text: str, size: int) -> str | tuple[float, ...]:
    if text.strip().lower() in FACTORS:
        return text.strip().lower()
    try:
        factors = tuple(float(word) for word in re.findall(r"[^\s,;，\[\]()]+", text.replace("−", "-")))
    except ValueError:
        raise InputError(tr("γ must be numbers separated by commas, not {text!r}.", text=text)) from None
    if len(factors) != size:
        raise InputError(tr("γ needs one factor of at least 0 for each of the {size} weights.", size=size))
    return factors
