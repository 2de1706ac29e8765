import numpy as np
import pytest
from matplotlib.path import Path as Outline

from regviz.files.presets import preset, with_settings
from regviz.model.actions import edits
from regviz.model.actions.animation import slide_scenes
from regviz.model.analysis import Analysis
from regviz.model.geometry.bowl import bowl_numbers, bowl_over
from regviz.model.geometry.region import Region
from regviz.model.jobs import INLINE
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.studies.trail_frame import trail_corners
from tests.penalties import named, space_of

D = with_settings(Scene(degree=1, noise=0), {"x": [-1, 0, 1], "y": [1, 2, 6]})
BOX = (-3.0, 4.0, -2.5, 3.5)
PENALTIES = ["l2", "l1", "elastic"]
SCENES = [D, preset(), preset("five-points"), preset().replace(factors="low-order", basis="monomial", lam=0.02)]


def e_in_at(plane, points):
    return np.array(
        [plane.problem.e_in(plane.landscape.weights_at(point)) for point in points if np.isfinite(point).all()]
    )


def tangent_contour(plane, box):
    return plane.landscape.relief(box, INLINE).level_set(plane.landscape.height_of(plane.fit.w))[0]


def test_reference_geometry():
    plane = space_of(Analysis(D.replace(lam=2)), "l2")
    assert plane.landscape.centre == pytest.approx([3, 2.5])
    assert plane.landscape.is_whole
    assert plane.downhill == pytest.approx([2.4, 1.666667])
    assert plane.region.reach == pytest.approx([4.8025**0.5] * 2)
    diamond = space_of(Analysis(D.replace(penalty="l1", C=1)), "l1")
    assert diamond.region.vertices.tolist() == [[1, 0], [0, 1], [-1, 0], [0, -1]]
    assert diamond.region.normals(diamond.optimum) * 2**0.5 == pytest.approx(np.array([[1, 1], [1, -1]]))
    assert diamond.zeros == [1]


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("scene", SCENES)
def test_the_slice_is_truthful(scene, penalty):
    plane = space_of(Analysis(scene.replace(space="slice")), penalty)
    assert plane.downhill == pytest.approx(plane.problem.descent(plane.fit.w)[list(plane.landscape.axes)], rel=1e-6)
    assert np.abs(plane.region.split(plane.optimum, plane.downhill)[1]).max() < 1e-7 * np.abs(plane.downhill).max()
    outline = plane.region.outline(BOX)
    assert plane.region.size(outline) == pytest.approx(plane.region.budget)
    assert e_in_at(plane, outline).min() >= plane.fit.e_in * (1 - 1e-9)
    assert plane.landscape.is_whole == (scene.size == 2)
    tangent = e_in_at(plane, tangent_contour(plane, (-9, 9, -9, 9)))
    assert len(tangent) > 20
    assert tangent == pytest.approx(plane.fit.e_in)


def test_a_deep_zoom_still_finds_the_contour():
    plane = space_of(Analysis(D.replace(lam=1e7)), "l2")
    (x, y), reach = plane.optimum, plane.region.reach[0]
    contour = tangent_contour(plane, (x - reach, x + reach, y - reach, y + reach))
    assert np.nanmin(np.hypot(*(contour - plane.optimum).T)) < reach / 20


def test_twin_columns_give_parallel_lines():
    analysis = Analysis(with_settings(D, {"x": [1, 1], "y": [1, 3], "penalty": "l1", "lam": 2}))
    plane = space_of(analysis, "l1")
    assert plane.landscape.is_singular
    assert analysis.state == "not unique"
    assert e_in_at(plane, plane.landscape.relief(BOX, INLINE).level_set(0.5)[0]) == pytest.approx([1.25] * 4)
    assert e_in_at(plane, plane.landscape.valley(BOX)) == pytest.approx([1, 1])


def test_a_free_weight_makes_a_band():
    region = Region(np.array([0.0, 4.0]), L2, 9.0)
    outline = region.outline(BOX)
    assert set(outline[:, 1]) == {-1.5, 1.5}
    assert outline[:, 0].min() < BOX[0] < BOX[1] < outline[:, 0].max()


@pytest.mark.parametrize("penalty", PENALTIES)
def test_sliding_down_ends_where_the_tangential_arrow_vanishes(penalty):
    analysis = Analysis(edits.probe_moved(Analysis(D.replace(lam=6)), named(penalty), np.array([-1.0, 2.0])))
    plane = space_of(analysis, penalty)
    way = np.array([scene.probe for scene in slide_scenes(analysis, named(penalty), 30)])
    assert plane.region.size(way) == pytest.approx(plane.region.budget)
    assert np.all(np.diff(e_in_at(plane, way)) <= 1e-12)
    first, last = (plane.region.split(point, plane.descent_at(point)) for point in way[[0, -1]])
    assert first[0] + first[1] == pytest.approx(plane.descent_at(way[0]))
    assert first[0] @ first[1] == pytest.approx(0, abs=1e-9)
    assert np.hypot(*last[1]) < 1e-9 < np.hypot(*first[1])


