import csv
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter
from PySide6.QtWidgets import QApplication

import regviz
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.panels import PANELS
from regviz.charts.style.theme import POINTS_PER_EM
from regviz.cli import main
from regviz.files.figures import load_figure
from regviz.files.presets import preset
from regviz.files.scenes import AwaitingData
from regviz.model.analysis import Analysis
from regviz.view.export.formats import write_figure
from regviz.view.export.numbers import write_numbers
from regviz.view.painting.text import FONTS
from tests.view.driving import child, click, command, settle, wait_until, when_dialog_opens
from tests.view.exporting import Exporter

pytestmark = pytest.mark.usefixtures("qapp")
X, Y = [1.0, 2, 3, 5, 8], [271828.0, 5, 1, 4, 2]


def pixels(path, size):
    """As an outside program draws the file."""
    drawn = path.with_name(f"{path.suffix[1:]}-drawn.png")
    if sys.platform != "linux" and not (shutil.which("rsvg-convert") and shutil.which("pdftoppm")):
        pytest.skip("needs librsvg and poppler")
    if path.suffix == ".svg":
        subprocess.run(["rsvg-convert", "-w", str(size[0]), "-h", str(size[1]), "-o", drawn, path], check=True)
    elif path.suffix == ".pdf":
        scale = ["-scale-to-x", str(size[0]), "-scale-to-y", str(size[1])]
        subprocess.run(["pdftoppm", "-png", "-singlefile", *scale, path, drawn.with_suffix("")], check=True)
    with Image.open(path if path.suffix == ".png" else drawn) as picture:
        return np.array(picture.convert("RGB").resize(size, Image.LANCZOS).filter(ImageFilter.GaussianBlur(2)), float)


def difference(one, other):
    """As a share of the ink on the page."""
    return np.abs(one - other).sum() / np.abs(one - one[0, 0]).sum()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"lam": 0, "degree": 30, "n": 31, "theme": "dark"},
        {"panels": ("error", "path", "bowl", "band"), "penalty": "l1"},
    ],
)
def test_the_three_formats_look_alike(tmp_path, settings):
    paths = [tmp_path / f"a.{suffix}" for suffix in ("png", "svg", "pdf")]
    for path in paths:
        regviz.export(path, **settings)
    png, svg, pdf = (pixels(path, (1920, 1080)) for path in paths)
    assert difference(png, svg) < 0.12
    assert difference(png, pdf) < 0.2
    assert b"<image" not in paths[1].read_bytes()
    assert b"/Subtype /Image" not in paths[2].read_bytes()


def test_an_export_looks_like_the_screen(window, tmp_path):
    view = child(window, "l2")
    size = view.width(), view.height()
    view.grab().save(str(tmp_path / "screen.png"))
    options = FigureOptions(width=3 * size[0], height=3 * size[1], dpi=288, font_size=POINTS_PER_EM)
    write_figure(
        Figure(Analysis(window.documents.snapshot().replace(panels=("l2",))), FONTS, options, frozen=True),
        tmp_path / "a.png",
    )
    assert difference(pixels(tmp_path / "screen.png", size), pixels(tmp_path / "a.png", size)) < 0.15


def test_proportions_hold_at_every_size(tmp_path):
    for name, factor in (("small", 1), ("large", 3)):
        regviz.export(tmp_path / f"{name}.png", width=1200 * factor, height=800 * factor)
    assert difference(*(pixels(tmp_path / f"{name}.png", (1200, 800)) for name in ("small", "large"))) < 0.1


