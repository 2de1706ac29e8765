"""A table's paths and its validation curve make a textbook's figures, even side by side in one column of a paper."""

import numpy as np
import pytest

from regviz.charts.axes import Axis
from regviz.charts.chart import Plot, Rect
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.sketch import sketch
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.studies.validation import validate
from regviz.view.export.formats import image
from regviz.view.painting.text import FONTS
from tests.typesetter import TYPESETTER

pytestmark = pytest.mark.usefixtures("qapp")
NAMES = "Limit", "Student[Yes]", "Annual household income", "Age"


def painted(panels, font_size=6, **settings):
    random = np.random.default_rng(1)
    x = random.normal(size=(40, len(NAMES)))
    data = Data(x, x @ [3, 1.5, -2, 0.1] + 2 * random.normal(size=40), NAMES, source=Source(fingerprint="f"))
    scene = Scene(data=data, target=None, noise=0, intercept="free", degree=1, lam=1, plain=True)
    options = FigureOptions(width=510, height=275, dpi=150, font_size=font_size, columns=2)
    figure = Figure(Analysis(scene.replace(panels=panels.split(), **settings)), FONTS, options)
    image(figure)
    return figure


def plots_of(figure):
    return [plot for _, chart in figure.charts.values() for plot in chart.plots]


@pytest.mark.parametrize("ranges", [{}, {"path-2.x": (0, 1.01)}])
@pytest.mark.parametrize("font_size", [4, 6, 7])
def test_the_paths_names_are_inside_the_plot_and_leave_most_of_it_to_the_paths(font_size, ranges):
    for plot in plots_of(painted("path path:path_axis=norm", font_size, ranges=ranges)):
        assert len(plot.placed) == len(NAMES)
        assert "Student[Yes]" in [label.text for label, _ in plot.placed]
        for _, box in plot.placed:
            assert plot.rect.left - 0.01 <= box.left < box.right <= plot.rect.right + 0.01
        assert np.ptp(plot.frame.used) > 0.68 * plot.rect.width


@pytest.mark.parametrize(
    ("settings", "grids"),
    [
        ({}, [False, False]),
        ({"keep": "grid"}, [True, True]),
        ({"plain": False}, [True, True]),
        ({"plain": False, "hide": "path.grid"}, [True, False]),
    ],
)
def test_the_grid_is_a_part_that_the_plain_style_leaves_out(settings, grids):
    assert [plot.frame.grid for plot in plots_of(painted("error path", **settings))] == grids


def test_a_line_marks_the_chosen_lambda_on_the_validation_curve_and_on_the_paths():
    figure = painted("error path")
    validation = validate(Analysis(figure.scene)).result
    for plot in plots_of(figure):
        (line,) = [mark for mark in plot.still if mark.id == "chosen"]
        assert line.points[:, 0] == pytest.approx(validation.strengths[validation.mean.argmin()])
        assert line.points[:, 1] == pytest.approx(plot.seen[2:])


@pytest.mark.parametrize(
    ("settings", "title"),
    [
        ({}, "cross-validation error"),
        ({"plain": False, "hide": "e-in"}, "cross-validation error"),
        ({"keep": "e-in"}, "squared error"),
    ],
)
def test_the_axis_names_the_validation_error_when_that_is_the_only_curve(settings, title):
    assert plots_of(painted("error path", **settings))[0].y.label == title


def test_a_leader_goes_round_a_label_in_a_figure():
    plot = Plot(Rect(0, 0, 200, 200), (0, 200, 0, 200), Axis("x"), Axis("y"), "", "graph", TYPESETTER)
    plot.crowding = "avoid"
    plot.label("a long note in the way", (100, 87), toward=(0, 0), id="note")
    plot.label("Limit", (100, 100), toward=(0, -1), id="name")
    plot.obstacles += [np.array([(0.0, y), (200, y)]) for y in range(100, 160, 12)]  # only below the note is it clear
    note, name = sketch(plot, is_figure=True).labels
    assert name.rect.top < note.rect.bottom


def test_the_whole_rise_of_the_errors_is_in_view_for_separable_classes():
    y = np.repeat([-1.0, 1.0], 12)
    x = np.random.default_rng(0).normal(size=(24, 2)) + 3 * y[:, None]
    data = Data(x, y, ("a", "b"), source=Source(fingerprint="f"))
    plot = plots_of(painted("error", data=data, loss="logistic", plain=False))[0]
    assert plot.seen[2] < 0.01 < np.log(2) < plot.seen[3]  # ln 2 is the loss of a coin's toss


def test_the_axis_line_stops_short_of_the_margin_for_names():
    figure = painted("path", font_size=7)
    picture, (plot,) = image(figure), plots_of(figure)
    row = int((plot.rect.bottom + 0.5) * figure.scale)
    in_margin, under_paths = (picture.pixelColor(int((plot.frame.used[0] + x) * figure.scale), row) for x in (-9, 9))
    assert in_margin.lightness() > 250 > 220 > under_paths.lightness()
