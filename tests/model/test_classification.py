"""The logistic loss, against its optimality conditions, published values and scikit-learn."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import regviz
from regviz.errors import InputError, Pending, Unavailable
from regviz.files.presets import preset
from regviz.files.results import fit_numbers
from regviz.files.scenes import decode, encode
from regviz.files.script import python_script
from regviz.model.actions import class_edits, edits
from regviz.model.analysis import Analysis
from regviz.model.geometry.isolines import Isolines
from regviz.model.geometry.space import WeightSpace
from regviz.model.jobs import QuickWorker, ignore_progress
from regviz.model.losses.logistic import LOGISTIC
from regviz.model.penalties.l1 import L1
from regviz.model.penalties.l2 import L2
from regviz.model.samples.classes import SHAPES
from regviz.model.samples.data import Data, Source
from regviz.model.samples.streams import stream
from regviz.model.scene import Scene
from regviz.model.studies.descent import Subproblem
from regviz.model.studies.framing import home_box
from regviz.model.studies.library_calls import glmnet_call
from regviz.model.studies.misclassification import misclassified
from regviz.model.studies.paths import sweep
from regviz.model.studies.travel import travel
from regviz.model.studies.validation import validate

X = np.array([(-2, -1), (-1, 0.5), (-0.5, -1.5), (0, 1), (0.5, -0.5), (1, 2), (1.5, 0), (2, 1)])
Y = np.array([-1.0, -1, 1, -1, 1, 1, -1, 1])
Z = np.column_stack([np.ones(8), X])
RATIOS = {"l2": 0.0, "l1": 1.0, "elastic": 0.5}


def solve(Z=Z, y=Y, **settings):
    return regviz.solve(Z, y, loss="logistic", **settings)


def table(x, y, **settings):
    x = np.array(x, float).reshape(len(y), -1)
    data = Data(x, np.array(y, float), tuple("abc"[: x.shape[1]]), source=Source(fingerprint=""))
    return Analysis(edits.with_data(Scene(), data).replace(**{"loss": "logistic", **settings}))


def assert_optimal(Z, y, w, lam, gamma, ratio):
    wrong = expit(-y * (Z @ w))
    pulls, prices = (y * wrong) @ Z - 2 * (1 - ratio) * lam * gamma * w, ratio * lam * gamma
    misses = np.where(w != 0, np.abs(pulls - prices * np.sign(w)), np.abs(pulls) - prices)
    assert (misses <= 1e-7 * (wrong @ np.abs(Z))).all()


@pytest.mark.parametrize(
    ("penalty", "lam", "w"),
    [
        ("l2", 0.4, (-0.09469807, 0.69484915, -0.21769649)),
        ("l2", 0.04, (-0.11915713, 1.03634914, -0.45615599)),
        ("l1", 0.8, (-0.09689210, 0.49420310, 0)),
        ("l1", 0.08, (-0.12220368, 1.02326367, -0.42893642)),
    ],
)
def test_the_values_that_scikit_learn_and_glmnet_give(penalty, lam, w):
    fit = solve(penalty=penalty, lam=lam, gamma=[0, 1, 1])
    assert fit.w == pytest.approx(w, abs=1e-8)
    assert (fit.w[2] == 0) == (w[2] == 0)
    assert solve(penalty=penalty, C=fit.C, gamma=[0, 1, 1]).lam == pytest.approx(lam)
    assert regviz.path(Z, Y, penalty=penalty, gamma=[0, 1, 1], loss="logistic").at(lam=lam).w == pytest.approx(fit.w)


@pytest.mark.parametrize("penalty", RATIOS)
@pytest.mark.parametrize("kind", ["normal", "powers", "twins", "units"])
def test_awkward_problems_meet_their_optimality_conditions(kind, penalty):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        n, size = rng.choice([4, 12, 60]), rng.choice([2, 6, 16])
        Z = np.vander(rng.random(n), size, True) if kind == "powers" else rng.normal(size=(n, size))
        Z *= 10 ** rng.uniform(-4, 4, size) if kind == "units" else 1
        Z[:, -1] = Z[:, 1] if kind == "twins" else Z[:, -1]
        Z[:, 0], y, lam = 1, np.resize([1.0, -1.0], n), 10 ** rng.uniform(-7, 1)
        gamma = np.append(seed % 2, rng.choice([0.1, 1, 5], size - 1))
        fit = solve(Z, y, penalty=penalty, lam=lam, gamma=gamma)
        assert_optimal(Z, y, fit.w, lam, gamma, RATIOS[penalty])
        assert solve(Z, y, penalty=penalty, C=fit.C, gamma=gamma).e_in == pytest.approx(fit.e_in, abs=1e-8)


def test_the_ends_of_the_path():
    free = solve(lam=0)
    assert_optimal(Z, Y, free.w, 0, np.ones(3), 0)
    assert (solve(C=2 * free.C).lam, free.d_eff) == (0, 3)
    odds = solve(y=[1, 1, 1, 1, 1, 1, -1, -1], penalty="l1", C=0, gamma=[0, 1, 1])
    assert odds.w.tolist() == [pytest.approx(np.log(3)), 0, 0]
    assert solve(lam=1e12).w == pytest.approx(Y @ Z / 4e12, abs=1e-22)


def test_twin_columns_share_under_l2_and_are_not_unique_under_l1():
    twins, single = Z[:, [0, 1, 1]], solve(Z[:, :2], lam=0).w
    assert solve(twins, lam=0).w == pytest.approx(single[[0, 1, 1]] * (1, 0.5, 0.5))
    assert not solve(twins, penalty="l1", lam=0.1).unique
    assert solve(penalty="l1", lam=0.1).unique


def test_d_eff_is_the_trace_of_the_weighted_hat_matrix():
    fit = solve(lam=0.4, gamma=[0, 1, 3])
    hessian = Z.T * (expit(Z @ fit.w) * expit(-Z @ fit.w)) @ Z
    assert fit.d_eff == pytest.approx(np.trace(np.linalg.solve(hessian + np.diag([0, 0.8, 2.4]), hessian)), rel=1e-5)


@pytest.mark.parametrize("marks_one_class", [False, True])
def test_separable_points_have_no_fit_until_there_is_a_penalty(marks_one_class):
    features, y = (np.column_stack([Z, np.arange(8) == 2]), Y) if marks_one_class else (Z, np.sign(X[:, 0] - 0.2))
    with pytest.raises(InputError, match="separable"):
        solve(features, y, lam=0)
    sizes = [solve(features, y, lam=lam).C for lam in (1, 1e-4, 1e-8)]
    assert sizes == sorted(sizes)
    assert solve(features, y, C=300).omega == pytest.approx(300)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"y": (Y + 1) / 2}, "−1 or 1"),
        ({"y": np.ones(8), "gamma": [0, 1, 1]}, "only one class"),
        ({"penalty": "lp"}, "L2, L1 or the elastic net"),
        ({"penalty": "l0"}, "L2, L1 or the elastic net"),
    ],
)
def test_solve_names_what_it_cannot_do(settings, cause):
    with pytest.raises(InputError, match=cause):
        solve(lam=1, **settings)


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_descent_and_the_rate_limit_agree_with_differences(loss):
    problem = Analysis(preset("blobs").replace(loss=loss)).prepared.problem
    w, steps = np.array([0.3, -1, 2]), 1e-5 * np.eye(3)
    slopes = [(problem.e_in(w - step) - problem.e_in(w + step)) / 2e-5 for step in steps]
    assert problem.descent(w) == pytest.approx(slopes, rel=1e-6)
    hessian_at_zero = (problem.descent(-steps) - problem.descent(steps)) / 2e-5
    assert Subproblem(problem).rate_limit == pytest.approx(2 / np.linalg.eigvalsh(hessian_at_zero).max())


@pytest.mark.parametrize("shape", SHAPES)
def test_noise_blurs_the_inputs_and_keeps_the_labels(shape):
    sharp, blurred = (Analysis(Scene(target=shape, n=1000, noise=noise, degree=3)) for noise in (0, 0.09))
    assert (blurred.prepared.y == sharp.prepared.y).all()
    assert np.cov((blurred.sample.x - sharp.sample.x).T) == pytest.approx(0.09 * np.eye(2), abs=0.012)
    assert sharp.prepared.problem.is_separable
    assert blurred.e_out == pytest.approx(blurred.fit.e_in, abs=0.05)
    assert (sharp.variant(n=50).sample.x == sharp.sample.x[:50]).all()


def test_edited_points_stay_where_they_are_put_and_survive_saving():
    start = Analysis(preset("blobs"))
    moved = Analysis(class_edits.point_moved(start, 3, np.array([0.2, 0.7])))
    added = Analysis(class_edits.point_added(moved, np.array([-0.5, 0.1]), True))
    scene = class_edits.point_deleted(Analysis(class_edits.point_flipped(added, 1)), 0)
    sample = Analysis(decode(encode(scene), "saved")).sample
    assert sample.x == pytest.approx(np.vstack([start.sample.x[1:3], (0.2, 0.7), start.sample.x[4:], (-0.5, 0.1)]))
    assert sample.base.tolist() == [1, *start.sample.base[2:], 1]
    with pytest.raises(InputError, match="Each class"):
        class_edits.point_flipped(table([0, 1, 2], [0, 0, 1]), 2)


def test_any_two_values_are_classes_and_the_higher_is_positive():
    numbers = fit_numbers(table(X, 5 + 2 * Y, scale="none", lam=0.4))
    assert numbers["weights"] == pytest.approx((-0.09469807, 0.69484915, -0.21769649), abs=1e-8)
    assert (numbers["classes"], numbers["e_in_01"]) == ([3, 7], np.mean(np.sign(Z @ numbers["weights"]) != Y))
    assert misclassified(table(X, (Y + 1) / 2, loss="squared")) == misclassified(table(X, Y, loss="squared"))
    with pytest.raises(Unavailable, match="exactly two values"):
        fit_numbers(table(X, np.arange(8)))


def test_validation_agrees_with_scikit_learn():
    analysis = Analysis(preset("blobs").replace(folds=4))
    validation, x, y = validate(analysis).result, analysis.sample.x, analysis.sample.base
    model, losses = LogisticRegression(C=1 / (2 * validation.strengths[30]), solver="newton-cholesky", tol=1e-12), []
    for fold in np.array_split(stream(analysis.scene.seed, "folds").permutation(len(y)), 4):
        model.fit(np.delete(x, fold, axis=0), np.delete(y, fold))
        losses += np.logaddexp(0, -y[fold] * model.decision_function(x[fold])).tolist()
    assert validation.mean[30] == pytest.approx(np.mean(losses))


@pytest.mark.parametrize(
    ("settings", "solver"),
    [
        ({}, "newton-cholesky"),
        ({"lam": 0, "intercept": "penalized"}, "newton-cholesky"),
        ({"penalty": "l1"}, "saga"),
        ({"penalty": "elastic", "C": 3}, "saga"),
        ({"factors": "low-order"}, "regviz.solve"),
    ],
)
def test_the_script_reproduces_the_weights(settings, solver):
    analysis, names = Analysis(preset("blobs").replace(**settings)), {}
    exec(script := python_script(analysis), names)
    assert solver in script
    assert names["w"] == pytest.approx(analysis.fit.w, abs=1e-8)


@pytest.mark.parametrize(("penalty", "lam"), [("l2", "0.1, alpha = 0"), ("l1", "0.05, alpha = 1")])
def test_glmnets_lambda(penalty, lam):
    assert f'family = "binomial", lambda = {lam},' in glmnet_call(table(X, Y, penalty=penalty, lam=0.4))


def test_the_plane_refits_the_intercept_at_each_point():
    analysis = Analysis(preset("blobs"))
    landscape, x, y = WeightSpace(analysis, L2).landscape, analysis.sample.x, analysis.sample.base
    for point in np.array([(0.0, 0.0), (3.0, -2.0), (-40.0, 25.0)]):
        best = minimize_scalar(lambda w0, point=point: np.logaddexp(0, -y * (w0 + x @ point)).mean())
        assert analysis.prepared.problem.e_in(landscape.weights_at(point)) == pytest.approx(best.fun)


@pytest.mark.parametrize("penalty", [L2, L1])
@pytest.mark.parametrize(
    "settings", [{}, {"lam": 0.01}, {"noise": 0}, {"degree": 2}, {"degree": 2, "space": "slice"}, {"degree": 4}]
)
def test_the_contour_through_the_solution_is_level_and_touches_the_region(settings, penalty):
    analysis = Analysis(preset("blobs").replace(**settings))
    space, problem = WeightSpace(analysis, penalty), analysis.prepared.problem
    landscape, box = space.landscape, home_box(analysis, space.landscape)
    relief, pixel = landscape.relief(box, analysis.worker), (box[1] - box[0]) / 300
    line = relief.level_set(landscape.height_of(space.fit.w), (space.optimum, space.downhill))[0]
    line = line[(np.abs(line) < box[1]).all(axis=1)]
    assert np.hypot(*space.region.split(space.optimum, space.downhill)[1]) < 1e-6 * np.hypot(*space.downhill)
    assert len(line) > 8
    for point in line[:: len(line) // 8]:
        w = landscape.weights_at(point)
        assert abs(problem.e_in(w) - space.fit.e_in) < 2 * pixel * np.hypot(*landscape.descent_of(w))


def test_a_band_with_a_hole_has_the_area_of_a_ring():
    nodes = np.linspace(-2, 2, 101)
    x, y = Isolines(nodes, nodes, np.hypot(*np.meshgrid(nodes, nodes))).band(1.0, 1.5).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(np.pi * 1.25, rel=1e-3)


@pytest.mark.parametrize("penalty", RATIOS)
@pytest.mark.parametrize(("name", "degree"), [("blobs", 1), ("separable", 1), ("ring", 3), ("moons", 5)])
def test_every_row_of_a_sweep_is_optimal_and_has_its_dimension(name, degree, penalty):
    analysis = Analysis(preset(name).replace(degree=degree, penalty=penalty, seed=4))
    problem, curve, ratio = analysis.prepared.problem, sweep(analysis, analysis.penalty), RATIOS[penalty]
    for lam, w, d_eff in zip(curve.lambdas[10:], curve.weights[10:], curve.d_eff[10:], strict=True):
        assert_optimal(problem.Z, problem.y, w, lam, problem.gamma, ratio)
        kept = (w != 0) | (problem.gamma == 0)
        columns, scores = problem.Z[:, kept], problem.Z @ w
        hessian = columns.T * (expit(scores) * expit(-scores)) @ columns
        ridge = np.diag(2 * (1 - ratio) * lam * problem.gamma[kept])
        assert d_eff == pytest.approx(np.trace(np.linalg.solve(hessian + ridge, hessian)), rel=1e-3)


def test_many_costs_are_totalled_to_full_precision_however_small():
    margins = np.random.default_rng(0).normal(size=(4, 2500)) * [[0.01], [5], [900], [1]] + [[0], [0], [0], [60]]
    assert LOGISTIC.cost(margins).sum(axis=1) == pytest.approx(np.logaddexp(0, -margins).sum(axis=1), rel=1e-12, abs=0)


@pytest.mark.parametrize("exceptions", [0, 1])
def test_a_rare_category_of_one_class_separates_a_large_table(exceptions):
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=6000), np.arange(6000) >= 5990])
    y = (x[:, 0] + rng.normal(size=6000) > 0) | (x[:, 1] > 0)
    y[len(y) - exceptions :] = False
    assert table(x, y, degree=1).prepared.problem.is_separable == (not exceptions)


def test_a_large_sweep_waits_for_the_background_and_nothing_settles_for_less():
    x = np.random.default_rng(0).normal(size=(1500, 2))
    finished = table(x, x[:, 0] + np.random.default_rng(1).normal(size=1500) > 0, degree=6, lam=1.0)
    waiting = Analysis(finished.scene, QuickWorker())
    landscape = WeightSpace(waiting, L2).landscape
    for needs_it in (lambda: sweep(waiting, L2), lambda: travel(waiting), lambda: home_box(waiting, landscape)):
        with pytest.raises(Pending):
            needs_it()
    curve, problem = sweep(finished, L2), finished.prepared.problem
    assert sweep(waiting, L2) is curve
    assert_optimal(problem.Z, problem.y, curve.weights[20], curve.lambdas[20], problem.gamma, 0.0)


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
@pytest.mark.parametrize(("shape", "count"), [("blobs", 5), ("blobs", 20), ("moons", 5), ("moons", 60)])
def test_folds_fitted_together_have_the_errors_of_their_own_fits(shape, count, penalty):
    analysis = Analysis(preset(shape).replace(penalty=penalty))
    problem, lambdas = analysis.prepared.problem, np.geomspace(1e-4, 1e3, 30)
    folds = np.array_split(np.random.default_rng(0).permutation(problem.n), count)
    errors = problem.path(analysis.penalty).held_out_errors(folds, lambdas, ignore_progress)
    assert np.isfinite(errors).all()
    for fold in 0, errors[:, 0].argmax():
        rows = folds[fold]
        rest = problem.loss.problem(np.delete(problem.Z, rows, axis=0), np.delete(problem.y, rows), problem.gamma)
        margins = rest.path(analysis.penalty).weights(lambdas) @ problem.Z[rows].T * problem.y[rows]
        assert errors[fold] == pytest.approx(np.logaddexp(0, -margins).mean(axis=1), rel=2e-6, abs=1e-6)


def test_a_wide_classifiers_folds_have_scikit_learns_errors():
    random = np.random.default_rng(0)
    x, y, gamma = random.normal(size=(20, 50)), np.tile([1.0, -1.0], 10), random.uniform(0.5, 2, 50)
    path = LOGISTIC.problem(np.column_stack([np.ones(20), x]), y, np.r_[0, gamma]).path(L2)
    errors = path.held_out_errors(np.split(np.arange(20), 4), np.array([0.5, 1.0, 2.0]), ignore_progress)
    model = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(x[5:] / np.sqrt(gamma), y[5:])
    scores = model.decision_function(x[:5] / np.sqrt(gamma))
    assert errors[0, 1] == pytest.approx(np.logaddexp(0, -y[:5] * scores).mean())


def test_a_fold_that_leaves_one_class_is_not_given_an_error():
    Z, y = np.column_stack([np.ones(8), np.arange(8.0)]), np.array([-1.0, -1, -1, 1, -1, -1, -1, -1])
    path = LOGISTIC.problem(Z, y, np.array([0.0, 1.0])).path(L2)
    errors = path.held_out_errors(list(np.arange(8)[:, None]), np.array([0.5, 1.0, 2.0]), ignore_progress)
    assert np.isnan(errors[3]).all()
    assert np.isfinite(np.delete(errors, 3, axis=0)).all()
