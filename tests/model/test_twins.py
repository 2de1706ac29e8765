"""Two correlated inputs, against simulation."""

import csv
import json

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from regviz.cli import main
from regviz.files.presets import preset
from regviz.files.scenes import decode, encode
from regviz.files.script import python_script
from regviz.model.actions.edits import centre_moved, changed
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import target_weights
from regviz.model.studies.bias_variance import bias_and_variance
from regviz.model.studies.cloud import Resampling
from regviz.model.studies.noise import noise_curve


def twins(**settings):
    return Analysis(preset("twins").replace(**settings))


def simulated(scene, *shape):
    rng, rho = np.random.default_rng(1), scene.correlation
    x = rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], shape)
    return x * [1, scene.units], x.sum(axis=-1) + rng.normal(0, scene.noise**0.5, shape)


def kept(**settings):
    return np.flatnonzero(twins(penalty="l1", **settings).fit.w[1:]).tolist()


@pytest.mark.parametrize("scale", ["none", "auto"])
@pytest.mark.parametrize(("correlation", "units", "degree"), [(0.98, 1, 1), (-0.6, 30, 1), (0.3, 0.1, 2), (0.5, 2, 0)])
def test_e_out_agrees_with_fresh_points(scale, correlation, units, degree):
    analysis = twins(scale=scale, correlation=correlation, units=units, degree=degree)
    x, y = simulated(analysis.scene, 200_000)
    errors = (analysis.prepared.basis.features(x) @ analysis.fit.w - y) ** 2
    assert analysis.e_out == pytest.approx(errors.mean(), abs=4 * errors.std() / len(y) ** 0.5)


def test_the_points_have_the_correlation_and_units_asked_for():
    x = twins(n=1000, correlation=0.7, units=5).sample.x
    assert np.cov(x.T) == pytest.approx(np.array([[1, 3.5], [3.5, 25]]), rel=0.15)


def test_the_star_is_the_target():
    assert target_weights(twins(units=4)) == pytest.approx([0, 1, 0.25])
    assert target_weights(twins(degree=20, correlation=0.999)) == pytest.approx([0, 1, 1] + [0] * 228)
    x = (standardised := twins(units=4, scale="auto")).sample.x / [1, 4]
    assert target_weights(standardised) == pytest.approx([x.mean(axis=0).sum(), *x.std(axis=0)])


@pytest.mark.parametrize("is_edited", [False, True])
def test_points_glide(is_edited):
    start = twins(correlation=0.5)
    if is_edited:
        start = Analysis(centre_moved(start, start.penalty, np.array([3.0, -1.0])))
    moved = Analysis(changed(start, correlation=0.501))
    assert 0 < np.abs(moved.sample.x - start.sample.x).max() < 0.01
    assert 0 < np.abs(moved.prepared.y - start.prepared.y).max() < 0.01
    rescaled = Analysis(changed(start, units=7))
    assert rescaled.sample.x == pytest.approx(start.sample.x * [1, 7])
    assert rescaled.prepared.y == pytest.approx(start.prepared.y)
    assert decode(encode(rescaled.scene), "saved") == rescaled.scene


def test_l1_flips_while_l2_shares():
    seed = preset("twins").seed
    assert (kept(), kept(seed=seed + 1), kept(noise=0)) == ([1], [0], [0])
    for settings in ({}, {"seed": seed + 1}, {"noise": 0}):
        assert twins(**settings).fit.w[1] == pytest.approx(twins(**settings).fit.w[2], rel=0.4)


def test_units_pick_the_winner_unless_the_inputs_are_standardised():
    assert (kept(units=0.3), kept(units=3)) == ([0], [1])
    assert twins(units=1e-6, scale="auto").fit.w == pytest.approx(twins(units=1e6, scale="auto").fit.w)


@pytest.mark.parametrize("degree", [1, 3])
def test_each_of_many_data_sets_is_standardised_by_its_own_rows(degree):
    analysis = twins(scale="auto", units=9, degree=degree)
    recipe, fresh = Resampling.of(analysis, analysis.penalty).recipe, simulated(analysis.scene, 5)[0]
    x, y = simulated(analysis.scene, 3, recipe.n)
    for own_x, own_y, w in zip(x, y, recipe.fits(x, y).weights(np.array([8.0]))[:, 0], strict=True):
        model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), Ridge(8)).fit(own_x, own_y)
        assert analysis.curves(w, fresh) == pytest.approx(model.predict(fresh))


@pytest.mark.parametrize("scale", ["none", "auto"])
def test_the_experiments_agree_with_resampling(scale):
    analysis = twins(scale=scale, units=0.3, n=100, lam=30, correlation=0.5)
    errors = [analysis.variant(seed=seed).e_out for seed in range(150)]
    expected = pytest.approx(np.mean(errors), abs=4 * np.std(errors) / 150**0.5)
    moment = bias_and_variance(analysis, whole_curve=False).result.at(30)
    assert moment.bias + moment.variance + analysis.scene.noise == expected
    curve = noise_curve(analysis)
    assert curve.e_out[0] == pytest.approx(0.8 * (1 + 1 / 100) * (1 + 2 / 96), rel=0.005)  # least squares, exactly


@pytest.mark.parametrize("scale", ["none", "auto"])
def test_the_script_gives_the_weights(scale):
    analysis = twins(scale=scale, units=3, penalty="l1")
    exec(python_script(analysis), names := {})
    assert names["w"] == pytest.approx(analysis.fit.w, abs=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        "--preset twins --units 3",
        "--correlation 0.5 --scale auto --degree 2",
        "--preset bishop --basis gaussian --terms 0,2,5",
        "--basis gaussian --target -|x|",
    ],
)
def test_homework_commands_give_the_weights_of_the_generated_scene(options, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["homework", "--students", "1", "-o", "sets", *options.split()]) == 0
    (row,) = csv.DictReader((tmp_path / "sets-key.csv").read_text(encoding="utf-8-sig").splitlines())
    monkeypatch.chdir("sets")
    for words in (row["command"].split()[1:], ["fit", *options.split(), "--seed", row["seed"]]):
        capsys.readouterr()
        assert main([*words, "--json"]) == 0
        numbers = json.loads(capsys.readouterr().out)
        assert numbers["weights"] == pytest.approx([float(row[name]) for name in row if name.startswith("w")])
    assert numbers["e_out"] == pytest.approx(float(row["e_out"]))


@pytest.mark.parametrize(
    "options", ["--target sin --units 2", "--target twins --basis gaussian", "--correlation 1", "--units 0"]
)
def test_what_cannot_apply_is_refused(options, capsys):
    assert main(["fit", *options.split()]) == 2
    assert options.split()[-2].removeprefix("--") in capsys.readouterr().err
