"""Gradient descent, against published values and against the plain loop."""

import numpy as np
import pytest

import regviz
from regviz.files.presets import preset
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.jobs import INLINE, QuickWorker
from regviz.model.studies.descent import MAX_STEPPED, Descent, descent_for

Z, Y = regviz.features([-1, 0, 1], 1), [1, 2, 6]
RNG = np.random.default_rng(5)


def by_hand(Z, y, rate, steps, lam, gamma, start, is_lasso=False):
    rows = [np.array(start, float)]
    for _ in range(steps):
        w, price = rows[-1], rate * lam * np.array(gamma) / len(y)
        moved = w - rate * 2 / len(y) * Z.T @ (Z @ w - y)
        rows.append(np.sign(moved) * np.maximum(np.abs(moved) - price, 0) if is_lasso else moved - 2 * price * w)
    return np.array(rows)


@pytest.mark.parametrize(
    ("options", "last"),
    [({}, (2.016960, 1.277636)), ({"lam": 2}, (1.562963, 0.984895)), ({"lam": 12, "penalty": "l1"}, (0.672320, 0))],
)
def test_five_steps(options, last):
    rows = regviz.descend(Z, Y, rate=0.1, steps=5, **options)
    assert rows.shape == (6, 2)
    assert rows[0].tolist() == [0, 0]
    assert rows[-1] == pytest.approx(last, abs=1e-6)
    assert (rows[-1, 1] == 0) == (last[1] == 0)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("shape", [(20, 4), (5, 9)])
@pytest.mark.parametrize("share", [0.001, 0.5, 0.95])
def test_it_is_the_plain_loop(penalty, shape, share):
    matrix, y, start = RNG.normal(size=shape), RNG.normal(size=shape[0]), RNG.normal(size=shape[1])
    gamma = np.arange(shape[1]) / shape[1]
    rate = share * shape[0] / (np.linalg.norm(matrix, 2) ** 2 + 3)
    rows = regviz.descend(matrix, y, rate=rate, steps=200, lam=3, penalty=penalty, gamma=gamma, start=start)
    assert rows == pytest.approx(by_hand(matrix, y, rate, 200, 3, gamma, start, penalty == "l1"), abs=1e-11)


@pytest.mark.parametrize(
    "options",
    [
        {"penalty": "l2"},
        {"penalty": "l1"},
        {"penalty": "elastic"},
        *({"penalty": "lp", "p": p} for p in (1.5, 4, np.inf)),
    ],
)
def test_it_ends_at_the_solution(options):
    last = regviz.descend(Z, Y, rate=0.2, steps=300, lam=4, gamma=[1, 2], **options)[-1]
    assert last == pytest.approx(regviz.solve(Z, Y, lam=4, gamma=[1, 2], **options).w, abs=1e-8)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_too_large_a_rate_warns_and_never_overflows(penalty):
    with pytest.warns(RuntimeWarning, match="diverges"):
        assert np.abs(regviz.descend(Z, Y, rate=1.5, steps=5, lam=1, penalty=penalty)[-1]).max() > 50
    with pytest.raises(regviz.InputError, match="diverges"):
        regviz.descend(Z, Y, rate=1.5, steps=5000, lam=1, penalty=penalty)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"steps": -1}, "steps"),
        ({"steps": 2.5}, "steps"),
        ({"steps": 10**9}, "steps"),
        ({"rate": -1}, "rate"),
        ({"lam": np.nan}, "λ"),
        ({"start": [1]}, "start"),
        ({"penalty": "elastic", "l1_ratio": 2}, "ratio"),
        ({"p": 3}, "lp"),
        ({"start": [1e300, 0], "rate": 2, "steps": 100}, "diverges"),
        ({"penalty": "l3"}, "penalty"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(regviz.InputError, match=cause):
        regviz.descend(Z, Y, **{"rate": 0.1, "steps": 3} | options)


@pytest.mark.parametrize(
    "settings", [{}, {"intercept": "free"}, {"degree": 1, "intercept": "free"}, {"lam": None, "C": 0}]
)
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_a_scene_descends_to_its_fit(settings, penalty):
    analysis = Analysis(preset().replace(step=10**6, penalty=penalty, **settings))
    descent = Descent(analysis)
    assert not descent.run.diverges
    assert descent.w == pytest.approx(analysis.fit.w, abs=1e-8)


def test_a_step_is_its_two_parts():
    analysis = Analysis(preset("descent"))
    descent = Descent(analysis)
    now, decayed, following = descent.next_step
    assert decayed == pytest.approx((1 - 2 * descent.rule.rate * 1.8 / 8) * now)
    assert following == pytest.approx(Descent(analysis.variant(step=3)).w)


def test_early_stopping_keeps_what_it_says_and_marks_the_best_stop():
    analysis = Analysis(preset().replace(early_stop=True, step=40))
    descent, problem = Descent(analysis), analysis.prepared.problem
    directions = np.linalg.svd(problem.Z)[2]
    whole, ridge = analysis.unregularized.w, analysis.variant(lam=descent.matching_lambda).fit.w
    assert descent.kept[0] == pytest.approx(directions @ descent.w / (directions @ whole), abs=1e-9)
    assert descent.kept[1] == pytest.approx(directions @ ridge / (directions @ whole), abs=1e-9)
    assert descent.best_stop[0] == analysis.prepared.e_out(descent.weights(np.arange(5000))).argmin()


def test_a_run_that_is_stepped_says_where_it_ends():
    descent = Descent(Analysis(preset().replace(penalty="l1", lam=1e-6, step=10**6)))
    assert descent.step == MAX_STEPPED


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_logistic_loss_descends_to_its_fit(penalty):
    analysis = Analysis(preset("blobs").replace(penalty=penalty, lam=2, step=MAX_STEPPED))
    assert Descent(analysis).w == pytest.approx(analysis.fit.w, abs=1e-7)
    problem = analysis.prepared.problem
    rows = regviz.descend(
        problem.Z, problem.y, rate=3, steps=2000, lam=2, penalty=penalty, gamma=problem.gamma, loss="logistic"
    )
    assert rows[-1] == pytest.approx(analysis.fit.w, abs=1e-7)


def test_a_new_problem_lets_go_of_the_start_and_the_rate():
    analysis = Analysis(preset("descent").replace(rate=1))
    assert (changed(analysis, lam=3).start, changed(analysis, noise=1).rate) == ((-0.5, 1.3), 1)
    assert (changed(analysis, degree=10).start, changed(analysis, degree=10).rate) == (None, None)


def test_a_descent_is_shared_until_the_worker_has_more_steps():
    analysis = Analysis(preset().replace(penalty="l1", lam=1e-6), QuickWorker())
    first = descent_for(analysis)
    assert first.run.last < MAX_STEPPED
    assert descent_for(analysis) is first
    analysis.worker = INLINE
    assert descent_for(analysis).run.last == MAX_STEPPED
