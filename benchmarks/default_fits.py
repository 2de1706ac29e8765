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
    "7 dilutions × 2": lambda _: np.repeat(3.0 ** np.arange(7), 2),
    "6 visits × 5": lambda _: np.repeat([0.0, 1, 3, 6, 12, 24], 5),
    "9 doses × 3, jittered": lambda random: np.repeat(np.arange(9.0) ** 2, 3) + random.normal(0, 0.01, 27),
    "counts": lambda random: random.poisson(2.5, 60).astype(float),
    "heavy tail": lambda random: random.pareto(2, 50),
    "two far x": lambda random: np.r_[random.random(20), -1.5, 2.5],
    "three clusters": lambda random: np.repeat([0.0, 0.3, 1], 8) + random.normal(0, 0.03, 24),
    "8 points": lambda random: random.random(8),
    "12 rows, three times": lambda random: random.random(12),
    "200 normal": lambda random: random.normal(size=200),
}
TARGETS: list[Callable[[Array], Array]] = [
    np.sqrt,
    lambda u: np.log1p(9 * u) / 2.3,
    lambda u: 4 * (u - 0.4) ** 2,
    lambda u: np.exp(-12 * (u - 0.35) ** 2),
    lambda u: 1 - u,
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
