import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

import regviz
from regviz.files.presets import with_settings
from regviz.model import edits
from regviz.model.analysis import Analysis
from regviz.model.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.targets import stream
from regviz.model.validation import leave_one_out_error, misclassified, validate


def refitting(analysis):
    scene, y = analysis.scene, analysis.stage.y
    Z = regviz.features(analysis.sample.x, scene.degree, scene.basis)
    strength = {"C": scene.C} if scene.penalty == "l0" else {"lam": analysis.fit.lam}
    errors = []
    for row in range(len(y)):
        rest = np.arange(len(y)) != row
        w = regviz.solve(Z[rest], y[rest], penalty=scene.penalty, gamma=analysis.gamma, **strength).w
        errors.append((Z[row] @ w - y[row]) ** 2)
    return np.array(errors)


@pytest.mark.parametrize("intercept", ["penalized", "free"])
@pytest.mark.parametrize("lam", [0, 1e-12, 1e-3, 5])
@pytest.mark.parametrize(("n", "degree"), [(20, 5), (7, 6), (6, 12), (33, 30), (2, 1)])
def test_the_closed_form_equals_refitting_even_where_the_fit_interpolates(n, degree, lam, intercept):
    x = np.cos(np.linspace(0.1, 3, n))
    points = {"x": x.tolist(), "y": np.sin(7 * x).tolist()}
    analysis = Analysis(with_settings(Scene(degree=degree, lam=lam, intercept=intercept), points))
    assert leave_one_out_error(analysis) == pytest.approx(refitting(analysis).mean(), rel=1e-6)


def test_some_rows_pinned_and_others_not():
    points = {"x": [-1, -1, 0, 0.5, 1, 1], "y": [1, 2, 0, 3, 1, 5]}
    analysis = Analysis(with_settings(Scene(degree=6, lam=0), points))
    assert leave_one_out_error(analysis) == pytest.approx(refitting(analysis).mean())


@pytest.mark.parametrize(
    "settings",
    [
        {"penalty": "l1", "lam": 0.2},
        {"penalty": "l1", "lam": 0, "n": 6},
        {"penalty": "elastic", "lam": 0.2},
        {"penalty": "l0", "C": 2},
        {"factors": "symmetry", "n": 5, "lam": 0.2},
    ],
)
def test_other_regularizers_leave_one_out(settings):
    analysis = Analysis(Scene().replace(**settings))
    assert leave_one_out_error(analysis) == pytest.approx(refitting(analysis).mean(), rel=1e-6)


def test_the_one_standard_error_choice():
    analysis = Analysis(Scene(seed=4))
    validation = validate(analysis).result
    best, cautious = validation.best, validation.one_standard_error
    errors = refitting(analysis.variant(lam=validation.lambdas[best]))
    assert validation.standard_error[best] == pytest.approx(errors.std(ddof=1) / 15**0.5)
    assert validation.mean[cautious] <= errors.mean() + errors.std(ddof=1) / 15**0.5 < validation.mean[cautious + 1]
    assert edits.validated(analysis).lam == validation.lambdas[best]


def test_seeded_folds_agree_with_scikit_learn():
    analysis = Analysis(Scene(n=40, folds=5, seed=9))
    validation = validate(analysis).result
    folds = np.array_split(stream(9, "folds").permutation(40), 5)
    splits = [(np.setdiff1d(np.arange(40), fold), fold) for fold in folds]
    model, Z = Ridge(validation.lambdas[80], fit_intercept=False), regviz.features(analysis.sample.x, 10)
    scores = -cross_val_score(model, Z, analysis.stage.y, cv=splits, scoring="neg_mean_squared_error")
    assert validation.mean[80] == pytest.approx(scores.mean())
    assert validation.standard_error[80] == pytest.approx(scores.std(ddof=1) / 5**0.5)


def test_the_zero_one_error():
    x, y = np.arange(8.0)[:, None], np.array([-1.0, -1, 1, -1, 1, 1, -1, 1])
    data = Data(x, y, held_out=np.arange(8) >= 6, source=Source(fingerprint=""))
    assert misclassified(Analysis(edits.with_data(Scene(), data).replace(degree=1, lam=0))) == (2 / 6, 0.5)
    assert misclassified(Analysis(Scene())) is None