def inside(polygon, point):
    edges, offsets = np.roll(polygon, -1, axis=0) - polygon, point - polygon
    turns = edges[:, 0] * offsets[:, 1] - edges[:, 1] * offsets[:, 0]
    return bool(np.all(turns > 0) or np.all(turns < 0))


def test_exactly_the_shaded_centres_land_on_a_vertex():
    analysis = Analysis(preset("sparse"))
    plane = space_of(analysis, "l1")
    basins, landings = plane.landscape.basins(plane.region, BOX), 0
    for centre in np.random.default_rng(0).uniform(-2.4, 2.4, (150, 2)):
        moved = Analysis(edits.centre_moved(analysis, named("l1"), centre))
        assert moved.unregularized.w == pytest.approx(centre)
        for vertex, basin in zip(plane.region.vertices, basins, strict=True):
            assert inside(basin, centre) == np.allclose(moved.fit.w, vertex, rtol=0, atol=1e-12)
            landings += inside(basin, centre)
    assert 30 < landings < 120


def test_a_slices_centre_follows_the_hand():
    analysis = Analysis(preset().replace(space="slice"))
    goal = space_of(analysis, "l2").landscape.centre + np.array([0.3, -0.2])
    assert space_of(Analysis(edits.centre_moved(analysis, named("l2"), goal)), "l2").landscape.centre == pytest.approx(
        goal
    )


@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_bowls_lowest_point_is_the_solution(penalty):
    analysis = Analysis(D.replace(penalty=penalty, lam=3))
    plane = space_of(analysis, penalty)
    bowl = bowl_over(plane, plane.landscape.relief(BOX, INLINE))
    assert bowl.e_aug[0, 0, :2] * bowl.half + bowl.middle == pytest.approx(analysis.fit.w)
    assert bowl.e_aug[1:, :, 2].min() > bowl.e_aug[0, 0, 2]
    assert bowl_numbers(plane, BOX)["e_aug"].min() >= analysis.e_aug


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_free_intercept_leaves_the_whole_plane(penalty):
    analysis = Analysis(Scene(degree=2, intercept="free", penalty=penalty, lam=1))
    plane = space_of(analysis, penalty)
    assert (plane.landscape.axes, plane.landscape.is_whole, plane.region.budget) == ((1, 2), True, analysis.fit.C)
    assert plane.landscape.centre == pytest.approx(analysis.unregularized.w[1:])
    assert plane.landscape.weights_at(plane.optimum) == pytest.approx(analysis.fit.w)
    assert e_in_at(plane, tangent_contour(plane, BOX)) == pytest.approx(analysis.fit.e_in)


def test_two_terms_overfit_and_both_penalties_help():
    def distance(**settings):
        scenes = (preset("two-terms").replace(seed=seed, **settings) for seed in range(400))
        return np.mean([Analysis(scene).e_out - 0.25 for scene in scenes])

    assert distance(lam=0) == pytest.approx(0.09, rel=0.25)
    assert distance(lam=0.3) == pytest.approx(0.038, rel=0.2)
    assert distance(lam=0.5, penalty="l1") == pytest.approx(0.046, rel=0.2)


@pytest.mark.parametrize("box", [BOX, (2.0, 2.5, 0.0, 0.4), (-90.0, -80.0, 5.0, 12.0)])
def test_each_shade_holds_just_the_points_below_its_contour(box):
    plane = space_of(Analysis(with_settings(D, {"x": [0.2, 0.5, 1], "y": [1, 2, 6]})), "l2")
    relief, least = plane.landscape.relief(box, INLINE), plane.path.at(lam=0).e_in
    points = np.random.default_rng(0).uniform(box[::2], box[1::2], (300, 2))
    heights = np.sqrt(e_in_at(plane, points) - least)
    assert len(relief.levels) > 3
    for level, (line, polygon) in zip(relief.levels, relief.level_sets(relief.levels), strict=True):
        assert e_in_at(plane, line) == pytest.approx(least + level**2)
        is_clear = np.abs(heights - level) > 0.02 * np.diff(relief.levels)[0]
        assert (Outline(polygon).contains_points(points) == (heights < level))[is_clear].all()


def test_the_lassos_trail_passes_through_every_solution():
    analysis = Analysis(Scene(seed=3, penalty="l1"))
    corners = trail_corners(analysis, analysis.penalty)
    sizes = np.abs(corners).sum(axis=1)[::-1]
    for lam in (1e-3, 0.05, 2.0, 1e4):
        fit = analysis.variant(lam=lam).fit
        assert [np.interp(fit.C, sizes, column[::-1]) for column in corners.T] == pytest.approx(fit.w, abs=1e-9)
