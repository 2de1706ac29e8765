import json
import re

import numpy as np
import pytest
from sklearn import linear_model

from regviz.errors import Unavailable
from regviz.files.examples import EXAMPLES
from regviz.files.presets import preset
from regviz.files.script import python_script
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data, Source
from regviz.model.studies.library_calls import glmnet_call, scikit_learn_call


def check_script(scene, capsys):
    analysis = Analysis(scene)
    script = python_script(analysis)
    exec(script, {})
    w = np.array(json.loads(capsys.readouterr().out))
    assert np.linalg.norm(w - analysis.fit.w) <= 1e-7 * np.linalg.norm(analysis.fit.w)
    return script


@pytest.mark.parametrize("intercept", ["penalized", "free"])
@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic", "l0"])
@pytest.mark.parametrize("strength", [{"lam": 0.5}, {"C": 1}, {"lam": 0}, {"lam": 1e-7}, {"C": 0}])
def test_the_script_reproduces_the_weights(capsys, penalty, intercept, strength):
    script = check_script(preset().replace(penalty=penalty, intercept=intercept, **strength), capsys)
    if strength == {"lam": 0.5}:
        assert ("sklearn" in script) == (penalty != "l0")


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
@pytest.mark.parametrize(
    "scene",
    [
        preset("five-points"),
        preset("symmetry"),
        preset().replace(degree=30, basis="monomial", lam=0.01),
        with_data(preset(), EXAMPLES["longley"].load()),
        with_data(preset(), EXAMPLES["engel"].load()).replace(test_share=0.2, lam=30),
    ],
)
def test_other_problems(capsys, scene, penalty):
    check_script(scene.replace(penalty=penalty), capsys)


def test_names_stay_text_and_big_data_stay_short(capsys):
    x = np.linspace(0, 1, 5000)
    data = Data(x[:, None], np.sin(9 * x), ("'''\nraise SystemExit #",), '"; 1/0 #\\', source=Source(fingerprint=""))
    assert len(check_script(with_data(preset(), data), capsys).splitlines()) < 60


FREE = preset().replace(intercept="free", lam=0.7, l1_ratio=0.3)
CALLED = [
    FREE,
    FREE.replace(degree=1),
    FREE.replace(degree=4, lam=0),
    FREE.replace(terms=(2, 9)),
    FREE.replace(terms=(2,)),
    FREE.replace(basis="monomial", lam=0.05),
    FREE.replace(factors=(3,)),
    with_data(preset(), EXAMPLES["longley"].load()).replace(lam=2),
]


def features_and_outputs(analysis):
    rows = analysis.sample.train
    return analysis.prepared.basis.features(analysis.sample.x[rows]), analysis.prepared.y[rows]


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
@pytest.mark.parametrize("scene", [*CALLED, preset()])
def test_scikit_learns_call_gives_the_weights_as_shown(scene, penalty):
    analysis = Analysis(scene.replace(penalty=penalty))
    Z, y = features_and_outputs(analysis)
    model = eval(str(scikit_learn_call(analysis)), vars(linear_model) | {"Z": Z, "y": y})
    w = np.r_[model.intercept_, model.coef_] if model.fit_intercept else model.coef_
    assert np.linalg.norm(w - analysis.fit.w) <= 1e-7 * np.linalg.norm(w)


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
@pytest.mark.parametrize("scene", [*CALLED, FREE.replace(factors="low-order"), FREE.replace(factors="symmetry")])
def test_the_weights_are_optimal_for_glmnets_call(scene, penalty):
    """glmnet divides y and λ by y's spread, and the factors by their mean, then minimises its documented objective."""
    analysis = Analysis(scene.replace(penalty=penalty))
    call, (Z, y), w = glmnet_call(analysis), features_and_outputs(analysis), analysis.fit.w
    assert call.endswith("standardize = FALSE, thresh = 1e-20, maxit = 1e7)")
    first = int("intercept = FALSE" not in call)
    assert ("Z[, -1]" in call, "cbind(" in call) == (first, len(w) - first == 1)
    lam, alpha = (float(re.search(rf"{name} = ([^,]+)", call)[1]) for name in ("lambda", "alpha"))
    listed = re.search(r"penalty.factor = c\((.*?)\)", call)
    factors = np.array(listed[1].split(","), float) if listed else np.ones(len(w) - first)
    prices, spread = lam * factors / factors.mean(), np.sqrt(np.mean((y - first * y.mean()) ** 2))
    pulls = (Z.T @ (y - Z @ w) / len(y))[first:] - prices * (1 - alpha) * w[first:] / spread
    excess = np.abs(pulls - prices * alpha * np.sign(w[first:])) - prices * alpha * (w[first:] == 0)
    assert excess.max() < 1e-10 * spread


@pytest.mark.parametrize("call", [scikit_learn_call, glmnet_call])
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"penalty": "l1", "basis": "monomial", "degree": 20, "lam": 1e-9}, "ill-conditioned"),
        ({"degree": 20, "lam": 0}, "ill-conditioned|not unique"),
        ({"degree": 0}, "besides the intercept"),
        ({"penalty": "l0", "C": 2}, "best-subset"),
        ({"C": 0}, "infinite"),
    ],
)
def test_a_library_that_cannot_is_not_called(call, settings, cause):
    with pytest.raises(Unavailable, match=cause):
        call(Analysis(FREE.replace(**settings)))
