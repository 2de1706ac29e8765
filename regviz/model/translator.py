"""This λ in the terms of scikit-learn and glmnet, for the same feature matrix and no standardising."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.linalg import column_norms


@dataclass(frozen=True)
class Translation:
    estimator: str  # scikit-learn's class
    arguments: dict[str, float]
    glmnet: dict[str, float] | None  # None with a penalized intercept, which glmnet does not have


def translate(analysis: Analysis) -> Translation:
    gamma, mix, lam, n = analysis.gamma, analysis.path.mix, analysis.fit.lam, analysis.stage.problem.n
    if math.isinf(lam):
        raise Unavailable(tr("At C = 0 the multiplier λ is infinite."))
    if set(gamma[analysis.has_free_intercept :]) != {1}:
        raise Unavailable(tr("scikit-learn penalizes all weights alike, so it has no λ for these factors γ."))
    l1, l2 = lam * mix / (2 * n), lam * (1 - mix) / n
    if mix == 0:
        estimator, arguments = "Ridge", {"alpha": lam}
    elif mix == 1:
        estimator, arguments = "Lasso", {"alpha": l1}
    else:
        estimator, arguments = "ElasticNet", {"alpha": l1 + l2, "l1_ratio": mix / (2 - mix)}
    if gamma[0]:
        return Translation(estimator, arguments, None)
    # glmnet standardises y before it fits, which rescales only the squared part of the penalty.
    y = analysis.stage.y[analysis.sample.train]
    spread = float(column_norms(y - np.mean(y))) / math.sqrt(n)
    share = mix / (mix + 2 * (1 - mix) * spread) if mix else 0.0
    return Translation(estimator, arguments, {"lambda": l1 + l2 * spread, "alpha": share})


def call_text(name: str, arguments: dict[str, object]) -> str:
    return f"{name}({', '.join(f'{key}={value}' for key, value in arguments.items())})"
