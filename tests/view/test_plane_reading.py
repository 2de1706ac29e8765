"""The pictures of weight space and their neighbours still read at the ends of the sliders."""

from itertools import permutations

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtWidgets import QCheckBox

from regviz.charts.axes import ticks
from regviz.charts.camera import Cameras
from regviz.charts.marks import Area, Arrows, Dots, Line
from regviz.charts.panels import build_chart
from regviz.charts.sketch import sketch
from regviz.charts.style import theme
from regviz.charts.workspaces import arrange
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data
from tests.penalties import space_of
from tests.typesetter import TYPESETTER
from tests.view.driving import child, click, drag, finish_playing, labels, pixel, rest, type_into

pytestmark = pytest.mark.usefixtures("qapp")
FIRST, MANY = preset("two-terms"), preset()


def chart_of(name, scene, size=(510, 360), dragged_from=None):
    viewports = Cameras().of(name)
    if dragged_from is not None:
        build_chart(name, Analysis(dragged_from), TYPESETTER, size, viewports)
    chart = build_chart(name, Analysis(scene), TYPESETTER, size, viewports, motion="hold")
    assert not chart.refusal
    return chart


def words(plot):
    return [label.text for label in plot.labels]


def marks(plot, kind, wanted):
    return [mark for mark in plot.still + plot.marks if isinstance(mark, kind) and wanted(mark.style)]


@pytest.mark.parametrize("name", ["l2", "l1"])
def test_a_region_that_covers_the_view_fades_and_says_where_the_solution_is(name):
    usual, covered = (chart_of(name, MANY.replace(lam=lam), dragged_from=MANY).plots[0] for lam in (2, 1e-5))
    assert covered.box == usual.box
    tints = [marks(plot, Area, lambda wash: wash.ink == f"{name} tint")[0].style.opacity for plot in (usual, covered)]
    assert tints == [0.66, 0.15]
    assert "all of this view is within the budget" in set(words(covered)) - set(words(usual))
    assert words(covered)[0].startswith("$𝐰_{REG}$ is off the view, at $b$ = ")
    assert np.hypot(*np.subtract(*covered.pointers)) >= 15


def test_a_fold_takes_in_a_nearby_least_squares_solution():
    scene = MANY.replace(n=60, degree=5, noise=0.3)
    for name in ("l2", "l1"):
        assert chart_of(name, scene).plots[0].shows(space_of(Analysis(scene), name).landscape.minimum)


def test_a_fold_names_its_own_norm_and_says_what_its_corner_means():
    chart = chart_of("l2", MANY)
    diamond = chart_of("l1", MANY)
    assert chart.plots[0].y.label == "other 10 weights: $b = √(Σw_q^2)$"
    assert diamond.plots[0].y.label == "other 10 weights: $b = Σ|w_q|$"
    assert diamond.explanation == ["The dot is on the top corner exactly when $w_{9}$ = 0."]


@pytest.mark.parametrize("size", [(900, 620), (500, 900), (1800, 400)])
@pytest.mark.parametrize("panels", [*permutations(("fit", "l2", "l1")), ("l2", "strip", "l1", "fit", "lp")])
def test_compared_pictures_stand_side_by_side(panels, size):
    places = arrange(panels, *size)
    assert set(places) == set(panels)
    assert places["l2"][1:] == places["l1"][1:]
    assert abs(places["l2"].left - places["l1"].left) == places["l2"].width


def test_an_arrow_too_short_to_see_has_no_name():
    for lam, is_named in ((0.1, False), (0.7, True)):
        assert ("penalty's pull" in words(chart_of("l2", FIRST.replace(lam=lam)).plots[0])) == is_named


@pytest.mark.parametrize("size", [(510, 360), (420, 640)])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scene", [FIRST, MANY])
def test_the_longest_arrows_keep_their_heads(scene, seed, size):
    for name in ("l2", "l1"):
        (plot,) = chart_of(name, scene.replace(seed=seed, lam=1e4), size).plots
        arrows = marks(plot, Arrows, lambda pen: pen.width == theme.DESCENT.width)
        assert len(arrows) >= 2
        assert all(plot.shows(arrow.points[1]) for arrow in arrows)


@pytest.mark.parametrize("scene", [FIRST, MANY.replace(across=2)])
def test_a_probe_that_has_slid_down_gives_way_to_the_solution(launch, scene):
    window = launch(scene)
    click(window, "slide-down")
    finish_playing(window)
    for lam in ("2", "3"):
        rest(window)
        assert "penalty's pull" in labels(child(window, "l2"))
        assert not marks(child(window, "fit").chart.plots[0], Line, lambda pen: pen == theme.PROBE)
        type_into(window, "lambda-entry", lam)


def test_the_clouds_have_a_key_and_no_words_over_them():
    circle, diamond = (chart_of(name, FIRST.replace(show_cloud=True)) for name in ("l2", "l1"))
    assert circle.plots[0].rect == diamond.plots[0].rect
    assert sum("other data" in text for _, _, text, _ in diamond.keys) == 2
    assert not any("data sets" in text for text in words(diamond.plots[0]))


