"""Panels with settings of their own, --set, --range, --highlight, hidden plots and the plain style."""

import numpy as np
import pytest

import regviz
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.plots.highlights import GREY
from regviz.charts.sketch import sketch
from regviz.cli import main
from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.documents import load_document
from regviz.files.examples import EXAMPLES
from regviz.files.presets import preset
from regviz.model.actions.edits import validated, with_data
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.launch import open_window
from regviz.view.painting.text import FONTS

pytestmark = pytest.mark.usefixtures("qapp")


def figure_of(scene, **options):
    return Figure(Analysis(scene), FONTS, FigureOptions(**options))


def marks_of(figure, panel, plot=0):
    drawn = figure.charts[panel][1].plots[plot]
    return {mark.id: mark for mark in (*drawn.still, *drawn.marks)}


@pytest.fixture
def exported(tmp_path):
    def export(*words):
        assert main(["export", *words, "-o", str(tmp_path / "figure.svg")]) == 0
        return figure_of(load_document(tmp_path / "figure.svg"))

    return export


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    x = random.normal(size=(40, 8))
    y = x @ [0, 5, 0, -4, 3, 0, 0.1, 2] + random.normal(size=40)
    return with_data(Scene(), data_from_arrays(x, y, x_names=list("abcdefgh")))


def test_one_panel_twice_draws_what_each_scene_would(exported):
    figure = exported("--panel", "fit:lambda=0.001", "--panel", "fit:lambda=30:degree=4", "--hide", "fit-2.target")
    for name, settings in ("fit-1", {"lam": 0.001}), ("fit-2", {"lam": 30, "degree": 4}):
        x, y = marks_of(figure, name)["fit"].points.T
        alone = Analysis(preset().replace(**settings))
        assert y == pytest.approx(alone.prepared.basis.features(x[:, None]) @ alone.fit.w)
    assert figure.charts["fit-2"][1].title.endswith("$Q$ = 4, $λ$ = 30")
    assert ["target" in marks_of(figure, name) for name in figure.charts] == [True, False]


