"""Gaussian bumps, against their formula written out."""

import json
import math

import numpy as np
import pytest

import regviz
from regviz.cli import main
from regviz.files.arrays import data_from_arrays
from regviz.files.requests import requested_scene
from regviz.files.script import python_script
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.rivals import hard_and_soft


def bumps(x, count, low, high):
    width = (high - low) / (count - 1)
    return np.array([[1, *(math.exp(-((v - low - q * width) ** 2) / 2 / width**2) for q in range(count))] for v in x])


def ridge(Z, y, lam):
    return np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ y)


def test_features():
    x = np.linspace(-1, 3, 9)
    assert regviz.features(x, 5, basis="gaussian") == pytest.approx(bumps(x, 5, -1, 1))
    assert regviz.features(x, 5, basis="gaussian", domain=(0, 3)) == pytest.approx(bumps(x, 5, 0, 3))
    assert regviz.features([0, 1], 1, "gaussian") == pytest.approx(np.array([[1, 1], [1, math.exp(-0.5)]]))
    assert regviz.features([0, 1e300], 0, "gaussian").tolist() == [[1], [1]]
    for basis, domain in (("legendre", (0, 1)), ("gaussian", (1, 1)), ("gaussian", 3)):
        with pytest.raises(regviz.InputError, match="domain"):
            regviz.features(x, 3, basis, domain=domain)


@pytest.mark.parametrize("count", [4, 30])
def test_they_cover_the_domain_and_e_out_is_exact(count):
    analysis = Analysis(Scene(basis="gaussian", degree=count, domain=(0, 1), target="sin", lam=0.1))
    w = ridge(bumps(analysis.sample.x[:, 0], count, 0, 1), analysis.prepared.y, 0.1)
    assert analysis.fit.w == pytest.approx(w)
    x = (np.arange(4000) + 0.5) / 4000
    assert analysis.e_out == pytest.approx(np.mean((bumps(x, count, 0, 1) @ w - np.sin(np.pi * x)) ** 2) + 0.1)


@pytest.mark.parametrize("scale", ["auto", "none"])
@pytest.mark.parametrize("terms", [None, (0, 2, 3)])
def test_they_cover_a_tables_range_and_the_script_agrees(scale, terms):
    x = np.array([1990.0, 1993, 1994, 2001, 2007, 2010, 2020])
    settings = {"basis": "gaussian", "degree": 6, "terms": terms, "scale": scale, "intercept": "penalized", "lam": 0.3}
    analysis = Analysis(requested_scene(data_from_arrays(x, np.sin(x)), settings, "fit"))
    w = ridge(bumps(x, 6, 1990, 2020)[:, terms or slice(None)], np.sin(x), 0.3)
    assert analysis.fit.w == pytest.approx(w)
    exec(python_script(analysis), names := {})
    assert names["w"] == pytest.approx(w)


def test_terms_choose_among_the_bumps_without_moving_them():
    scene = Scene(basis="gaussian", degree=9)
    x = np.linspace(-1, 1, 5)
    assert scene.replace(terms=(2, 5)).raw_basis.features(x) == pytest.approx(bumps(x, 9, -1, 1)[:, [2, 5]])
    assert scene.replace(terms=(12,)).degree == 12
    analysis = Analysis(scene)
    first_three = bumps(analysis.sample.x[:, 0], 9, -1, 1)[:, :3]
    assert hard_and_soft(analysis)[0].fit.w == pytest.approx(ridge(first_three, analysis.prepared.y, 0))


@pytest.mark.parametrize("x", [[1, 1, 2, 2, 5], [3, 3, 3, 3, 3]])
def test_repeated_inputs_are_fitted_by_their_means(x):
    settings = {"basis": "gaussian", "degree": 6, "scale": "none", "lam": 0}
    analysis = Analysis(requested_scene(data_from_arrays(x, [1, 2, 3, 5, 4]), settings, "fit"))
    assert analysis.fit.e_in == pytest.approx(0.5 if x[0] == 1 else 2)


def test_a_fit_has_weights_but_no_coefficients(capsys):
    assert main(["fit", "--basis", "gaussian", "--degree", "2", "--json"]) == 0
    numbers = json.loads(capsys.readouterr().out)
    assert (numbers["terms"], numbers["coefficients"]) == (["1", "g1(x)", "g2(x)"], None)
    assert "not polynomial" in numbers["coefficients_note"]
