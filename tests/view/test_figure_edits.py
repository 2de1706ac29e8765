"""Titles, hidden parts and moved labels: from the preview, the command line and Python."""

import itertools

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import regviz
from regviz.charts.captions import caption
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.marks import Line
from regviz.charts.panels import PANELS
from regviz.charts.style.markup import plain
from regviz.charts.style.notation import LIN
from regviz.cli import main
from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.figures import load_figure
from regviz.files.presets import preset
from regviz.files.scenes import decode, encode
from regviz.language import set_language
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.view.export.formats import image
from regviz.view.painting.text import FONTS
from tests.view.driving import child, click, click_at, command, drag, wait_until, when_dialog_opens
from tests.view.exporting import Exporter

pytestmark = pytest.mark.usefixtures("qapp")
COLUMN = FigureOptions(width=510, height=420, dpi=150, font_size=7)
SLIDE = FigureOptions(width=960, height=540, dpi=72)


def painted(panels, options=SLIDE, frozen=False, start="two-terms", **settings):
    figure = Figure(Analysis(preset(start).replace(panels=panels.split(), **settings)), FONTS, options, frozen)
    figure.picture = image(figure)
    return figure


def drawn(figure):
    return {part.address for part, is_shown in figure.parts.items() if is_shown}


@pytest.mark.parametrize("panel", PANELS)
def test_names_do_not_depend_on_the_language_and_each_hides_its_part(panel):
    settings = {"penalty": "l1", "lam": 2}
    figure = painted(panel, **settings)
    set_language("zh")
    try:
        assert set(painted(panel, **settings).parts) == set(figure.parts)
    finally:
        set_language("en")
    bare = painted(panel, **settings, hide=[part.address for part in figure.parts])
    chart = bare.charts[panel][1]
    assert not drawn(bare)
    assert not [*chart.title_lines, *chart.keys, *(m for p in chart.plots for m in (*p.still, *p.marks, *p.labels))]


def test_a_mark_takes_its_label_and_key_entry_with_it_but_a_label_goes_alone():
    usual = drawn(painted("fit l2"))
    figure = painted("fit l2", hide=["descent", "l2.w-reg-label", "fit.target"])
    assert usual - drawn(figure) == {"l2.descent", "l2.descent-label", "l2.w-reg-label", "fit.target"}
    assert ["target" in chart.description for _, chart in figure.charts.values()] == [False, True]


def test_a_figure_has_no_furniture_unless_it_is_kept_or_moves():
    def furniture(figure):
        return drawn(figure) & {"path.cursor", "path.knots", "path.hint"}

    figure = painted("path", penalty="l1")
    assert not furniture(figure)
    assert "knots" not in figure.description
    assert "λ = 0.7" in figure.description
    assert furniture(painted("path", penalty="l1", keep=["cursor", "hint"])) == {"path.cursor", "path.hint"}
    assert furniture(painted("path", penalty="l1", frozen=True)) == {"path.cursor"}
    assert furniture(painted("path", ghost={"lam": 3})) == {"path.cursor"}
    assert not furniture(painted("path", ghost={"penalty": "l1"}))


def test_titles():
    def titles(panels, **settings):
        figure = painted(panels, **settings)
        return [plain(line, LIN) for line in [*figure.heading, *(chart.title for _, chart in figure.charts.values())]]

    assert titles("path l2", penalty="l1") == ["Weight paths: L1 (lasso)", "L2 constraint"]
    assert titles("matrices", penalty="l1") == ["The normal equations: L2 (ridge)"]
    assert titles("path", title="$5 or $x_1") == ["$5 or $x_1"]
    assert titles("fit l2", title="Both", titles={"l2.title": "Circle"}) == ["Both", "Fit: L2 (ridge)", "Circle"]
    assert titles("fit l2", title="") == ["", ""]


def test_a_caption_claims_no_noise_level_for_a_table():
    scene = with_data(preset(), data_from_arrays([1.0, 2, 3, 5], [2.0, 1, 4, 3]))
    assert "σ" not in caption(Analysis(scene))
    assert "added noise $σ^2$ = 0.5" in caption(Analysis(scene.replace(noise=0.5))).replace("\u00a0", " ")


def test_the_command_line_and_python_agree_and_add_to_a_saved_figure(tmp_path, capsys):
    first, second, third = (tmp_path / f"{name}.png" for name in "abc")
    regviz.export(first, panels="fit", size="600x400", title="Mine", hide="target", titles={"x-title": "dose"})
    words = ["--panel=fit", "--size=600x400", "--title=Mine", "--hide=target", "--retitle", "x-title", "dose", "-o"]
    assert main(["export", *words, str(second)]) == 0
    assert first.read_bytes() == second.read_bytes()
    assert main(["export", str(first), "--hide", "points", "-o", str(third)]) == 0
    assert (load_figure(third).hide, load_figure(third).title) == (("target", "points"), "Mine")
    assert main(["export", str(first), "--panel", "d-eff", "-o", str(third)]) == 0  # a saved name may be stale
    assert main(["export", "--panel", "l2", "--hide", "curve", "-o", str(third)]) == 2
    complaint = capsys.readouterr().err
    assert all(word in complaint for word in ("'curve'", "contours", "w-reg-label"))
    with pytest.raises(InputError, match="Choose from fit: title, x-title, y-title"):
        regviz.export(third, panels="fit", titles={"points": "no"})


