"""The Bayesian view, against matrix inverses and numerical integration; and capacity, against plain refits."""

import numpy as np
import pytest

import regviz
from regviz.errors import Unavailable
from regviz.files.examples import EXAMPLES
from regviz.files.presets import preset
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.jobs import ignore_progress
from regviz.model.penalties.elastic import ElasticNet
from regviz.model.studies import posterior
from regviz.model.studies.capacity import CapacityStudy
from regviz.model.studies.posterior import Beliefs
from regviz.model.studies.posterior.planes import DEVIATIONS, Planes

Z, Y = regviz.features([-1, 0, 1], 1), [1, 2, 6]
FIRST, BOX = preset("two-terms"), (-20.0, 20.0, -20.0, 20.0)
GRID = np.stack(np.meshgrid(*[np.linspace(-6, 8, 701)] * 2), axis=-1).reshape(-1, 2)


def test_the_reference_values():
    belief = regviz.posterior(Z, Y, lam=2, noise=1)
    assert belief.mean == pytest.approx([1.8, 1.25])
    assert belief.covariance == pytest.approx(np.diag([0.2, 0.25]))


@pytest.mark.parametrize(("rows", "lam"), [(12, 0), (12, 0.3), (3, 0.3), (12, 1e12)])
def test_the_covariance_is_the_inverse(rows, lam):
    rng = np.random.default_rng(rows)
    matrix, y, gamma = rng.normal(size=(rows, 5)), rng.normal(size=rows), np.arange(5.0)
    inverse = np.linalg.inv(matrix.T @ matrix + lam * np.diag(gamma))
    belief = regviz.posterior(matrix, y, lam=lam, noise=0.4, gamma=gamma)
    assert belief.covariance == pytest.approx(0.4 * inverse, rel=1e-8, abs=1e-22)
    assert belief.mean == pytest.approx(inverse @ matrix.T @ y, rel=1e-8)


def test_limits_and_their_absence():
    assert not regviz.posterior(Z, Y, lam=2, noise=0).covariance.any()
    wide = regviz.features([-1, 0, 1], 4)
    with pytest.raises(regviz.InputError, match="prior is flat"):
        regviz.posterior(wide, Y, lam=0, noise=1)
    with pytest.raises(regviz.InputError, match="free weight"):
        regviz.posterior(wide, Y, lam=1, noise=1, gamma=[0, 0, 0, 0, 1])
    with pytest.raises(regviz.InputError, match="noise"):
        regviz.posterior(Z, Y, lam=1, noise=-1)


def exponent(analysis, w, with_points=True):
    """−2·ln of the density, up to a constant."""
    scene = analysis.scene
    misses = scene.n * analysis.prepared.e_in(w) if with_points else 0.0
    return (misses + scene.lam * analysis.penalty.value(w, np.array(scene.gamma))) / scene.noise


def moments(analysis, with_points=True):
    mass = np.exp(-exponent(analysis, GRID, with_points) / 2)
    mean = mass @ GRID / mass.sum()
    return mean, np.sqrt(mass @ (GRID - mean) ** 2 / mass.sum())


@pytest.mark.parametrize(
    "settings", [{"penalty": "l2"}, {"penalty": "l1"}, {"penalty": "l1", "lam": 6}, {"penalty": "lp", "p": 4}]
)
def test_the_shading_and_the_mean_are_the_densitys(settings):
    analysis = Analysis(FIRST.replace(**{"lam": 1.5} | settings))
    planes, peak = Planes(analysis, Beliefs(analysis)), exponent(analysis, analysis.fit.w)
    for count, prior, product in zip(DEVIATIONS, planes.prior(BOX), planes.posterior(BOX), strict=True):
        assert exponent(analysis, prior, with_points=False) == pytest.approx(count**2)
        assert exponent(analysis, product) - peak == pytest.approx(count**2, rel=3e-3)
    assert (planes.mode if planes.mean is None else planes.mean) == pytest.approx(moments(analysis)[0], abs=1e-3)


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
def test_draws_have_the_right_mean_and_spread(monkeypatch, penalty):
    monkeypatch.setattr(posterior, "DRAWS", 3000)
    analysis = Analysis(FIRST.replace(penalty=penalty, lam=1.5))
    beliefs = Beliefs(analysis)
    for draws, with_points in ((beliefs.prior_draws(), False), (beliefs.posterior_draws(), True)):
        mean, spread = moments(analysis, with_points)
        assert draws.mean(axis=0) == pytest.approx(mean, abs=0.03)
        assert draws.std(axis=0) == pytest.approx(spread, rel=0.06)


