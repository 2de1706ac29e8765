"""The errors, the noise's pictures and the loss show their subjects, and keep them while a slider is dragged."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from regviz.charts.camera import Cameras
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.figures.ranges import close_up
from regviz.charts.marks import Dots, Line
from regviz.charts.names import weight_names
from regviz.charts.panels import build_chart
from regviz.charts.plots import validation_marks
from regviz.files.lessons import Step
from regviz.files.presets import preset
from regviz.files.scenes import decode
from regviz.files.topics import topics
from regviz.model.actions.edits import changed, point_moved
from regviz.model.analysis import Analysis
from regviz.model.jobs import Progress, QuickWorker
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.studies.bias_variance import BiasVarianceExperiment, bias_and_variance
from regviz.model.studies.paths import sweep
from regviz.model.studies.travel import travel
from regviz.model.studies.validation import validate
from regviz.view.painting.text import FONTS
from tests.typesetter import TYPESETTER

pytestmark = pytest.mark.usefixtures("qapp")
CHOOSING, NOISE = (topics()[name].opening() for name in ("choosing", "noise"))


def drawn(panel, analysis, cameras=None, motion="jump"):
    return build_chart(panel, analysis, TYPESETTER, (800, 500), (cameras or Cameras()).of(panel), motion=motion)


def points_of(plot, id, kind):
    marks = [mark for mark in (*plot.still, *plot.marks) if mark.id == id and isinstance(mark, kind)]
    return np.vstack([np.zeros((0, 2)), *(mark.points for mark in marks)])


def table(inputs, rows=200):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, inputs))
    y = 10 * x[:, 0] + random.normal(size=rows)
    data = Data(x, y, tuple(f"x{index}" for index in range(inputs)), source=Source(fingerprint="f"))
    return Scene(data=data, target=None, noise=0, intercept="free", degree=1)


def has_e_aug(scene):
    return len(points_of(drawn("error", Analysis(scene)).plots[0], "e-aug", Line)) > 0


def test_e_aug_is_drawn_only_where_it_was_asked_for_or_spoken_of():
    assert not has_e_aug(CHOOSING)
    assert has_e_aug(CHOOSING.replace(show_e_aug=True))
    assert has_e_aug(Step(title="", text="Watch $E_{aug}$.").opening())
    assert not has_e_aug(Step(title="", text="Watch $E_{out}$.").opening())
    assert decode(
        (Path(__file__).parents[1] / "files/released/version-2.json").read_bytes(), "version-2.json"
    ).show_e_aug


@pytest.mark.parametrize("keep", [(), ("e-aug",)])
def test_a_figure_can_keep_e_aug(keep):
    figure = Figure(Analysis(CHOOSING.replace(panels=["error"], keep=keep)), FONTS, FigureOptions())
    panel = figure.panels["error"]
    assert ("e-aug" in {mark.id for *_, mark in panel.marks}) == bool(keep)
    assert ("e-aug" in {entry.id for entry in panel.chart.key_entries}) == bool(keep)


def test_a_choice_that_passes_over_a_wild_fit_is_not_called_least(monkeypatch):
    validation = validate(Analysis(CHOOSING)).result
    passing_over = replace(validation, is_wild=np.arange(len(validation.mean)) <= validation.best + 5)
    monkeypatch.setattr(validation_marks, "validate", lambda *_, **__: Progress(passing_over))
    labels = {label.id: label.text for label in drawn("error", Analysis(CHOOSING)).plots[0].labels}
    assert labels["least-e-cv"] == "chosen"


def test_a_tables_errors_are_framed_on_their_dip_until_noise_is_added():
    analysis, cameras = Analysis(table(3)), Cameras()
    bottom, top = drawn("error", analysis, cameras).plots[0].seen[2:]
    assert bottom < validate(analysis).result.mean.min() < top < 2 * bottom
    for noise in analysis.noise_limit * np.linspace(0.05, 1, 4) ** 2:
        plot = drawn("error", analysis.variant(noise=noise), cameras, "hold").plots[0]
        assert plot.seen[2] < points_of(plot, "least-e-cv", Dots)[0, 1] < plot.seen[3]


def test_a_noisy_tables_errors_hold_still_while_a_point_is_dragged_far_up():
    analysis, cameras = Analysis(table(1, rows=8).replace(noise=1.0)), Cameras()
    box = drawn("error", analysis, cameras).plots[0].box
    moved = Analysis(point_moved(analysis, 0, 0.0, 1000.0))
    assert drawn("error", moved, cameras, "hold").plots[0].box == box


def test_a_close_view_of_the_dip_widens_for_an_underfit():
    analysis = Analysis(table(3).replace(lam=500.0))
    assert drawn("error", analysis).plots[0].shows((500.0, analysis.fit.e_in))


def test_a_wild_fit_is_drawn_through_the_points_that_it_passes():
    analysis, plot = Analysis(CHOOSING.replace(lam=0.0)), drawn("strip", Analysis(CHOOSING)).plots[0]
    x = analysis.sample.x[:, 0]
    assert np.interp(x, *points_of(plot, "fit", Line).T) == pytest.approx(analysis.curves(analysis.fit.w, x), abs=1e-4)


@pytest.mark.parametrize("lam", [0.0, 0.01, 2.0])
def test_a_fold_at_rest_shows_the_diamonds_top_corner(lam):
    analysis = Analysis(preset("overfit").replace(penalty="l1", lam=lam))
    assert drawn("l1", analysis).plots[0].shows((0.0, analysis.fit.C))


def test_the_longest_bar_is_named_though_the_axis_skips_it():
    analysis = Analysis(topics()["classification"].opening())
    (plot,) = build_chart("weights", analysis, TYPESETTER, (450, 300), Cameras().of("weights")).plots
    longest = weight_names(analysis)[1 + np.abs(analysis.fit.w[1:]).argmax()]
    assert longest not in plot.frame.y_ticks.labels
    assert [label.text for label in plot.labels if label.id == "longest"] == [longest]


def test_shrinkage_at_p_infinity_clips_at_the_budget_and_makes_no_zero():
    plot = drawn("shrinkage", Analysis(topics()["penalties"].opening().replace(p=np.inf, C=0.8))).plots[0]
    least_squares, shrunk = points_of(plot, "lp", Line).T
    assert shrunk == pytest.approx(least_squares.clip(-0.8, 0.8))


def test_errors_whose_view_reaches_past_the_largest_float_are_drawn():
    cameras = Cameras()
    analysis = Analysis(table(3).replace(noise=1.0))
    drawn("error", analysis, cameras)
    cameras.of("error")[0].box = 0.0, 1.0, 0.0, 320.0
    plot = drawn("error", analysis, cameras, "hold").plots[0]
    assert plot.box[3] == 320
    assert np.isfinite(close_up(plot, plot.still)).all()


class Patient(QuickWorker):
    """It notes whether a frame would have waited for each kind of job."""

    def __init__(self):
        super().__init__()
        self.waits = {}

    def progress(self, job, wait=True):
        self.waits[type(job).__name__] = wait
        return super().progress(job, wait)


@pytest.mark.parametrize(("penalty", "n", "waits"), [("l1", 24, False), ("l1", 200, True), ("lp", 24, True)])
def test_a_frame_does_not_wait_for_a_rough_validation_that_it_would_not_show(penalty, n, waits):
    worker = Patient()
    drawn("error", Analysis(CHOOSING.replace(penalty=penalty, n=n), worker))
    assert worker.waits["CrossValidation"] == waits


@pytest.mark.parametrize(("name", "penalty"), [("choosing", "l1"), ("classification", "l2"), ("subsets", "l0")])
def test_e_cv_stays_while_validation_has_no_result(name, penalty):
    chart = drawn("error", Analysis(topics()[name].opening().replace(penalty=penalty), QuickWorker()))
    assert "estimate" in chart.status
    assert sum(map(chart.plots[0].shows, points_of(chart.plots[0], "e-cv", Line))) > 5


@pytest.mark.parametrize("scene", [NOISE, preset("two-points")])
def test_the_best_lambda_moves_right_and_stays_in_view_as_the_noise_rises(scene):
    cameras, bests = Cameras(), []
    drawn("bias-variance", Analysis(scene), cameras)
    for noise in (0.02, 0.2, 1.0):
        analysis = Analysis(scene.replace(noise=noise, noise_curves="slider"))
        assert BiasVarianceExperiment.of(analysis) == BiasVarianceExperiment.of(Analysis(scene))  # nothing to wait for
        (best,) = points_of(drawn("bias-variance", analysis, cameras, "hold").plots[1], "best-lambda", Dots)
        assert points_of(drawn("noise-curves", analysis).plots[1], "best-lambda", Dots)[0] == pytest.approx(best)
        bests.append(best[0])
    assert bests[0] < bests[1] < bests[2]


def test_the_cloud_spreads_as_the_variance_says():
    moments = bias_and_variance(Analysis(NOISE.replace(noise=1))).result
    whitened = moments.first_fits_at(3.0) @ np.linalg.inv(moments.unwhitener).T
    assert whitened.var(axis=0).sum() == pytest.approx(moments.at(3.0).variance, rel=0.3)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("name", ["moons", "ring"])
def test_a_classifiers_slider_runs_from_an_overfit_to_an_underfit(name, penalty):
    analysis = Analysis(preset(name).replace(penalty=penalty))
    slider, curve = travel(analysis), sweep(analysis, analysis.penalty)
    assert 0.3 < slider.place_of_lambda(curve.lambdas[curve.e_out.argmin()]) < 0.6
    for place in (0.0, 0.8):
        assert analysis.variant(lam=slider.lambda_at(place)).e_out > 1.3 * curve.e_out.min()


def test_the_best_subset_of_many_inputs_starts_at_a_size_that_can_be_searched():
    assert changed(Analysis(table(120)), penalty="l0").C == 2


@pytest.mark.parametrize("panel", ["weights", "l2", "bowl", "shrinkage", "descent", "posterior"])
def test_an_edit_fixes_the_axes_among_many_weights_only_if_they_are_drawn(panel):
    analysis = Analysis(table(45).replace(panels=(panel,), penalty="l2"))
    assert drawn(panel, analysis).plots
    edited = changed(analysis, lam=3.21)
    assert (edited.across is None, edited.plane is None) == (panel == "weights",) * 2


def test_the_points_on_the_loss_average_to_e_in():
    analysis = Analysis(preset("moons"))
    plot = drawn("loss", analysis).plots[0]
    margins, heights = np.vstack([points_of(plot, id, Dots) for id in ("lower-class", "upper-class")]).T
    assert heights == pytest.approx(np.log1p(np.exp(-margins)))
    assert heights.mean() == pytest.approx(analysis.fit.e_in)
