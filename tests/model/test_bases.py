"""Chosen terms, products of several inputs, the x range, and coefficients in the data's own units."""

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import PolynomialFeatures

import regviz
from regviz import InputError
from regviz.errors import Unavailable
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.bases.family import parse_terms
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene


def table(x, y, **settings):
    x = np.array(x, float).reshape(len(y), -1)
    data = Data(x, np.array(y, float), tuple(f"x{i}" for i in range(x.shape[1])), source=Source(fingerprint=""))
    return Analysis(edits.with_data(Scene(), data).replace(**settings))


@pytest.mark.parametrize("basis", ["legendre", "monomial"])
def test_terms_keep_their_orders(basis):
    analysis = Analysis(Scene(terms=(9, 2), basis=basis, factors="low-order", intercept="free"))
    x = analysis.sample.x[:, 0]
    Z = regviz.features(x, 9, basis)[:, [2, 9]]
    assert (analysis.scene.degree, analysis.gamma) == (9, (4, 512))
    assert analysis.fit.w == pytest.approx(np.linalg.solve(Z.T @ Z + np.diag([4, 512]), Z.T @ analysis.prepared.y))
    assert np.polyval(analysis.coefficients[::-1], x) == pytest.approx(Z @ analysis.fit.w)


def test_a_degree_brings_back_every_order():
    assert edits.changed(Analysis(Scene(terms=(2, 9))), degree=9).size == 10


@pytest.mark.parametrize(
    ("text", "terms"), [("2,9", (2, 9)), ("0 - 2; 7", (0, 1, 2, 7)), ("2，9", (2, 9)), (" ", None)]
)
def test_terms_as_people_type_them(text, terms):
    assert parse_terms(text) == terms


@pytest.mark.parametrize("text", ["31", "-1", "2.5", "two", "5-3", "2,2", ","])
def test_bad_terms_are_refused(text):
    with pytest.raises(InputError, match="erms"):
        Scene().replace(terms=parse_terms(text))


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_several_inputs_take_their_products(degree):
    rng = np.random.default_rng(degree)
    x = rng.uniform(1, 9, (40, 3))
    products = PolynomialFeatures(degree).fit_transform(x)
    truth = rng.normal(size=products.shape[1])
    assert table(x, products @ truth, degree=degree, lam=0).coefficients == pytest.approx(truth, abs=1e-8)


def test_several_inputs_are_linear_by_default_and_their_products_have_a_limit():
    x = np.random.default_rng(0).normal(size=(9, 30))
    assert table(x, x[:, 0]).scene.size == 31
    with pytest.raises(InputError, match=r"496 products.*300"):
        table(x, x[:, 0], degree=2)


def test_the_x_range_maps_to_minus_one_and_one():
    basis = table([1, 2, 3], [1, 4, 9], x_range=(0, 10)).prepared.basis
    assert basis.features(np.array([0.0, 10.0]))[:, 1].tolist() == [-1, 1]
    for settings in ({"x_range": (3, 3)}, {"x_range": (0, 1), "scale": "none"}):
        with pytest.raises(InputError, match="x range"):
            table([1, 2, 3], [1, 4, 9], **settings)


def test_coefficients_that_cannot_reproduce_the_fit_are_withheld():
    years, y = np.arange(2000.0, 2020), np.sin(np.arange(20))
    low = table(years, y, degree=2, lam=0)
    assert np.polyval(low.coefficients[::-1], years) == pytest.approx(low.curves(low.fit.w, years), abs=1e-6)
    with pytest.raises(Unavailable, match="cancel"):
        _ = table(years, y, degree=10, lam=0).coefficients


@pytest.mark.parametrize(
    "values",
    [
        np.ma.masked_equal([1.0, -999, 3], -999),
        [1.0, np.ma.masked, 3.0],
        np.array(["2020-01-01", "NaT", "2020-01-03"], "datetime64[D]"),
        np.array([1, "NaT", 3], "timedelta64[s]"),
        np.array([1.0, np.datetime64("NaT"), 3.0], object),
        pd.Series(pd.to_datetime(["2020-01-01", None, "2020-01-03"])),
        pd.Series([1, None, 3], dtype="Int64"),
        [1.0, pd.NaT, 3.0],
    ],
)
def test_missing_entries_are_never_fitted(values):
    with pytest.raises(InputError, match="y "):
        regviz.solve(np.eye(3), values, lam=1)
