"""How often a table's default fit is worse than the mean of y, over the whole range of x.

Run it as `python -m benchmarks.default_fits [PENALTY]`. Each kind of table is drawn 40 times.
"""

import sys
from collections.abc import Callable

import numpy as np

from regviz.files.arrays import data_from_arrays
from regviz.files.requests import requested_scene
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array

TABLES = 40
INPUTS: dict[str, Callable[[np.random.Generator], Array]] = {
    "5 half-lives × 4": lambda _: np.repeat(2.0 ** np.arange(5), 4),
    "9 log-spaced × 2": lambda _: np.repeat(np.logspace(0, 3, 9), 2),
    "ages, rounded": lambda random: 5 * np.round(random.gamma(4, 2, 45)),
    "half at zero": lambda random: np.r_[np.zeros(15), random.exponential(size=15)],
    "Cauchy": lambda random: random.standard_cauchy(40),
    "a gap of a half": lambda random: np.r_[random.uniform(0, 0.4, 20), random.uniform(0.9, 1, 4)],
    "7 points": lambda random: random.normal(size=7),
    "15 rows, three times": lambda random: random.normal(size=15),
    "500 lognormal": lambda random: random.lognormal(size=500),
}
TARGETS: list[Callable[[Array], Array]] = [
    np.cbrt,
    lambda u: np.tanh(4 * u - 1),
    lambda u: np.cos(4 * u),
    lambda u: 8 * u * np.exp(-4 * u),
    lambda u: u**3 + u,
]


def error_over_the_means(kind: str, seed: int, penalty: str) -> float:
    random, target = np.random.default_rng(seed), TARGETS[seed % len(TARGETS)]
    x = INPUTS[kind](random)
    y = target((x - x.min()) / np.ptp(x)) + random.normal(0, 0.1, len(x))
    copies = 3 if "three times" in kind else 1
    data = data_from_arrays(np.tile(x, copies), np.tile(y, copies))
    analysis = Analysis(requested_scene(data, {"penalty": penalty}, "fit"))
    places = np.linspace(0, 1, 500)
    fitted = analysis.curves(analysis.fit.w, x.min() + np.ptp(x) * places)
    return float(np.mean((fitted - target(places)) ** 2) / np.mean((y.mean() - target(places)) ** 2))


def main(penalty: str = "l2") -> None:
    print(f"{'table':<24}worse than the mean   worst error over the mean's")
    for kind in INPUTS:
        ratios = np.array([error_over_the_means(kind, seed, penalty) for seed in range(TABLES)])
        print(f"{kind:<24}{np.count_nonzero(ratios > 1.001):>19}{ratios.max():>30.3g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
