"""A table's default fit stays near its points, whatever the penalty, and what the user gives is obeyed."""

import json

import numpy as np
import pytest

import regviz
from regviz.cli import main
from regviz.files.arrays import data_from_arrays
from regviz.files.requests import requested_scene
from regviz.files.results import fit_numbers
from regviz.model.actions.edits import validated
from regviz.model.analysis import Analysis
from regviz.model.studies.validation import quick_leave_one_out_error, validate

DOSES = np.repeat([0.0, 0.5, 1, 3, 8, 20, 45, 120], 3)


def noise(count, seed=0, size=1.0):
    return np.random.default_rng(seed).normal(0, size, count)


def response(dose):
    return 90 * dose / (dose + 9)


def fitted(x, y, **settings):
    return Analysis(requested_scene(data_from_arrays(x, y), settings, "fit"))


def curve(analysis, count=2000):
    x = np.linspace(*analysis.x_span, count)
    return x, analysis.curves(analysis.fit.w, x)


def assert_stays_near(analysis):
    low, high = analysis.prepared.y_span
    assert np.abs(curve(analysis)[1] - (low + high) / 2).max() <= 0.76 * (high - low)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"penalty": "l1"},
        {"penalty": "elastic"},
        {"penalty": "l0"},
        {"penalty": "lp", "p": 3.0},
        {"penalty": "lp", "p": 0.5},
        {"basis": "monomial"},
        {"basis": "gaussian"},
        {"folds": 5},
        {"degree": 7},
        {"degree": 7, "penalty": "l1"},
    ],
    ids=str,
)
def test_doses_measured_three_times(settings):
    y = response(DOSES) + noise(24, size=3)
    analysis = fitted(DOSES, y, **settings)
    assert_stays_near(analysis)
    assert analysis.fit.e_in < y.var() / 2
    assert analysis.scene.degree == settings.get("degree", analysis.scene.degree)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", ["far", "skewed", "few"])
def test_no_curve_runs_wild(kind, seed):
    random = np.random.default_rng(seed)
    x = {"far": np.r_[random.random(20), 5], "skewed": random.lognormal(size=30), "few": random.random(6)}[kind]
    assert_stays_near(fitted(x, 2 * x + noise(len(x), seed, 0.3)))


def test_a_line_through_skewed_inputs_stays_a_line():
    x = np.r_[np.random.default_rng(2).exponential(0.8, 19), 7]
    grid, values = curve(fitted(x, 2 * x + noise(20)))
    assert np.abs(values - 2 * grid).max() < 2.5


@pytest.mark.parametrize("inputs", [1, 2, 7])
def test_repeating_every_row_hardly_changes_the_fit(inputs):
    x = np.random.default_rng(3).normal(size=(10, inputs))
    y = np.sin(x[:, 0]) + noise(10, size=0.3)
    once, twice = fitted(x, y), fitted(np.tile(x, (2, 1)), np.tile(y, 2))
    assert twice.scene.degree == once.scene.degree
    assert twice.curves(twice.fit.w, x) == pytest.approx(once.curves(once.fit.w, x), abs=0.1)
    assert fit_numbers(twice)["e_cv"] > 0.01


@pytest.mark.parametrize("settings", [{}, {"penalty": "l1"}, {"penalty": "lp", "p": 3.0}], ids=str)
def test_equal_inputs_are_left_out_together(settings):
    x = np.repeat(np.linspace(-1, 1, 9), [1, 2, 3, 4, 1, 2, 3, 4, 5])
    y, errors = np.cos(2 * x) + noise(len(x), size=0.2), []
    Z = regviz.features(x, 3, basis="legendre")
    for value in np.unique(x):
        w = regviz.solve(Z[x != value], y[x != value], lam=0.1, gamma=[0, 1, 1, 1], **settings).w
        errors += list((Z[x == value] @ w - y[x == value]) ** 2)
    analysis = fitted(x, y, degree=3, lam=0.1, **settings)
    assert fit_numbers(analysis)["e_cv"] == pytest.approx(np.mean(errors), rel=1e-6)
    assert quick_leave_one_out_error(analysis) == (None if settings else pytest.approx(np.mean(errors)))


