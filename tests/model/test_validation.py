import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

import regviz
from regviz.files.presets import with_settings
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.jobs import InlineWorker
from regviz.model.samples.data import Data, Source
from regviz.model.samples.streams import stream
from regviz.model.scene import Scene
from regviz.model.studies import validation as validation_module
from regviz.model.studies.misclassification import misclassified
from regviz.model.studies.validation import leave_one_out_error, validate, validation_job


def refitting(analysis):
    scene, y = analysis.scene, analysis.prepared.y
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
    errors = refitting(analysis.variant(lam=validation.strengths[best]))
    assert validation.standard_error[best] == pytest.approx(errors.std(ddof=1) / 15**0.5)
    assert validation.mean[cautious] <= errors.mean() + errors.std(ddof=1) / 15**0.5 < validation.mean[cautious + 1]
    assert edits.validated(analysis).lam == validation.strengths[best]


def test_seeded_folds_agree_with_scikit_learn():
    analysis = Analysis(Scene(n=40, folds=5, seed=9))
    validation = validate(analysis).result
    folds = np.array_split(stream(9, "folds").permutation(40), 5)
    splits = [(np.setdiff1d(np.arange(40), fold), fold) for fold in folds]
    model, Z = Ridge(validation.strengths[80], fit_intercept=False), regviz.features(analysis.sample.x, 10)
    scores = -cross_val_score(model, Z, analysis.prepared.y, cv=splits, scoring="neg_mean_squared_error")
    assert validation.mean[80] == pytest.approx(scores.mean())
    assert validation.standard_error[80] == pytest.approx(scores.std(ddof=1) / 5**0.5)


def test_the_zero_one_error():
    x, y = np.arange(8.0)[:, None], np.array([-1.0, -1, 1, -1, 1, 1, -1, 1])
    data = Data(x, y, held_out=np.arange(8) >= 6, source=Source(fingerprint=""))
    assert misclassified(Analysis(edits.with_data(Scene(), data).replace(degree=1, lam=0))) == (2 / 6, 0.5)
    assert misclassified(Analysis(Scene())) is None


def table(x, y, **settings):
    data = Data(np.array(x, float).reshape(len(y), -1), np.array(y, float), source=Source(fingerprint=""))
    return Analysis(edits.with_data(Scene(), data).replace(**settings))


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
def test_exact_data_are_not_regularized(penalty):
    x = np.arange(1.0, 14)
    chosen = Analysis(edits.validated(table(x, 3 * x - 1, penalty=penalty)))
    assert chosen.scene.lam == 0
    assert leave_one_out_error(chosen) < 1e-15


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("seed", range(4))
def test_no_lambda_does_better_than_the_one_chosen(penalty, seed):
    rng, x = np.random.default_rng(seed), np.arange(10.0)
    analysis = table(x, 50 * x + rng.normal(0, 0.01, 10), degree=1 + seed, penalty=penalty)
    errors = [leave_one_out_error(analysis.variant(lam=lam)) for lam in [0, *np.logspace(-12, 2, 29)]]
    assert leave_one_out_error(Analysis(edits.validated(analysis))) <= 1.02 * min(errors)


def test_validation_chooses_the_size_of_the_best_subset():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20, 6))
    data = Data(x, x[:, :5] @ [3, -2, 2, 1, 4] + rng.normal(0, 0.1, 20), tuple("abcdef"), source=Source(fingerprint=""))
    analysis = Analysis(edits.with_data(Scene(), data).replace(penalty="l0"))
    errors = [leave_one_out_error(analysis.variant(C=size)) for size in range(7)]
    assert validate(analysis).result.mean[::-1] == pytest.approx(errors)
    assert edits.validated(analysis).C == np.argmin(errors) >= 5


def test_a_best_size_beyond_the_search_is_not_guessed(monkeypatch):
    monkeypatch.setattr(validation_module, "_MAX_VALIDATED_SUBSETS", 300)
    x = np.random.default_rng(0).normal(size=(20, 6))
    data = Data(x, x.sum(axis=1), tuple("abcdef"), source=Source(fingerprint=""))
    with pytest.raises(regviz.InputError, match="up to 2 weights"):
        edits.validated(Analysis(edits.with_data(Scene(), data).replace(penalty="l0")))


def test_held_out_rows_are_not_extrapolated():
    worse = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=200)
        analysis = table(x, 2 * x + rng.normal(size=200), test_share=0.2, seed=seed)
        assert np.abs(analysis.prepared.basis.features(x)).max() <= 1 + 1e-12
        worse += Analysis(edits.validated(analysis)).e_out > 5  # y's variance
    assert worse <= 3


@pytest.mark.parametrize(("p", "intercept"), [(1.2, "free"), (1.5, "penalized"), (4, "free")])
def test_leave_one_out_under_lp_is_close_before_any_refit(p, intercept):
    scene, reports = Scene(penalty="lp", p=p, intercept=intercept, degree=5, n=50, seed=4), []
    worker = InlineWorker(lambda fraction, rough=None: reports.append((fraction, rough)))
    exact = validate(Analysis(scene, worker)).result.mean
    roughs = [(fraction, rough.mean) for fraction, rough in reports if rough is not None]
    assert roughs[0][0] == 0
    assert all(mean == pytest.approx(exact, rel=0.05) for _, mean in roughs)
    assert np.array_equal(exact, validate(Analysis(scene)).result.mean)


@pytest.mark.parametrize(("rows", "penalty", "folds"), [(450, "lp", 0), (460, "lp", 10), (460, "l1", 0)])
def test_many_rows_are_left_out_singly_only_where_that_needs_no_refit_for_each(rows, penalty, folds):
    analysis = Analysis(Scene(n=rows, degree=10, penalty=penalty))
    assert validation_job(analysis).folds == folds
