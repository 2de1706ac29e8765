"""The shading that stands for a long table's points."""

import numpy as np
import pytest

from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.studies.summaries import density


def test_it_is_the_histogram_of_the_points_in_view():
    x, y = np.random.default_rng(0).normal(size=(2, 70_000))
    analysis = Analysis(with_data(Scene(), Data(x[:, None], y, source=Source(fingerprint=""))).replace(noise=0.3))
    noisy = analysis.prepared.y
    counts = np.histogram2d(noisy, x, (7, 9), ((-2, 1), (-1, 3)))[0][::-1]
    expected = 0.25 + 0.75 * np.log1p(counts) / np.log1p(counts.max())
    assert density(analysis, (-1, 3, -2, 1), (7, 9)) == pytest.approx(expected)
    assert analysis.prepared.y_span == (noisy.min(), noisy.max())
