from datetime import date

import numpy as np
import pytest

from regviz.charts.camera import Cameras
from regviz.charts.date_ticks import date_ticks
from regviz.charts.panels import PANELS, build_chart
from regviz.files.tables import Pasted, load
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.samples.data import NO_YEAR
from regviz.model.scene import Scene
from tests.typesetter import TYPESETTER

ORIGIN = date(2023, 12, 20)


@pytest.mark.parametrize(
    ("view", "positions", "labels", "note"),
    [
        ((0, 1500), (12, 378, 743, 1108, 1473), "2024|2025|2026|2027|2028", ""),
        ((-30, 80), (-19, 12, 43, 72), "Dec 2023|Jan 2024|Feb 2024|Mar 2024", ""),
        ((0, 27), (2, 12, 19, 26), "22 Dec|1 Jan|8 Jan|15 Jan", "2023–2024"),
        ((0.4, 1.3), (0.5, 0.75, 1, 1.25), "12:00|18:00|21 Dec|06:00", "2023"),
    ],
)
def test_ticks_fall_on_round_dates(view, positions, labels, note):
    assert date_ticks(*view, 5, ORIGIN) == (positions, tuple(labels.split("|")), note)


def test_months_with_no_year_show_none():
    assert date_ticks(0, 100, 5, date(NO_YEAR, 11, 1)) == ((0, 30, 61, 92), ("Nov", "Dec", "Jan", "Feb"), "")


def test_any_view_has_a_few_ticks_inside_it():
    random = np.random.default_rng(0)
    for _ in range(1000):
        low, most = random.normal() * 10 ** random.uniform(0, 7), int(random.integers(2, 16))
        high = low + 10 ** random.uniform(-6, 8)
        positions, labels, _ = date_ticks(low, high, most, ORIGIN)
        assert 2 <= len(positions) == len(labels) <= most + 3
        assert low - 1e-6 <= positions[0] < positions[-1] <= high + 1e-6


def test_every_plot_of_x_has_dates(qapp):
    table = "day,v\n" + "".join(f"2024-{month:02},{month**2 % 7}\n" for month in range(1, 13))
    scene = with_data(Scene(), load(Pasted(table))).replace(degree=3)
    analysis = Analysis(scene)
    charts = [build_chart(name, analysis, TYPESETTER, (900, 600), Cameras().of(name)) for name in PANELS]
    frames = [plot.frame for chart in charts for plot in chart.plots if plot.x.label == "day"]
    assert len(frames) > 4
    assert all(label[:3].isalpha() for frame in frames for label in frame.x_ticks.labels)
