"""The Lp region and the picture of shrinkage in the window."""

import math

import pytest
from PySide6.QtCore import Qt

from regviz.charts.captions import caption
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.studies.travel import travel
from tests.view.driving import child, press, type_into


def test_the_slider_runs_from_the_star_to_the_square(launch):
    window = launch(preset("lp"))
    press(child(window, "p"), Qt.Key.Key_Home)
    assert (window.store.scene.p, window.store.analysis.state) == (0.5, "vertex")
    press(child(window, "p"), Qt.Key.Key_End)
    assert window.store.scene.p == math.inf
    assert window.store.analysis.fit.w.max() == pytest.approx(1)


def test_moving_p_selects_its_penalty(launch):
    window = launch(preset("two-terms").replace(panels=("lp", "fit")))
    type_into(window, "p-entry", "3")
    assert (window.store.scene.penalty, window.store.scene.p) == ("lp", 3)


def test_a_skipped_budget_shows_no_lambda_and_parks_the_handle_at_the_jump(launch):
    window = launch(preset("lp").replace(p=0.5, C=0.48))
    assert child(window, "lambda-entry").text() == ""
    assert child(window, "lambda").value() > 900
    assert "λ" not in caption(window.store.analysis)


def test_a_jump_takes_little_of_the_slider():
    analysis = Analysis(preset("lp").replace(p=0.5))
    fits = [analysis.path.at(lam=travel(analysis).lambda_at(place / 40)) for place in range(41)]
    assert sum(not fit.w.any() for fit in fits) <= 3