def test_with_inputs_enough_single_rows_are_left_out_as_in_the_textbooks():
    x = np.random.default_rng(0).integers(0, 12, 40).astype(float)
    y = x + noise(40)
    errors = [(np.polyval(np.polyfit(np.delete(x, row), np.delete(y, row), 1), x[row]) - y[row]) for row in range(40)]
    assert fit_numbers(fitted(x, y, degree=1, lam=0))["e_cv"] == pytest.approx(np.mean(np.square(errors)))


def test_a_classifier_leaves_out_repeated_rows_together():
    x = np.random.default_rng(1).normal(size=(12, 8))
    labels = np.sign(noise(12, seed=5))  # pure chance, which only a leak could predict
    validation = validate(fitted(np.tile(x, (3, 1)), np.tile(labels, 3), loss="logistic")).result
    assert validation.is_grouped
    assert validation.mean[validation.best] > 0.4


@pytest.mark.parametrize("levels", [2, 3, 6])
def test_the_levels_of_a_category_are_not_left_out_whole(levels):
    level = np.repeat(np.arange(levels), 8)
    analysis = fitted(np.eye(levels)[level, 1:], 10.0 * level + noise(len(level)))
    assert analysis.fit.e_in < 1.5


@pytest.mark.parametrize(
    ("x", "coefficients"),
    [
        (np.arange(3.0), [1, 2]),
        (np.linspace(0, 5, 30), [1, -2, 0, 0.5]),
        (np.repeat(np.arange(7.0), 3), [0, 3, -1]),
        (np.array([-3, -2.9, -2.8, 2.7, 2.85, 3]), [0, 0, 1]),  # its true curve dips far below every point
    ],
)
def test_exact_data_are_fitted_exactly(x, coefficients):
    analysis = fitted(x, np.polynomial.polynomial.polyval(x, coefficients))
    expected = np.zeros(analysis.scene.size)
    expected[: len(coefficients)] = coefficients
    assert analysis.coefficients == pytest.approx(expected, abs=1e-8)


def test_a_wiggly_target_still_gets_a_high_degree():
    x = np.linspace(-1, 1, 80)
    analysis = fitted(x, np.sin(8 * x) + noise(80, size=0.1))
    grid, values = curve(analysis)
    assert analysis.scene.degree >= 9
    assert np.mean((values - np.sin(8 * grid)) ** 2) < 0.02


def test_few_distinct_inputs_limit_the_degree_of_a_long_table():
    x = np.repeat(np.arange(5.0), 2500)
    analysis = fitted(x, x**2 + noise(len(x)))
    assert analysis.scene.degree <= 4
    assert np.abs(curve(analysis)[1] - curve(analysis)[0] ** 2).max() < 0.2


def test_what_is_given_is_obeyed_and_the_printed_lambda_gives_the_same_fit():
    y = response(DOSES) + noise(24, size=3)
    default, wild = fitted(DOSES, y), fitted(DOSES, y, degree=7, lam=0)
    assert (wild.scene.degree, wild.scene.lam) == (7, 0)
    assert fitted(DOSES, y, lam=default.scene.lam).scene == default.scene
    assert fitted(DOSES, y, factors="0,1,1,1,1,1,1,2").scene.degree == 7
    assert_stays_near(Analysis(validated(wild)))


def test_fit_says_what_was_chosen_and_how(tmp_path, capsys):
    table = tmp_path / "doses.csv"
    np.savetxt(table, np.column_stack([DOSES, response(DOSES) + noise(24, size=3)]), delimiter=",", header="x,y")

    def printed(*options):
        assert main(["fit", str(table), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    numbers = printed()
    assert len(numbers["weights"]) == numbers["degree"] + 1
    assert f"degree {numbers['degree']} and λ = {numbers['lambda']:.3g}" in numbers["chosen"]
    assert "all rows of equal inputs" in printed("--degree", "5")["chosen"]
    assert printed("--degree", "2", "--lambda", "1")["chosen"] is None
