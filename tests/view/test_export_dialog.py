"""The export dialog makes the textbooks' figures, without a part's name being typed."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from regviz.cli import main
from regviz.files.documents import load_document
from regviz.files.presets import preset
from regviz.view.dialogs.export import ExportDialog
from tests.view.driving import child, command, press, settle, when_dialog_opens
from tests.view.exporting import PAGES, Exporter

INPUTS = "income", "limit", "rating", "cards", "age", "school", "student", "married"
FOUR = "income", "limit", "rating", "student"
HIGHLIGHTS = " ".join(f"--highlight {name}" for name in FOUR)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    x = random.normal(size=(60, len(INPUTS)))
    y = x @ np.array([-3, 4, 2, 0.3, -0.2, 0, 1.5, 0]) + 2 * random.normal(size=60)
    np.savetxt(tmp_path / "d.csv", np.c_[x, y], "%.4f", ",", header=",".join([*INPUTS, "y"]), comments="")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def user(launch):
    """Opens the dialog on a scene, without waiting for it to close."""
    dialogs = []

    def opened(scene=None):
        window = launch(scene)
        dialogs.append(dialog := ExportDialog(window.store.scene, window.exports.options, window.store.worker, window))
        dialog.show()
        settle()
        return Exporter(dialog)

    yield opened
    for dialog in dialogs:
        dialog.reject()


def in_the_book(user, notation):
    user.go_to("Parts")
    user.choose("figure-notation", notation)
    user.toggle("plain")


def in_a_row(user):
    user.go_to("Output")
    user.choose("size", "A row")


def paths(user, penalty=None):
    user.show_only("Weight paths")
    user.highlight(*FOUR)
    if penalty:
        user.choose("panel-penalty", penalty)
    user.press("duplicate-panel")
    user.choose("panel-path-axis", "orm")
    in_the_book(user, "ISLR")


def diamond_and_circle(user):
    user.show_only("L2 constraint", "L1 constraint")
    user.press("panel-earlier")
    for panel in (0, 1):
        user.select(panel)
        user.limit("x", "-1.4", "2.4")
        user.limit("y", "-1.3", "3.1")
    in_the_book(user, "ISLR")


def thresholds(user):
    user.show_only("Shrinkage")
    user.choose("panel-penalty", "ridge")
    user.press("duplicate-panel")
    user.choose("panel-penalty", "lasso")
    in_the_book(user, "ISLR")
    for panel in (0, 1):
        user.tick(user.row("Plot 2", panel))


def validation_curve(user):
    user.show_only("Errors", "Weight paths")
    user.select(0)
    user.limit("x", "0.01", "100")
    in_the_book(user, "ISLR")


def regions(user):
    user.show_only("Lp constraint")
    for index, p in enumerate(["4", "2", "1", "0.5"]):
        if index:
            user.press("duplicate-panel")
        user.type("panel-p", p)
    in_the_book(user, "ISLR")
    in_a_row(user)


def three_fits(user, *lambdas):
    user.show_only("Fit")
    for index, lam in enumerate(lambdas):
        if index:
            user.press("duplicate-panel")
        user.type("panel-strength", lam)


def bishop(user):
    three_fits(user, "0", "1.5e-8", "1")
    user.choose("add-panel", "Errors")
    in_the_book(user, "Bishop")


def classifier(user):
    three_fits(user, "1e-8", "0.01", "30")
    in_the_book(user, "Lin")
    in_a_row(user)


TABLE, BOOK = "d.csv --all-inputs --y y", "--notation islr --plain"
GALLERY = {  # the window's scene, what is done in the dialog, and the options that give the same figure
    "ridge paths": (TABLE, paths, f"--panel path --panel path:path_axis=norm {HIGHLIGHTS} {BOOK}"),
    "lasso paths": (
        TABLE,
        lambda user: paths(user, "lasso"),
        f"--panel path:penalty=l1 --panel path:penalty=l1:path_axis=norm {HIGHLIGHTS} {BOOK}",
    ),
    "diamond and circle": ("--preset two-slopes", diamond_and_circle, f"--range x -1.4 2.4 --range y -1.3 3.1 {BOOK}"),
    "thresholds": (
        "--preset two-slopes",
        thresholds,
        f"--panel shrinkage:penalty=l2 --panel shrinkage:penalty=l1 --hide shrinkage.2 {BOOK}",
    ),
    "validation curve": (TABLE, validation_curve, f"--panel error --panel path --range error.x 0.01 100 {BOOK}"),
    "regions": (
        "--preset two-slopes --C 1",
        regions,
        f"--panel lp:p=4 --panel lp:p=2 --panel lp:p=1 --panel lp:p=0.5 --size row {BOOK}",
    ),
    "bishop": (
        "--preset bishop",
        bishop,
        "--panel fit:lambda=0 --panel fit:lambda=1.5e-8 --panel fit:lambda=1 --panel error --notation bishop --plain",
    ),
    "classifier": (
        "--preset wiggly-moons",
        classifier,
        "--panel fit:lambda=1e-8 --panel fit:lambda=0.01 --panel fit:lambda=30 --plain --size row",
    ),
}


def drawing(path):
    """Of each piece of text only the place is kept, because Qt's outlines vary by a 64th of a pixel."""
    drawn = re.sub(r"<metadata>.*", "", path.read_text(encoding="utf-8"))
    return re.sub(r'(<path transform="[^"]*") d="[^"]*"', r"\1", drawn).strip().split("<")


