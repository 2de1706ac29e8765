"""Comparing settings: the pinned ghost, and the four fits' values of λ."""

import base64
import re
import zlib

import numpy as np
import pytest

import regviz
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.marks import Line
from regviz.charts.panels import PANELS
from regviz.cli import main
from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.figures import load_figure, stamp
from regviz.files.presets import preset, presets
from regviz.files.scenes import decode, encode
from regviz.model.actions.edits import point_moved, resampled, with_data
from regviz.model.actions.pinning import ghost_scene, pinned
from regviz.model.analysis import Analysis
from regviz.view.painting.text import FONTS
from tests.view.driving import child, click, command, labels, rest, type_into

pytestmark = pytest.mark.usefixtures("qapp")


def named(chart, name):
    return [mark for plot in chart.plots for mark in (*plot.still, *plot.marks) if mark.id == name]


def chart_of(panel, scene):
    return Figure(Analysis(scene.replace(panels=(panel,))), FONTS, FigureOptions()).charts[panel][1]


def test_the_ghost_stays_where_the_fit_and_the_region_were(window):
    command(window, "preset-two-terms")
    rest(window)
    (fit,), budget = named(child(window, "fit").chart, "fit"), window.store.analysis.fit.C
    click(window, "pin")
    rest(window)
    frames = [view.chart.plots[0].rect for view in window.grid.shown()]
    window.store.edit(lam=5, noise=0.5, seed=3)
    rest(window)
    (ghost,) = named(child(window, "fit").chart, "ghost")
    assert ghost.points == pytest.approx(fit.points)
    (circle,) = [mark for mark in named(child(window, "l2").chart, "ghost") if isinstance(mark, Line)]
    assert np.sum(circle.points**2, axis=1) == pytest.approx(budget)
    assert any(
        text.startswith("Pinned: L2 (ridge) · $λ$ = 0.7") and "seed" in text for text in labels(child(window, "fit"))
    )
    assert frames == [view.chart.plots[0].rect for view in window.grid.shown()]
    command(window, "unpin")
    rest(window)
    assert not named(child(window, "fit").chart, "ghost")


@pytest.mark.parametrize("panel", sorted(PANELS.keys() - {"noise-curves"}))
def test_every_panel_draws_a_ghost(panel):
    chart = chart_of(panel, preset("two-terms").replace(ghost={"lam": 0.05, "noise": 0.6}))
    assert chart.ghost.startswith("Pinned: ")
    assert named(chart, "ghost") or any(label.ink == "ghost" for label in chart.plots[0].labels)


def test_a_ghost_on_other_axes_is_not_drawn_and_says_so():
    chart = chart_of("l2", preset("two-terms").replace(ghost={"terms": (1, 3)}))
    assert "its axes are different" in chart.ghost
    assert not named(chart, "ghost")


@pytest.mark.parametrize("name", presets())
def test_a_pinned_fit_survives_new_points_and_saving(name):
    before = Analysis(preset(name))
    if before.scene.inputs == 1:
        before = Analysis(point_moved(before, 0, 0.3, 2.0))
    later = resampled(Analysis(pinned(before))).replace(target="sin", degree=2, penalty="lp", p=np.inf, lam=9)
    reopened = decode(encode(later), "a")
    assert reopened == later
    assert Analysis(ghost_scene(Analysis(reopened))).fit.w == pytest.approx(before.fit.w)


def test_a_ghost_holds_no_imported_rows():
    table = Analysis(with_data(preset(), data_from_arrays([314159.0, 2, 3, 5], [271828.0, 1, 4, 3])))
    scene = pinned(Analysis(point_moved(table, 1, 2.5, 161803.0)))
    embedded = zlib.decompress(base64.b64decode("".join(re.findall(":(.*);", "".join(stamp(scene, False))))))
    assert b'"ghost": {' in embedded
    assert not re.search(b"314159|271828|161803|points", embedded)


@pytest.mark.parametrize(
    ("ghost", "words"),
    [({"lam": -1}, "at least 0"), ({"panels": "fit"}, "'panels'"), ({"points": [[1], [2]]}, "rows"), (3, "wrong form")],
)
def test_a_bad_ghost_is_explained(ghost, words):
    with pytest.raises(InputError, match=words):
        preset().replace(ghost=ghost)


def test_the_flags(tmp_path, capsys):
    words = ["export", "--panel", "strip", "--size", "600x400", "-o", str(tmp_path / "a.png")]
    assert main([*words, "--ghost", "lambda=0.1", "--ghost", "terms=2,9", "--strip-lambdas", "0,1e-3,2,50"]) == 0
    scene = load_figure(tmp_path / "a.png")
    ghost = ghost_scene(Analysis(scene))
    assert (ghost.lam, ghost.terms, scene.strip_lambdas) == (0.1, (2, 9), (0, 1e-3, 2, 50))
    assert main([*words, "--strip-lambdas", "1,2"]) == 2
    assert "four values" in capsys.readouterr().err
    with pytest.raises(InputError, match="no effect"):
        regviz.export(tmp_path / "a.png", panels="fit", strip_lambdas=np.arange(4.0))


def test_the_four_fits_take_the_users_values(window):
    window.store.edit(panels=("strip",))
    rest(window)
    type_into(window, "strip-lambdas-entry", "0.5, 3 7, 20")
    rest(window)
    chart = child(window, "strip").chart
    for lam, plot, fit in zip((0.5, 3, 7, 20), chart.plots, named(chart, "fit"), strict=True):
        expected = window.store.analysis.variant(lam=lam)
        assert plot.title == f"$λ$ = {lam}"
        assert fit.points[:, 1] == pytest.approx(expected.curves(expected.fit.w, fit.points[:, 0]))