@pytest.mark.parametrize("options", [SLIDE, COLUMN.model_copy(update={"font_size": 5})])
@pytest.mark.parametrize("panels", ["fit weights l2 l1", "fit error path d-eff"])
def test_plots_in_a_grid_align(panels, options):
    rects = [
        chart.plots[0].rect._replace(
            left=place.left + chart.plots[0].rect.left, top=place.top + chart.plots[0].rect.top
        )
        for place, chart in painted(panels, options.model_copy(update={"columns": 2})).charts.values()
    ]
    for one, other in (rects[:2], rects[2:]):
        assert (one.top, one.bottom) == (other.top, other.bottom)
    assert (rects[0].left, rects[1].left) == (rects[2].left, rects[3].left)


def test_the_four_fits_are_of_one_size():
    widths = [plot.rect.width for plot in painted("strip").charts["strip"][1].plots]
    assert max(widths) - min(widths) <= 1


def test_a_column_drops_minor_labels_that_would_cover_a_curve():
    figure = painted("path", COLUMN, start="overfit", penalty="l1", highlight="all")
    plot = figure.charts["path"][1].plots[0]
    assert 0 < len(plot.placed) < len(plot.labels)
    lines = [plot.to_page(mark.points) for mark in plot.still if isinstance(mark, Line) and mark.style.width > 1]
    dense = np.vstack([np.linspace(line[:-1], line[1:], 20).reshape(-1, 2) for line in lines])
    for _, box in plot.placed:
        assert not (np.abs(dense - (box.left + box.width / 2, box.top + box.height / 2)) < (4, 3)).all(axis=1).any()
    for (_, one), (_, other) in itertools.combinations(plot.placed, 2):
        assert min(one.right, other.right) <= max(one.left, other.left) or abs(one.top - other.top) >= one.height
    kept = painted("path", COLUMN, start="overfit", penalty="l1", highlight="all", keep="labels")
    assert len(kept.charts["path"][1].plots[0].placed) == len(plot.labels)


class Lecturer:
    def __init__(self, dialog):
        self.dialog, self.preview = dialog, dialog.preview
        self.wait()

    def wait(self):
        wait_until(lambda: self.preview.figure is not None and self.preview.figure.scene == self.dialog.scene())

    def chart(self, panel):
        self.wait()
        return self.preview.figure.charts[panel][1]

    def at(self, panel, x, y):
        place = self.preview.figure.charts[panel][0]
        return self.preview.on_widget(place.left + x, place.top + y)

    def middle(self, panel, rect):
        return self.at(panel, rect.left + rect.width / 2, rect.top + rect.height / 2)

    def label(self, panel, name):
        return self.middle(panel, next(box for label, box in self.chart(panel).plots[0].placed if label.name == name))

    def on_mark(self, panel, name, place):
        plot = self.chart(panel).plots[0]
        mark = next(mark for mark in (*plot.still, *plot.marks) if mark.id == name)
        return self.at(panel, *place(plot.to_page(mark.points)))

    def retitle(self, panel, words, key=Qt.Key.Key_Return):
        click_at(self.preview, self.middle(panel, self.chart(panel).places[None, "title"]))
        editor = child(self.dialog, "title-editor")
        QTest.keyClick(editor, Qt.Key.Key_Delete)
        QTest.keyClicks(editor, words)
        QTest.keyClick(editor, key)

    def tick(self, name):
        user = Exporter(self.dialog)
        assert user.rows[name].checkState(0) == Qt.CheckState.Unchecked
        user.tick(user.rows[name])


def test_editing_in_the_preview(window, tmp_path, choose_file):
    command(window, "preset-two-terms")

    def edit(dialog):
        user = Lecturer(dialog)
        user.retitle("fit", "Mine")
        user.retitle("weights", "")
        user.retitle("l1", "Never mind", Qt.Key.Key_Escape)
        assert [user.chart(panel).title for panel in ("fit", "weights", "l1")] == ["Mine", "", "L1 constraint"]
        click_at(user.preview, user.on_mark("fit", "unregularized", lambda points: points[len(points) * 2 // 5]))
        click_at(user.preview, user.on_mark("l2", "descent", lambda points: 0.3 * points[0] + 0.7 * points[1]))
        click_at(user.preview, user.label("l1", "l1.w-lin-label"))
        assert dialog.scene().hide == ("weights.title", "fit.unregularized", "l2.descent", "l1.w-lin-label")
        click(dialog, "undo-edit")
        user.tick("l2.descent")
        start, way = user.label("l2", "l2.w-reg-label"), QPointF(-50, 30)
        drag(user.preview, start, start + way, during=user.wait)
        assert (user.label("l2", "l2.w-reg-label") - start - way).manhattanLength() < 1
        click(dialog, "save")

    choose_file(tmp_path / "a.svg")
    when_dialog_opens(edit)
    command(window, "export")
    scene = window.store.scene
    assert (scene.hide, scene.titles) == (("weights.title", "fit.unregularized"), (("fit.title", "Mine"),))
    assert list(dict(scene.moved)) == ["l2.w-reg-label"]
    assert load_figure(tmp_path / "a.svg").replace(views=()) == scene == decode(encode(scene), "a")
    assert child(window, "fit").chart.title == "Fit"

    for closing, hide in (
        (lambda dialog: dialog.reject(), scene.hide),
        (lambda dialog: click(dialog, "keep-edits"), ()),
    ):
        when_dialog_opens(lambda d, closing=closing: (Lecturer(d), click(d, "reset-edits"), Lecturer(d), closing(d)))
        command(window, "export")
        assert window.store.scene.hide == hide