def test_the_python_forms_give_the_same_scene(exported, tmp_path):
    typed = "--panel lp:p=4 --panel path --set across=9 --range path.x 0.1 10 --highlight w3 --plain"
    settings = {"across": 9, "ranges": {"path.x": (0.1, 10)}, "highlight": "w3", "plain": True}
    regviz.export(tmp_path / "call.svg", panels=[("lp", {"p": 4}), "path"], **settings)
    assert load_document(tmp_path / "call.svg") == exported(*typed.split()).scene


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--panel fit:lamda=1", "'lamda' is not a setting"),
        ("--panel fit:lambda=-1", "In the panel fit:lambda=-1: λ must be at least 0"),
        ("--panel fit:path_axis=norm", "path_axis would have no effect"),
        ("--panel fit:gamma=low-ordr", "γ must be one of uniform"),
        pytest.param("--panel fit:lambda=" + "9" * 5000, "99…: λ must be", id="long"),
        ("--panel fit:3", "written like lambda=0.1"),
        ("--panel fit --set show_field=true", ": show_field would have no effect"),
        ("--set data=1", "not a known setting"),
        ("--set lambda=1 --lambda 2", "given twice"),
        ("--panel path --range path.x 0 1", "logarithmic"),
        ("--panel path --range path.x 2 1", "from a lower value"),
        ("--panel l1 --range x 0 1e6 --range y 0 0.001", "Circles must stay round"),
        ("--panel l1 --range x 0 1e-200", "Circles must stay round"),
        ("--panel matrices --range x 0 1", "no panel has axes"),
        ("--panel path --range fit.x 1 2", "Choose from path.x, path.y"),
        ("--panel path --highlight w99", "no path is called 'w99'"),
        ("--panel shrinkage --hide shrinkage.3", "shrinkage.1, shrinkage.2"),
    ],
)
def test_a_slip_is_explained(words, cause, tmp_path, capsys):
    assert main(["export", *words.split(), "-o", str(tmp_path / "figure.png")]) != 0
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "cause"), [({"title": "Fit:degree=3"}, "needs a space"), ({"factors": [1j]}, "In the panel")]
)
def test_a_slip_in_a_python_panel_is_explained(settings, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        regviz.export(tmp_path / "figure.png", panels=[("fit", settings)])


def test_ranges_are_in_the_datas_units_and_keep_circles_round(exported):
    ranges = "--range path.x 0.01 100 --range y -1 1 --range l2.x -3 3"
    figure = exported("--preset", "two-terms", "--panel", "path", "--panel", "l2", *ranges.split())
    (path,), (plane,) = (chart.plots for _, chart in figure.charts.values())
    assert path.seen == pytest.approx((0.01, 100, -1, 1))
    assert plane.seen == (-3, 3, -1, 1)
    assert plane.rect.width == pytest.approx(3 * plane.rect.height)


def test_a_hidden_plot_leaves_its_room_to_the_other(exported):
    both, second = exported("--panel", "shrinkage"), exported("--panel", "shrinkage", "--hide", "shrinkage.1")
    before, (after,) = both.charts["shrinkage"][1].plots[1], second.charts["shrinkage"][1].plots
    assert after.y.label == before.y.label
    assert after.rect.width > 1.9 * before.rect.width
    assert "shrinkage.2.x-title" in {part.address for part in second.parts}


def test_the_plain_style_leaves_the_textbooks_marks_and_those_that_are_kept(exported):
    figure = exported("--preset", "two-terms", "--panel", "l1", "--plain", "--keep", "pull")
    assert marks_of(figure, "l1").keys() == {
        "region",
        "contours",
        "tangent-contour",
        "guides",
        "w-lin",
        "w-reg",
        "pull",
    }
    assert not figure.charts["l1"][1].status


@pytest.mark.parametrize(("highlight", "coloured"), [((), "bdeh"), (("A", "c"), "ac"), ("all", "abcdefgh")])
def test_the_few_paths_that_matter_are_coloured_and_named(table, highlight, coloured):
    figure = figure_of(table.replace(panels=["path"], highlight=highlight))
    ids = {f"path-{name}" for name in coloured}
    assert {id for id, mark in marks_of(figure, "path").items() if "path-" in id and mark.style != GREY} == ids
    assert {label.id for label in figure.charts["path"][1].plots[0].labels} == ids


@pytest.mark.parametrize(("penalty", "order"), [("l2", 2), ("l1", 1), ("lp", 1.5)])
def test_the_norm_axis_is_the_ratio_in_the_penaltys_norm(table, penalty, order):
    figure = figure_of(table.replace(panels=["path"], path_axis="norm", penalty=penalty))
    curves = np.array([marks_of(figure, "path")[f"path-{name}"].points[:-1] for name in "abcdefgh"])
    x, y = table.data.x, table.data.y
    unregularized = np.linalg.lstsq((x - x.mean(0)) / x.std(0), y - y.mean())[0]
    ratios = np.linalg.norm(curves[:, :, 1], order, axis=0) / np.linalg.norm(unregularized, order)
    assert curves[0, :, 0] == pytest.approx(ratios)


def test_a_table_under_several_sets_of_weights_is_drawn_as_groups(table):
    def dots(*panels, **options):
        figure = figure_of(table.replace(panels=panels), **options)
        return len(marks_of(figure, next(iter(figure.charts)))["training"].points)

    assert dots("fit", "path:path_axis=norm") == dots("fit", "fit:lam=9", embed_data=True) == 40
    assert dots("fit", "fit:lam=9") == dots("fit:penalty=l1", "fit") == 8
    with pytest.raises(InputError, match="hold out the same rows"):
        table.of_panel("fit:test_share=0.5")


def test_such_panels_open_in_the_window_and_in_a_page(tmp_path, qtbot):
    scene = preset("two-terms").replace(panels=["lp:p=4", "lp:p=0.5", "fit:lam=5", "fit:degree=2:terms=5"])
    window = open_window(scene)
    qtbot.addWidget(window)
    window.show()
    charts = [view.chart for view in window.grid.shown()]
    assert [bool(chart.plots) for chart in charts] == [True, True, True, False]
    assert "above the degree" in charts[3].refusal
    assert charts[2].title.endswith("$λ$ = 5")
    regviz.export(tmp_path / "page.html", panels=scene.panels[:3], preset="two-terms", frames=2)
    assert (tmp_path / "page.html").stat().st_size


def test_a_panel_with_a_model_of_its_own_is_validated_for_it(table, tmp_path):
    x, y = table.data.x, table.data.y
    regviz.export(tmp_path / "both.svg", x, y, panels=["error", "path:penalty=l1"], embed_data=True)
    scene = load_document(tmp_path / "both.svg")
    chosen = validated(Analysis(table.replace(penalty="l1"))).lam
    assert scene.of_panel(scene.panels[1]).lam == chosen != scene.lam
    assert marks_of(figure_of(scene), "path")["chosen"].points[:, 0] == pytest.approx([chosen, chosen])


def test_bishops_figures_give_the_logarithm_of_lambda():
    figure = figure_of(preset("bishop").replace(panels=["fit:lam=1.523e-8", "error"], notation="bishop", plain=True))
    assert figure.charts["fit"][1].title == "ln $λ$ = −18"
    ticks = figure.charts["error"][1].plots[0].frame.x_ticks
    values = [float(label.replace("−", "-")) for label in ticks.labels]
    assert np.exp(values) == pytest.approx(10.0 ** np.array(ticks.positions))


def test_a_leader_line_goes_with_its_label_and_a_ghost_stops_short_of_the_names(table):
    scene = table.replace(
        panels=["path"], penalty="l1", ghost={"penalty": "l2"}, hide=["path-b-label"], highlight=list("bdeh")
    )
    plot = figure_of(scene).charts["path"][1].plots[0]
    placed = sketch(plot, is_figure=True).labels
    assert {each.label.id for each in placed if each.leader} == {"path-d", "path-e", "path-h"}
    assert [mark.id for mark in plot.still].count("path-b") == 1
    ghosts = plot.to_page(np.vstack([mark.points for mark in plot.still if mark.id == "ghost"]))
    assert np.nanmin(ghosts[:, 0]) > max(each.rect.right for each in placed)


def test_a_range_of_x_alone_closes_in_on_the_curve(table):
    figure = figure_of(table.replace(panels=["error"], plain=True, ranges={"x": (0.01, 3)}))
    x, y = marks_of(figure, "error")["e-cv"].points.T
    _, _, bottom, top = figure.charts["error"][1].plots[0].seen
    in_view = y[(x >= 0.01) & (x <= 3)]
    assert bottom < in_view.min() < in_view.max() < top
    assert np.ptp(in_view) > 0.7 * (top - bottom)


@pytest.mark.parametrize("axis", ["lambda", "norm"])
def test_a_linear_models_paths_are_whole_with_a_name_at_each_end(axis):
    scene = with_data(Scene(), EXAMPLES["longley"].load()).replace(panels=["path"], path_axis=axis)
    labels = figure_of(scene).charts["path"][1].plots[0].labels
    ends = sorted(label.leads_to[1] for label in labels)
    assert ends == pytest.approx(sorted(Analysis(scene).unregularized.w[1:]), rel=0.03)


def test_panels_of_one_kind_keep_one_size_and_one_key():
    scene = preset().replace(panels=["fit:lam=0.1", "fit:lam=1", "fit:lam=9"], plain=True)
    for options, rows in ({"width": 1920, "height": 600}, 1), ({"columns": 2}, 2):
        places, charts = zip(*figure_of(scene, **options).charts.values(), strict=True)
        assert (len({place.top for place in places}), len({place.width for place in places})) == (rows, 1)
        assert [bool(chart.keys) for chart in charts] == [True, False, False]


def test_shrinkage_with_a_penalty_of_its_own_draws_no_other(exported):
    figure = exported("--panel", "shrinkage:penalty=l1", "--plain", "--hide", "shrinkage.2,status")
    assert marks_of(figure, "shrinkage").keys() == {"l1", "unregularized"}
