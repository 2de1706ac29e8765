"""Scenes, their analysis, and the edits that change them."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.linalg import lapack

import regviz
from regviz import InputError
from regviz.errors import Unavailable
from regviz.files.presets import preset
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import fold_weight, slice_pair
from regviz.model.penalties import counterpart
from regviz.model.penalties.l1 import L1
from regviz.model.penalties.l2 import L2
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.studies.band import band
from regviz.model.studies.paths import sweep
from regviz.model.studies.ridge_algebra import shrinkage
from regviz.model.studies.rivals import hard_and_soft
from regviz.model.studies.strip import strip_lambdas
from tests.penalties import named


def imported(x, y, **settings):
    x = np.array(x, float).reshape(len(y), -1)
    data = Data(x, np.array(y, float), tuple(f"c{i}" for i in range(x.shape[1])), source=Source(fingerprint=""))
    return Analysis(edits.with_data(Scene(), data).replace(**{"lam": 0, **settings}))


@pytest.mark.parametrize(
    ("lam", "size", "distance"),
    [(0, 10240.4, 0.098), (1e-4, 9.9424, 0.00031), (0.01, 3.1045, 0.0077), (0.1, 0.7474, 0.023), (1, 0.4128, 0.042)],
)
def test_the_lectures_five_points(lam, size, distance):
    analysis = Analysis(preset("five-points").replace(lam=lam))
    assert analysis.fit.omega == pytest.approx(size, rel=1e-4)
    assert analysis.e_out == pytest.approx(distance, rel=0.02)


def test_the_strip_on_five_points_has_the_lectures_lambdas():
    assert strip_lambdas(Analysis(preset("five-points")), L2) == [0, 1e-4, 0.01, 1]


def test_the_first_scene_teaches():
    analysis = Analysis(preset())
    assert analysis.variant(lam=0).e_out > 5 * analysis.e_out
    assert analysis.state == "boundary"
    assert analysis.variant(penalty="l1").state == "vertex"


def test_one_preset_is_sparse_and_one_never_is():
    assert Analysis(preset("sparse")).state == "vertex"
    for budget in (1e-3, 0.1, 1, 2.4):
        assert Analysis(preset("not-sparse").replace(C=budget)).state == "edge"


@pytest.mark.parametrize(("target", "basis"), [("sin", "monomial"), ("legendre", "legendre")])
def test_e_out_is_the_integral(target, basis):
    analysis = Analysis(Scene(target=target, target_degree=100, basis=basis, noise=0.2, lam=0.3))

    def squared_error(x):
        return float((regviz.features(x, 10, basis) @ analysis.fit.w - analysis.prepared.target(np.array([x])))[0] ** 2)

    assert analysis.e_out == pytest.approx(quad(squared_error, -1, 1, limit=500)[0] / 2 + 0.2, rel=1e-7)


def test_points_glide_with_noise_and_stay_when_n_grows():
    clean, some, more = (Analysis(Scene(noise=noise)).prepared.y for noise in (0, 0.1, 0.4))
    assert more - clean == pytest.approx(2 * (some - clean))
    assert Analysis(Scene(n=40)).prepared.y[:15] == pytest.approx(some)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_moving_the_strength_never_factorises(monkeypatch, penalty):
    scene = Scene(penalty=penalty, seed=77, n=200)
    Analysis(scene).fit_for(L1), Analysis(scene).fit_for(L2), Analysis(scene).e_out
    for name in ("dgeqrf", "dgeqp3", "dgejsv"):
        monkeypatch.delattr(lapack, name)
    for name in ("qr", "svd"):
        monkeypatch.delattr(np.linalg, name)
    for change in ({"lam": 1e-3}, {"C": 0.5}):
        analysis = Analysis(scene.replace(**change))
        assert analysis.e_out > analysis.fit_for(counterpart(analysis.penalty)).e_in * 0.1


def test_what_was_set_last_is_held():
    by_lambda, by_budget = Scene(lam=0.5), Scene().replace(C=0.5)
    assert Analysis(edits.changed(Analysis(by_lambda), noise=0.7)).fit.lam == 0.5
    moved = Analysis(edits.changed(Analysis(by_budget), noise=0.7)).fit
    assert moved.omega == pytest.approx(0.5)
    assert moved.lam != Analysis(by_budget).fit.lam


def test_the_plane_stays_put_until_the_problem_changes():
    first = Analysis(preset().replace(space="slice"))
    dragged = Analysis(edits.changed(first, lam=1e-6))
    assert slice_pair(dragged) == slice_pair(first) != slice_pair(first.variant(lam=1e-6))
    assert edits.changed(dragged, degree=4).plane is None
    assert edits.changed(dragged.variant(plane=(0, 1), plane_chosen=True), degree=4).plane == (0, 1)


def test_editing_points():
    analysis = Analysis(Scene())
    moved = Analysis(edits.point_moved(analysis, 3, 0.25, 2.0))
    assert (moved.sample.x[3, 0], moved.prepared.y[3]) == pytest.approx((0.25, 2.0))
    assert np.delete(moved.prepared.y, 3) == pytest.approx(np.delete(analysis.prepared.y, 3))
    assert Analysis(edits.point_added(moved, 0.5, -1.0)).prepared.y[-1] == pytest.approx(-1.0)
    assert Analysis(edits.point_deleted(moved, 0)).prepared.y == pytest.approx(moved.prepared.y[1:])
    with pytest.raises(InputError, match="no rows"):
        edits.point_deleted(imported([1], [2]), 0)


@pytest.mark.parametrize(("degree", "e_in"), [(2, 0.949354), (4, 0.867981), (10, 0)])
def test_years_are_rescaled(degree, e_in):
    analysis = imported(np.arange(2000, 2011), (-1.0) ** np.arange(11), degree=degree)
    assert analysis.fit.e_in == pytest.approx(e_in, abs=1e-6)


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
@pytest.mark.parametrize("degree", [6, 10])
def test_raw_powers_of_years_are_refused(penalty, degree):
    years = imported(np.arange(2000, 2011), (-1.0) ** np.arange(11))
    with pytest.raises(Unavailable, match="Rounding defeats"):
        years.variant(scale="none", basis="monomial", degree=degree, penalty=penalty).fit  # noqa: B018


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
@pytest.mark.parametrize(
    ("x", "y", "predictions"),
    [
        ([3], [4], [4]),
        ([2, 2, 2], [1, 3, 5], [3, 3, 3]),
        ([1, 2, 4], [5, 5, 5], [5, 5, 5]),
        ([1, 2, 4], [0, 0, 0], [0, 0, 0]),
        ([1, 1, 2, 2], [1, 3, 6, 6], [2, 2, 6, 6]),
        ([1e150, 2e150, 4e150], [3e150, -1e150, 2e150], [3e150, -1e150, 2e150]),
        ([1e-150, 2e-150, 4e-150], [3e-150, -1e-150, 2e-150], [3e-150, -1e-150, 2e-150]),
        ([(1, 1, 7), (2, 2, 7), (3, 3, 7)], [2, 4, 6], [2, 4, 6]),
    ],
)
def test_degenerate_data(penalty, x, y, predictions):
    analysis = imported(x, y, degree=5, penalty=penalty)
    fitted = analysis.prepared.basis.features(analysis.sample.x) @ analysis.fit.w
    assert fitted == pytest.approx(predictions, rel=1e-8, abs=0)
    assert edits.validated(analysis).lam >= 0


def test_a_solution_that_misses_its_conditions_is_not_shown(monkeypatch):
    analysis = Analysis(Scene(penalty="l1", seed=404))
    monkeypatch.setattr(analysis.path, "knot_weights", analysis.path.knot_weights * 1.001)
    with pytest.raises(Unavailable, match="Rounding defeats"):
        analysis.fit  # noqa: B018


def test_coefficients_are_in_the_datas_units():
    x = np.linspace(100, 130, 20)
    for basis in ("legendre", "monomial"):
        analysis = imported(x, 7 - 2 * x + 0.03 * x**3, degree=3, basis=basis)
        assert analysis.coefficients == pytest.approx([7, -2, 0, 0.03], abs=1e-7)
    columns = np.random.default_rng(0).normal([50, -3], [10, 0.01], (12, 2))
    analysis = imported(columns, 4 + columns @ [2, 300])
    assert analysis.coefficients == pytest.approx([4, 2, 300])


def test_scaling_comes_from_the_training_rows_only():
    rng = np.random.default_rng(0)
    x, y = rng.normal(5, 2, (30, 3)), rng.normal(size=30)
    analysis = imported(x, y, test_share=0.3, lam=2)
    train, test = analysis.sample.train, analysis.sample.test
    assert len(test) == 9
    Z = np.column_stack([np.ones(30), (x - x[train].mean(axis=0)) / x[train].std(axis=0)])
    w = regviz.solve(Z[train], y[train], lam=2, gamma=[0, 1, 1, 1]).w
    assert analysis.fit.w == pytest.approx(w)
    assert analysis.e_out == pytest.approx(np.mean((Z[test] @ w - y[test]) ** 2))


def test_tall_data_are_reduced_exactly():
    rng = np.random.default_rng(0)
    x, y = np.linspace(-1, 1, 30_000), rng.normal(size=30_000)
    analysis = imported(x, y, lam=50, noise=0.3, penalty="l1")
    direct = regviz.solve(regviz.features(x, 10), analysis.prepared.y, penalty="l1", lam=50, gamma=analysis.gamma)
    assert len(analysis.prepared.problem.y) <= 13
    assert analysis.fit.w == pytest.approx(direct.w)
    assert analysis.fit.e_in == pytest.approx(direct.e_in)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_units_and_origin_of_y_change_nothing(penalty):
    rng = np.random.default_rng(3)
    x = rng.uniform(0, 5, 25)
    y = np.sin(x) + rng.normal(0, 0.3, 25)
    plain, other = (Analysis(edits.validated(imported(x, values, penalty=penalty))) for values in (y, 1800 * y + 3e4))
    assert (slice_pair(plain), fold_weight(plain)) == (slice_pair(other), fold_weight(other))
    for shown in ("l2", "l1"):
        assert other.fit_for(named(shown)).w[1:] == pytest.approx(1800 * plain.fit_for(named(shown)).w[1:], rel=1e-6)


def test_l1_sweeps_include_every_knot():
    analysis = Analysis(Scene(penalty="l1"))
    curve = sweep(analysis, analysis.penalty)
    assert curve.lambdas[curve.is_knot][::-1] == pytest.approx(analysis.path.knots[:-1])
    assert np.all(np.diff(curve.budgets) <= 0)


def test_d_eff_is_the_trace_of_the_hat_matrix():
    analysis = Analysis(Scene(lam=0.7))
    Z = regviz.features(analysis.sample.x, 10)
    assert analysis.fit.d_eff == pytest.approx(np.trace(Z @ np.linalg.solve(Z.T @ Z + 0.7 * np.eye(11), Z.T)))
    assert shrinkage(analysis)[1].sum() == pytest.approx(analysis.fit.d_eff)


def test_hard_and_soft_constraints():
    analysis = Analysis(preset())
    low, best, soft = hard_and_soft(analysis)
    x, y = analysis.sample.x[:, 0], analysis.prepared.y
    assert low.fit.w == pytest.approx(np.polynomial.legendre.legfit(x, y, 2))
    assert (best.searched, np.count_nonzero(best.fit.w)) == (165, 3)
    assert best.fit.e_in <= low.fit.e_in
    assert soft.fit is analysis.fit
    assert "limit is 200,000" in hard_and_soft(analysis.variant(degree=30, n=99, subset_size=15))[1].refusal


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
def test_the_band_is_what_the_budget_allows(penalty):
    """The farthest curve at x is the fit to one point far above it."""
    analysis = Analysis(Scene(penalty=penalty, factors="low-order", degree=4))
    for x in (-0.9, 0.1, 0.6):
        z = regviz.features([x], 4)
        w = regviz.solve(z, [1e3], penalty=penalty, C=1.5, gamma=analysis.gamma).w
        assert analysis.penalty.value(w, np.array(analysis.gamma)) == pytest.approx(1.5)
        assert band(analysis, np.array([x]), 1.5) == pytest.approx(z @ w, rel=1e-6)


def test_symmetry_removes_the_odd_weights():
    w = Analysis(preset("symmetry").replace(lam=1e9)).fit.w
    assert np.abs(w[1::2]).max() < 1e-8 < np.abs(w[::2]).min()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lam": -1}, "λ must be at least 0, not -1"),
        ({"noise": float("nan")}, "σ² must be a finite number"),
        ({"degree": 31}, "degree must be at most 30"),
        ({"n": 2.5}, "N must be a whole number"),
        ({"basis": "fourier"}, "must be one of legendre, monomial"),
        ({"factors": (1, -2)}, "γ must be 0, or from"),
        ({"colour": 1}, "'colour' is not a known setting"),
    ],
)
def test_bad_settings_are_named(change, message):
    with pytest.raises(InputError, match=message):
        Scene().replace(**change)


def test_chosen_axes_that_no_longer_exist_are_replaced_before_a_drag():
    scene = preset().replace(degree=2, across=9, plane=(2, 4), plane_chosen=True)
    dragged = edits.changed(Analysis(scene), noise=0.2)
    assert max(dragged.across, *dragged.plane) <= 2