@pytest.mark.parametrize("seed", range(4))
def test_underfit_is_written_clear_of_the_curves(seed):
    (plot,) = chart_of("error", MANY.replace(seed=seed, penalty="l0", C=3)).plots
    curves = [plot.to_page(points) for points in plot.obstacles]
    (rect,) = (each.rect for each in sketch(plot).labels if "underfit" in each.label.text)
    for curve in curves:
        heights = np.interp(np.linspace(rect.left, rect.right), *curve[np.argsort(curve[:, 0])].T, np.nan, np.nan)
        assert not np.any((rect.top < heights) & (heights < rect.bottom))


@pytest.mark.parametrize("penalty", ["l2", "l1", "lp"])
@pytest.mark.parametrize("scene", [FIRST, MANY])
def test_the_bowl_stays_at_a_budget_of_zero(scene, penalty):
    chart = chart_of("bowl", scene.replace(penalty=penalty, C=0), dragged_from=scene)
    assert marks(chart.plots[0], Dots, lambda marker: marker.radius == 5.5)
    assert all(np.isfinite(area.points).all() for area in marks(chart.plots[0], Area, bool))


def test_the_way_back_hides_nothing_in_the_plot(launch):
    view = child(launch(FIRST), "l2")
    drag(view, pixel(view, (-2.2, -1.2)), pixel(view, (-1.5, -1.0)))
    assert not child(view, "reset-view").geometry().intersects(QRect(*view.chart.plots[0].rect))


@pytest.mark.parametrize("scene", [FIRST, MANY, MANY.replace(space="slice")])
def test_no_checkbox_is_clipped(launch, scene):
    boxes = [box for box in launch(scene).left_column.findChildren(QCheckBox) if box.isVisible()]
    assert boxes
    assert [box.text() for box in boxes if box.width() < box.sizeHint().width()] == []


@pytest.mark.parametrize("scene", [FIRST, MANY.replace(basis="gaussian")])
def test_constraints_speak_of_orders_only_for_whole_polynomials(scene):
    chart = chart_of("constraints", scene)
    assert not any("orders" in plot.title or "ℋ_" in plot.title for plot in chart.plots)
    assert "1 subsets" not in chart.status
    assert chart_of("constraints", MANY).plots[0].title == "$ℋ_{2}$: orders up to 2"


@pytest.mark.parametrize(("terms", "said"), [((2, 9), "different"), ((0, 1), "the same"), ((1, 3, 5), "High powers")])
def test_the_caption_of_the_bases_follows_the_terms(terms, said):
    assert said in chart_of("basis", MANY.replace(terms=terms), (1000, 600)).status


@pytest.mark.parametrize(("scene", "sizes"), [(FIRST, (2, 1, 0)), (MANY, (11, 3, 1, 0))])
def test_the_best_subsets_fits_go_by_size(scene, sizes):
    chart = chart_of("strip", scene.replace(penalty="l0", C=1), (1000, 300))
    assert [plot.title for plot in chart.plots] == [f"$k$ = {size}" for size in sizes]


def test_below_one_nothing_local_is_drawn_as_the_answer():
    scene = preset("lp").replace(p=0.5, show_basins=True)
    said = words(chart_of("lp", scene).plots[0])
    assert "cone of normals" not in said and "shaded: lands on a vertex" not in said
    for name in ("path", "error"):
        star, round_ = (
            marks(chart_of(name, scene.replace(p=p)).plots[0], Line, lambda pen: pen.width > 1)[0] for p in (0.5, 1.5)
        )
        assert np.isnan(star.points[:, 1]).sum() - np.isnan(round_.points[:, 1]).sum() == 2


@pytest.mark.parametrize("most", [2, 3])
def test_an_axis_has_two_ticks_at_least(most):
    assert len(ticks(-3.6, 3.6, most, False).positions) >= 2


@pytest.mark.parametrize("p", [1.5, 7.2, 100])
def test_the_radius_ends_on_the_boundary(p):
    (arrow,) = marks(chart_of("lp", preset("lp").replace(p=p)).plots[0], Arrows, lambda pen: pen.width == 1.2)
    assert np.sum(np.abs(arrow.points[1]) ** p) == pytest.approx(1)


def test_the_bumps_are_drawn_when_they_are_the_basis():
    columns = dict(chart_of("basis", MANY.replace(basis="gaussian", degree=3), (1000, 600)).numbers())
    assert columns["gaussian 2"] == pytest.approx(np.exp(-np.square(columns["basis x"]) / 2))


def test_the_directions_keep_their_places_when_two_points_meet():
    def places(x):
        scene = MANY.replace(data=Data(np.array(x)[:, None], np.arange(5.0)), intercept="penalized")
        return chart_of("d-eff", scene).plots[1].x.names

    assert places([-1, -0.5, 0, 1, 1]) == places([-1, -0.5, 0, 0.5, 1]) == ("1", "2", "3", "4", "5")
