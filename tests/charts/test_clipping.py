"""Nothing is left of a point that lies outside a plot."""

import numpy as np
import pytest
from matplotlib.path import Path

from regviz.charts.chart import Rect
from regviz.charts.clipping import clipped, near_arrows

RECT = Rect(0, 0, 100, 100)


def wandering(seed):
    return np.random.default_rng(seed).uniform(-80, 180, (12, 2))


@pytest.mark.parametrize("is_polygon", [False, True])
def test_no_coordinate_of_a_point_outside_is_left(is_polygon):
    for seed in range(200):
        points = wandering(seed)
        if not is_polygon:
            points[5] = np.nan  # the ends of a broken line's pieces are ends too
        is_outside = ((points < -6) | (points > 106)).any(axis=1)
        left = clipped(points.copy(), RECT, is_polygon, near=0.0)
        assert not np.isin(points[is_outside], left).any()
        assert np.isin(points[~is_outside & np.isfinite(points[:, 0])], left).all()


def test_a_polygon_covers_what_it_did():
    probes = np.random.default_rng(0).uniform(0, 100, (300, 2))
    for seed in range(200):
        points = wandering(seed)
        cut = clipped(points.copy(), RECT, is_polygon=True, near=0.0)
        assert np.array_equal(Path(cut).contains_points(probes), Path(points).contains_points(probes))


def test_an_arrow_far_from_the_page_is_left_out():
    inside, leaving, far = [(10, 10), (50, 50)], [(10, 10), (9000, 50)], [(8e6, -2e7), (8e6 + 40, -2e7 + 120)]
    assert np.array_equal(near_arrows(np.array([*inside, *far, *leaving])), [*inside, *leaving])
    assert near_arrows(np.array(far)).shape == (0, 2)
