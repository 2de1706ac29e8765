"""Scenes and figures in older formats open with the numbers that they were saved with."""

import json

import numpy as np
import pytest

from regviz.files.scenes import decode, encode
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import fold_weight
from regviz.model.samples.data import Data, Source

X, Y = np.array([0.0, 1, 2, 3, 4, 9]), np.array([1.0, 3, 2, 5, 4, 20])
TABLE = {"target": None, "noise": 0, "intercept": "free", "lam": 0.5}


def version_1(settings, **parts):
    return decode(json.dumps({"format": "regviz scene", "version": 1, "settings": settings, **parts}).encode(), "old")


def ridge(Z, y):
    return np.linalg.solve(Z.T @ Z + np.diag([0] + [0.5] * (Z.shape[1] - 1)), Z.T @ y)


@pytest.mark.parametrize("is_withheld", [False, True])
@pytest.mark.parametrize("held_out", [[False] * 5 + [True], None])
def test_one_input_keeps_the_range_of_its_training_rows(is_withheld, held_out):
    settings, source = {**TABLE, "degree": 2, "test_share": 0 if held_out else 0.7}, {"fingerprint": "f"}
    if is_withheld:
        data = Data(X[:, None], Y, held_out=held_out and np.array(held_out), source=Source(**source))
        scene = version_1(settings, withheld={"source": source}).complete(data)
    else:
        scene = version_1(settings, data={"x": [X.tolist()], "y": Y.tolist(), "held_out": held_out, "source": source})
    train = Analysis(scene).sample.train
    assert np.ptp(X[train]) < np.ptp(X)
    scaled = 2 * (X[train] - X[train].min()) / np.ptp(X[train]) - 1
    expected = ridge(np.polynomial.legendre.legvander(scaled, 2), Y[train])
    assert Analysis(scene).fit.w == pytest.approx(expected)
    assert Analysis(decode(encode(scene), "new")).fit.w == pytest.approx(expected)


def test_several_inputs_stay_linear_whatever_degree_was_stored():
    data = {"x": [X.tolist(), (X % 2).tolist()], "x_names": ["a", "b"], "y": Y.tolist(), "source": {"fingerprint": ""}}
    scene = version_1({**TABLE, "degree": 10, "scale": "none"}, data=data)
    assert Analysis(scene).fit.w == pytest.approx(ridge(np.column_stack([np.ones(6), X, X % 2]), Y))


def test_it_opens_on_the_slice():
    scene = version_1({"plane": [2, 9], "probe": [0.5, 0.5]})
    assert (scene.space, scene.plane, scene.probe) == ("slice", (2, 9), (0.5, 0.5))


def test_an_old_fold_keeps_the_weight_that_it_had_across():
    def reopened(version, **settings):
        document = {"format": "regviz scene", "version": version, "settings": {"seed": 1032, "lam": 2, **settings}}
        return fold_weight(Analysis(decode(json.dumps(document).encode(), "old")))

    assert (reopened(2), reopened(2, across=4), reopened(3)) == (2, 4, 9)
