"""The stand-in for validation is checked against refitting with scikit-learn, and against trying every subset."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.quick_validation import quick_validation


def estimate_and_rows(scene):
    analysis = Analysis(scene)
    return *quick_validation(analysis, analysis.penalty), *analysis.prepared.rows(analysis.sample.train)


def test_it_is_exact_for_ridge():
    lambdas, errors, Z, y = estimate_and_rows(Scene(target="sin", n=12, degree=4))
    for lam, error in zip(lambdas[::9], errors[::9], strict=True):
        predicted = cross_val_predict(Ridge(lam, fit_intercept=False), Z, y, cv=LeaveOneOut())
        assert error == pytest.approx(np.mean((predicted - y) ** 2), rel=1e-6)


def test_it_is_near_for_a_classifier():
    lambdas, errors, Z, y = estimate_and_rows(preset("moons").replace(n=40, degree=3))
    row = np.searchsorted(lambdas, 0.1)
    model = LogisticRegression(C=1 / (2 * lambdas[row]))
    shares = cross_val_predict(model, Z[:, 1:], y, cv=LeaveOneOut(), method="predict_proba")
    assert errors[row] == pytest.approx(log_loss(y, shares), rel=0.02)


def test_it_is_exact_for_a_small_best_subset():
    sizes, errors, Z, y = estimate_and_rows(Scene(target="sin", n=10, degree=3).replace(penalty="l0", C=2))

    def left_out_residual(row, size):
        others, fits = np.arange(len(y)) != row, []
        for subset in map(list, combinations(range(4), size)):
            w, (error,), *_ = np.linalg.lstsq(Z[others][:, subset], y[others])
            fits.append((error, y[row] - Z[row, subset] @ w))
        return min(fits)[1]

    assert sizes.tolist() == [0, 1, 2, 3, 4]
    expected = [np.mean([left_out_residual(row, size) ** 2 for row in range(10)]) for size in range(1, 5)]
    assert errors == pytest.approx([np.mean(y**2), *expected])
