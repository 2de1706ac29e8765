"""Each panel shows its subject, away from the default settings too."""

from dataclasses import replace

import numpy as np
import pytest

from regviz.charts.camera import Cameras
from regviz.charts.chart import TITLE_OVERHANG
from regviz.charts.marks import Dots, Line
from regviz.charts.panels import build_chart
from regviz.charts.style.theme import HAIRLINE, SMALL, fit_pen
from regviz.files.examples import EXAMPLES
from regviz.files.presets import preset, with_settings
from regviz.model.actions.edits import validated, with_data
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.validation import validate
from tests.typesetter import TYPESETTER

pytestmark = pytest.mark.usefixtures("qapp")


def example(name):
    return validated(Analysis(with_data(Scene(), EXAMPLES[name].load())))


def chart_of(name, scene, cameras=None, motion="jump"):
    chart = build_chart(name, Analysis(scene), TYPESETTER, (520, 340), (cameras or Cameras()).of(name), motion=motion)
    assert not chart.refusal
    return chart


def words(plot):
    return [label.text for label in plot.labels]


def lines(plot, wanted=lambda pen: True):
    return [mark for mark in plot.still + plot.marks if isinstance(mark, Line) and wanted(mark.style)]


def share_of_height(plot, points):
    return np.ptp(plot.to_page(points)[:, 1].clip(plot.rect.top, plot.rect.bottom)) / plot.rect.height


@pytest.mark.parametrize("seed", range(6))
def test_paths_are_framed_by_the_useful_weights_and_told_apart(seed):
    analysis = Analysis(preset().replace(seed=seed, highlight="all", lam=0.3))
    (plot,) = chart_of("path", analysis.scene).plots
    assert np.ptp(analysis.fit.w) > 0.2 * np.ptp(plot.box[2:])
    assert len({line.style for line in lines(plot, lambda pen: pen.ink.startswith("series"))}) == 11


def test_a_fit_is_in_view_or_pointed_at():
    (plot,) = chart_of("fit", preset("five-points").replace(lam=30)).plots
    assert all(map(plot.shows, lines(plot, lambda pen: pen == fit_pen("l2"))[0].points))
    far, cameras = example("longley"), Cameras()
    far = with_data(far, replace(far.data, x=far.data.x[:, :1], x_names=("x",))).replace(intercept="penalized", lam=0)
    chart_of("fit", far, cameras)
    assert "L2 fit" in words(chart_of("fit", far.replace(lam=1e3), cameras, "hold").plots[0])
    assert "L2 fit" not in words(chart_of("fit", far.replace(lam=1e3), cameras).plots[0])


def test_infinite_variance_still_draws_its_fits():
    cloud = chart_of("bias-variance", Scene(n=6, degree=3, lam=0)).plots[0]
    assert "infinite variance" in words(cloud)
    assert len(lines(cloud, lambda pen: pen.width == HAIRLINE)[0].points) > 1000


def test_a_wide_band_shows_its_edges():
    (plot,) = chart_of("band", preset().replace(lam=0.001)).plots
    edges = lines(plot, lambda pen: pen.width == 1)
    assert [np.mean([plot.shows(point) for point in edge.points]) > 0.5 for edge in edges] == [True, True]


@pytest.mark.parametrize("scene", [example("longley"), preset().replace(lam=0.01), preset("two-terms")])
def test_the_bowl_of_e_in_is_broad(scene):
    (plot,) = chart_of("bowl", scene).plots
    outline = lines(plot, lambda pen: pen.ink == "e_in" and pen.dash == "solid")[-1].points
    area = abs(np.sum(outline[:-1, 0] * outline[1:, 1] - outline[1:, 0] * outline[:-1, 1])) / 2
    assert area > 0.7


@pytest.mark.parametrize("scene", [example("engel"), example("longley")])
def test_errors_fill_their_plot_and_their_choices_are_on_the_axis(scene):
    (plot,) = chart_of("error", scene).plots
    curves = np.vstack([line.points for line in lines(plot, lambda pen: pen.width > 1.5)])
    assert share_of_height(plot, curves) > 0.8
    validation = validate(Analysis(scene)).result
    for lam in validation.strengths[[validation.best, validation.one_standard_error]]:
        assert lam == 0 or plot.seen[0] * 0.999 <= lam <= plot.seen[1] * 1.001


@pytest.mark.parametrize("seed", range(8))
def test_a_line_through_a_parabola_is_not_called_an_overfit(seed):
    assert "← overfit" not in words(chart_of("error", Scene(seed=seed, degree=1)).plots[0])
    assert "← overfit" in words(chart_of("error", Scene(seed=seed, noise=0.3)).plots[0])


def test_a_singular_plane_draws_its_valley():
    scene = with_settings(preset("two-weights"), {"x": [0.5, 0.5], "y": [1, 2]})
    assert "valley of least $E_{in}$" in words(chart_of("l2", scene).plots[0])


def test_the_unregularized_crosses_are_over_the_bars():
    last = chart_of("weights", preset()).plots[0].marks[-1]
    assert (type(last), last.style.shape) == (Dots, "cross")


def test_the_best_subset_has_paths_and_errors_against_its_size():
    scene = preset().replace(penalty="l0", C=3)
    numbers = {name: dict(chart_of(name, scene).numbers()) for name in ("path", "error", "d-eff")}
    row, fit = numbers["path"]["C"].index(3), Analysis(scene).fit
    assert [numbers["path"][f"w_{q}"][row] for q in range(11)] == pytest.approx(fit.w)
    assert numbers["error"]["e_in"][row] == pytest.approx(fit.e_in)
    assert numbers["d-eff"]["d_eff"] == list(range(12))


@pytest.mark.parametrize("scene", [Scene(terms=(2, 9), target="parabola", n=8, noise=0.25, seed=2), Scene(noise=1)])
def test_the_errors_axis_holds_the_curves_wherever_the_noise_slider_goes(scene):
    bottom, top = chart_of("error", scene).plots[0].seen[2:]
    for noise in (0, 0.05, 0.5, 1):
        numbers = dict(chart_of("error", scene.replace(noise=noise)).numbers())
        assert bottom < numbers["e_in"][-1] < top
        assert bottom < numbers["e_out"][-1] < top


@pytest.mark.parametrize(("width", "facts"), [(425, 1), (1200, 3)])
def test_the_titles_of_the_bases_give_up_words_before_they_shrink(width, facts):
    chart = build_chart("basis", Analysis(Scene()), TYPESETTER, (width, 400), Cameras().of("basis"))
    assert chart.plots[2].title.count("=") == facts
    assert all(TYPESETTER.width(plot.title, SMALL) <= plot.rect.width + TITLE_OVERHANG for plot in chart.plots)
