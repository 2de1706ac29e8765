"""The generated classifiers under scikit-learn's conventions from before version 1.8."""

import pytest
import sklearn.linear_model

from regviz.files.presets import preset
from regviz.files.script import python_script
from regviz.model.analysis import Analysis
from regviz.model.studies.library_calls import scikit_learn_call

Installed = sklearn.linear_model.LogisticRegression
TAKES_A_PENALTY = Installed().get_params().get("penalty") == "l2"


class OlderLogisticRegression:
    """It ignores l1_ratio unless the penalty is "elasticnet"."""

    def __init__(self, penalty="l2", l1_ratio=None, **others):
        self._parameters = {"penalty": penalty}
        self._model = Installed(l1_ratio=l1_ratio if penalty == "elasticnet" else 0, **others)

    def get_params(self):
        return self._parameters

    def __getattr__(self, name):
        return getattr(self._model, name)


@pytest.mark.parametrize("penalty", ["l1", "elastic", "l2"])
def test_the_script_fits_the_same_penalty(monkeypatch, penalty):
    if not TAKES_A_PENALTY:
        monkeypatch.setattr(sklearn.linear_model, "LogisticRegression", OlderLogisticRegression)
    analysis = Analysis(preset("blobs").replace(penalty=penalty))
    exec(script := python_script(analysis), names := {})
    assert scikit_learn_call(analysis).model in script
    assert names["w"] == pytest.approx(analysis.fit.w, abs=1e-8)