@pytest.mark.parametrize("name", GALLERY)
def test_each_figure_of_the_gallery_comes_out_as_its_command_draws_it(launch, folder, choose_file, name):
    start, work, options = GALLERY[name]
    assert main(["export", *start.split(), *["--embed-data"] * (start == TABLE), "-o", "start.svg"]) == 0
    assert main(["export", "start.svg", *options.split(), "-o", "command.svg"]) == 0
    window = launch(load_document(folder / "start.svg"))
    window.documents.snapshot = lambda: window.store.scene  # a command has no window whose views it could take

    def make(dialog):
        work(user := Exporter(dialog))
        assert not any(chart.refusal for _, chart in user.figure.charts.values())
        user.press("save")

    choose_file(folder / "dialog.svg")
    when_dialog_opens(make)
    command(window, "export")
    assert drawing(folder / "dialog.svg") == drawing(folder / "command.svg")


def test_parts_are_listed_in_words_under_their_panels_and_no_tick_moves_a_row(user):
    user = user(preset("two-terms").replace(panels=("l2", "shrinkage", "path")))
    parts = user.rows
    words = {address: item.text(0) for address, item in parts.items()}
    assert words["l2.contours"] == "Contours" and words["l2.w-lin-label"].startswith("Label: w_LIN")
    assert [parts[name].parent().text(0) for name in ("l2.title", "path.title")] == ["L2 constraint", "Weight paths"]
    for address in ("l2.w-reg", "l2.title", "shrinkage.1", "path.path-w-2"):
        user.tick(user.rows[address])
        assert address in user.figure.scene.hide
        assert list(user.rows) == list(words)
        assert user.rows[address].checkState(0) == Qt.CheckState.Unchecked
    assert user.rows["shrinkage.1.x-title"].isDisabled()
    user.toggle("plain")
    assert list(user.rows) == list(words)
    user.tick(user.rows["l2.descent"])
    assert user.rows["l2.descent"].checkState(0) == Qt.CheckState.Checked


@pytest.mark.parametrize("address", ["l2.contours", "l2.w-reg-label", "l2.x-title", "shrinkage.2"])
def test_hovering_a_row_lights_its_part_in_its_own_panel(user, address):
    user = user(preset("two-terms").replace(panels=("l2", "shrinkage")))
    item, unlit = user.rows[address], user.preview.grab().toImage()
    user.hover(item)
    lit = user.preview.grab().toImage()
    for name, (place, _) in user.figure.charts.items():
        corner = user.preview.on_widget(place.left + 2, place.top + 2).toPoint()
        size = user.preview.on_widget(place.right - 2, place.bottom - 2).toPoint() - corner
        area = corner.x(), corner.y(), size.x(), size.y()
        assert (lit.copy(*area) != unlit.copy(*area)) == address.startswith(name)
    QApplication.sendEvent(child(user.dialog, "figure-parts"), QEvent(QEvent.Type.Leave))
    assert user.preview.grab().toImage() == unlit


def test_the_paths_in_colour_start_ticked_whichever_panel_is_selected(user, folder):
    assert main(["export", *TABLE.split(), "--panel=weights", "--panel=path", "--embed-data", "-o", "a.svg"]) == 0
    user = user(load_document(folder / "a.svg"))
    assert user.highlighted == list(FOUR) and child(user.dialog, "whole-figure").isVisible()
    assert not child(user.dialog, "undo-edit").isEnabled()
    user.click_paths("age")
    assert set(user.figure.scene.highlight) == {*FOUR, "age"}
    user.click_paths(*FOUR, "age")
    assert user.highlighted == list(FOUR) and not user.figure.scene.highlight
    user.remove(1)
    assert not user.dialog.findChild(QWidget, "whole-figure").isVisible()


