import json

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

from regviz.files.examples import EXAMPLES
from regviz.files.presets import preset
from regviz.files.script import python_script
from regviz.model.analysis import Analysis
from regviz.model.data import Data, Source
from regviz.model.edits import with_data
from regviz.model.translator import translate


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


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
def test_glmnets_lambda(penalty):
    """glmnet divides y and λ by y's spread, then minimises scikit-learn's elastic-net objective."""
    analysis = Analysis(preset().replace(penalty=penalty, intercept="free", lam=0.7, l1_ratio=0.3))
    glmnet, y = translate(analysis).glmnet, analysis.stage.y
    if penalty == "l2":
        assert glmnet == pytest.approx({"lambda": 0.7 * y.std() / 15, "alpha": 0})
        return
    model = ElasticNet(glmnet["lambda"] / y.std(), l1_ratio=glmnet["alpha"], tol=1e-13, max_iter=10**6)
    model.fit(analysis.stage.transform(analysis.sample.x)[:, 1:], y / y.std())
    assert model.coef_ * y.std() == pytest.approx(analysis.fit.w[1:], abs=1e-8)