def test_draws_are_the_same_by_qr_as_by_the_normal_equations(monkeypatch):
    beliefs = Beliefs(Analysis(preset().replace(penalty="l1", n=40)))
    quick = beliefs.posterior_draws()
    monkeypatch.setattr("regviz.model.studies.posterior.gaussian._LEAST_CURVATURE", np.inf)
    assert beliefs.posterior_draws() == pytest.approx(quick, abs=1e-7)


def test_the_band_and_the_width():
    analysis, x = Analysis(preset()), np.linspace(-1, 1, 7)
    beliefs, train, features = Beliefs(analysis), regviz.features(analysis.sample.x[:, 0], 10), regviz.features(x, 10)
    variance = 0.1 * (1 + np.diag(features @ np.linalg.inv(train.T @ train + 2 * np.eye(11)) @ features.T))
    low, high = beliefs.band(x)
    assert (high - low) / 2 == pytest.approx(1.959964 * np.sqrt(variance))
    assert beliefs.width_at(2) == pytest.approx(np.sqrt(0.1 / 2))
    laplace = Beliefs(analysis.variant(penalty="l1"))
    assert laplace.width_at(2) == pytest.approx(0.1)


def test_a_tables_noise_is_estimated():
    data = EXAMPLES["engel"].load()
    residual = np.polyfit(data.x[:, 0], data.y, 1, full=True)[1][0]
    assert Analysis(with_data(preset(), data).replace(degree=1)).noise_variance == pytest.approx(
        residual / (len(data.y) - 2)
    )


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_capacity_peaks_where_the_weights_match_the_points_and_melts(penalty):
    analysis = Analysis(preset("double-descent").replace(penalty=penalty))
    curve = CapacityStudy.against_points(analysis).run(ignore_progress)
    peaks = [curve.medians(lam, 0.1)[1].max() for lam in (0, 1e-4, 1e-2, 1)]
    assert curve.places[curve.medians(0, 0.1)[1].argmax()] == 10
    assert peaks == sorted(peaks, reverse=True)
    assert peaks[0] > 1000 > 1 > peaks[-1]
    assert curve.medians(0, 0.1)[0, curve.places <= 10].max() < 1e-12


def test_capacity_agrees_with_plain_refits():
    curve = CapacityStudy.against_degree(Analysis(preset("double-descent"))).run(ignore_progress)
    rng, x = np.random.default_rng(0), np.linspace(-1, 1, 2001)
    target = Analysis(preset()).prepared.target
    for place in (2, len(curve.places) - 1):
        degree, errors = int(curve.places[place]), []
        everywhere = np.polynomial.legendre.legvander(x, degree)
        for _ in range(300):
            inputs = rng.uniform(-1, 1, 10)
            features = np.polynomial.legendre.legvander(inputs, degree)
            y = target(inputs) + 0.5 * rng.normal(size=10)
            w = np.linalg.solve(features.T @ features + 0.5 * np.eye(degree + 1), features.T @ y)
            errors.append((np.mean((features @ w - y) ** 2), np.mean((everywhere @ w - target(x)) ** 2) + 0.25))
        assert curve.medians(0.5, 0.25)[:, place] == pytest.approx(np.median(errors, axis=0), rel=0.25)


def test_capacity_says_what_it_needs():
    with pytest.raises(Unavailable, match="L2 or L1"):
        CapacityStudy.against_degree(Analysis(preset().replace(penalty="elastic")))


@pytest.mark.parametrize("ratio", [0, 0.3, 1])
def test_the_elastic_nets_size_inverts_its_cost_from_0_to_infinity(ratio):
    penalty, sizes = ElasticNet("elastic", ratio), np.array([0, 1e-120, 0.7, 1e120])
    assert penalty.size(penalty.cost(sizes)) == pytest.approx(sizes, rel=1e-14, abs=0)
    assert penalty.size(np.array(np.inf)) == np.inf