def test_panels_are_listed_in_the_books_words(user):
    user = user(preset("two-terms").replace(panels=("path",)))
    in_the_book(user, "ISLR")
    user.go_to("Panels")
    user.choose("add-panel", "Coefficients")
    assert user.panels == ["Coefficient paths", "Coefficients"]


def test_limits_are_typed_refused_with_a_reason_and_cleared(user):
    user = user(preset("overfit").replace(panels=("path",)))
    automatic = user.figure.charts["path"][1].plots[0].seen
    user.limit("x", "1e9", "1e10")  # for a moment the lower one is above the upper
    assert user.figure.charts["path"][1].plots[0].seen[:2] == pytest.approx((1e9, 1e10))
    for text, reason in (
        ("-1", "logarithmic"),
        ("ten", "must be a number"),
        ("1e11", "lower number"),
        ("nan", "lower"),
    ):
        user.type("x-low", text)
        assert reason in user.advice and user.dialog.isVisible()
        assert dict(user.dialog.scene().ranges) == {"path.x": (1e9, 1e10)}
    child(user.dialog, "x-low").selectAll()
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_Return):
        press(child(user.dialog, "x-low"), key)
    assert user.figure.charts["path"][1].plots[0].seen == automatic


def test_edits_follow_a_panel_that_is_copied_moved_or_removed(user):
    user = user(preset().replace(panels=("fit",), hide=["fit.target"]))
    user.press("duplicate-panel")
    user.limit("y", "-5", "5")
    user.press("panel-earlier")
    scene = user.dialog.scene()
    assert (set(scene.hide), dict(scene.ranges)) == ({"fit-1.target", "fit-2.target"}, {"fit-1.y": (-5, 5)})
    user.remove(0)
    assert user.dialog.scene() == preset().replace(panels=("fit",), hide=["fit.target"])
    assert not child(user.dialog, "remove-panel").isEnabled()
    user.press("undo-edit")
    assert user.dialog.scene() == scene


def test_a_panel_refuses_a_bad_strength_and_keeps_its_own(user):
    user = user(preset().replace(panels=("fit",)))
    user.type("panel-strength", "3")
    user.type("panel-strength", "-1")
    assert "at least 0" in user.advice and user.panels == ["Fit, λ = 3"]


@pytest.mark.parametrize("panels", [("Fit", "Weights"), ("Errors", "Weight paths"), ("Errors",)])
@pytest.mark.parametrize("types_first", [True, False])
def test_a_title_typed_for_other_panels_stays_with_them(window, panels, types_first):
    before, seen = window.store.scene, []

    def make(dialog):
        steps = [lambda: QTest.keyClicks(dialog.title, "Mine"), lambda: Exporter(dialog).show_only(*panels)]
        for step in steps if types_first else reversed(steps):
            step()
        Exporter(dialog).press("copy")

    when_dialog_opens(make)
    command(window, "export")
    assert window.store.scene == before

    def look_again(dialog):
        seen.extend([dialog.title.text(), *Exporter(dialog).panels])
        Exporter(dialog).press("keep-edits")

    when_dialog_opens(look_again)
    command(window, "export")
    assert seen == ["Mine", *panels]
    assert (window.store.scene.title, len(window.store.scene.panels)) == ("Mine", len(panels))


def test_edits_to_one_of_two_alike_panels_come_back_to_that_one(launch):
    window = launch(preset().replace(panels=("fit", "fit:lam=3"), hide=["fit-1.target", "fit-2.points"]))

    def edit(dialog):
        user = Exporter(dialog)
        user.limit("y", "-5", "5")
        user.tick(user.row("Data points"))
        QTest.keyClicks(dialog.title, "Strong")
        user.press("keep-edits")

    when_dialog_opens(edit)
    window.exports.figure("fit:lam=3")
    scene = window.store.scene
    assert (scene.hide, dict(scene.ranges)) == (("fit-1.target",), {"fit-2.y": (-5, 5)})
    assert (scene.title, dict(scene.titles)) == (None, {"fit-2.title": "Strong"})


@pytest.mark.parametrize("page", PAGES)
def test_the_dialog_is_complete_on_a_small_screen(user, page):
    user = user(preset("overfit").replace(panels=("path:penalty=lp",)))
    user.go_to(page)
    assert user.dialog.width() <= 1280 and user.dialog.minimumSizeHint().height() <= user.dialog.height() <= 680
    fields = [widget for widget in user.dialog.findChildren(QWidget) if widget.isVisible() and widget.accessibleName()]
    assert all(not widget.visibleRegion().isEmpty() for widget in fields)