def test_a_transparent_background(tmp_path):
    regviz.export(tmp_path / "a.png", transparent=True, caption=True, panels="l1")
    with Image.open(tmp_path / "a.png") as picture:
        assert (picture.getpixel((2, 2))[3], picture.getextrema()[3][1]) == (0, 255)


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_figures_reopen_without_leaking(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    regviz.export(path, preset="five-points", C=3)
    assert load_figure(path) == preset("five-points").replace(C=3)
    regviz.export(path, X, Y, lam=2)
    assert isinstance(load_figure(path), AwaitingData)
    assert b"271828" not in path.read_bytes()
    regviz.export(path, X, Y, lam=2, embed_data=True)
    assert load_figure(path).data.y.tolist() == Y


def test_the_dialog_exports_and_the_figure_asks_for_its_table(window, tmp_path, choose_file):
    (tmp_path / "secret.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True)))
    window.documents.open(tmp_path / "secret.csv")
    scene = window.store.scene

    def fill_in(dialog):
        wait_until(lambda: not dialog.preview.pixmap().isNull())
        before = dialog.preview.pixmap().toImage()
        user = Exporter(dialog)
        user.remove(1)
        user.go_to("Output")
        user.choose("size", "full width")
        wait_until(lambda: dialog.preview.pixmap().toImage() != before)
        click(dialog, "save")

    choose_file(tmp_path / "a.png", tmp_path / "secret.csv")
    when_dialog_opens(fill_in)
    command(window, "export")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (4200, 2700)
    assert "secret" not in repr(load_figure(tmp_path / "a.png"))
    command(window, "preset-two-weights")
    (tmp_path / "sent").mkdir()
    assert window.documents.open((tmp_path / "a.png").rename(tmp_path / "sent" / "a.png"))
    assert window.store.scene == scene.replace(panels=("fit", "l2", "l1"))


def test_an_unwritable_export_is_explained(window, tmp_path, choose_file):
    choose_file(tmp_path / "nowhere" / "a.svg")
    when_dialog_opens(lambda dialog: click(dialog, "save"))
    command(window, "export")
    assert "Cannot write" in child(window, "message").text()


def test_the_clipboard(window):
    command(window, "copy")
    assert QApplication.clipboard().image().width() == 1920
    command(window, "copy-python")
    assert "Ridge(alpha=2.0" in QApplication.clipboard().text()
    calls = []
    when_dialog_opens(lambda dialog: (calls.append(child(dialog, "scikit-learn").text()), dialog.accept()))
    command(window, "code")
    settle()
    assert calls == ["Ridge(alpha=2.0, solver='svd', fit_intercept=False).fit(Z, y)"]


@pytest.mark.parametrize("control", ["lambda", "C", "noise"])
def test_sweeps(tmp_path, control):
    words = ["export", "--sweep", control, "--frames", "5", "--size", "800x500", "-o"]
    assert main([*words, str(tmp_path / "a.gif")]) == main([*words, str(tmp_path / "f.png")]) == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.info["loop"]) == (8, 0)
    scenes = [load_figure(tmp_path / f"f-00{index}.png") for index in range(1, 6)]
    values = [getattr(scene, {"lambda": "lam"}.get(control, control)) for scene in scenes]
    assert values == sorted(set(values))
    assert len({(scene.views, scene.plane) for scene in scenes}) == 1


@pytest.mark.parametrize("panel", PANELS)
def test_every_panel_exports_a_picture_and_its_numbers(tmp_path, panel):
    analysis = Analysis(preset().replace(degree=3, panels=(panel,)))
    figure = Figure(analysis, FONTS, FigureOptions())
    write_figure(figure, tmp_path / "a.svg")
    assert figure.charts[panel][1].plots
    write_numbers(analysis, panel, tmp_path / "a.csv")
    header, *rows = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert np.isfinite(float(rows[-1][-1] or rows[0][-1] or rows[1][-1]))
    if panel == "weights":
        assert [float(row[header.index("L2")]) for row in rows] == analysis.fit.w.tolist()


def test_users_names_stay_text(tmp_path):
    names = ["=SUM(A1)", "<script>&$x_1$"]
    x = np.column_stack([X, np.square(X)])
    regviz.export(tmp_path / "a.svg", x, Y, x_names=names, y_name="@y", embed_data=True)
    tree = ElementTree.parse(tmp_path / "a.svg")
    assert not [node for node in tree.iter() if "script" in node.tag]
    assert names[1] in "".join(tree.getroot().itertext())
    for panel, cell in (("weights", '"\'=SUM(A1)"'), ("path", '"\'=SUM(A1)"'), ("fit", '"\'@y"')):
        write_numbers(Analysis(load_figure(tmp_path / "a.svg")), panel, tmp_path / "a.csv")
        assert cell in (tmp_path / "a.csv").read_text(encoding="utf-8-sig")
