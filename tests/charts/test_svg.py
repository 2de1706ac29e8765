"""The SVG writer: what its files hold, and that it needs no toolkit."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import regviz
from regviz.charts.panels import PANELS
from tests.view.test_export import difference, pixels

SVG = "{http://www.w3.org/2000/svg}"
X = np.linspace(0, 3, 20)
Y = np.sin(2 * X) + np.random.default_rng(0).normal(0, 0.3, 20)
WITHOUT_QT = """
import sys
sys.modules["PySide6"] = None  # so that importing it fails
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.sweep import sweep_page
from regviz.charts.svg.document import svg_document
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.jobs import ignore_progress

class Fonts:
    def width(self, text, face):
        return len(text) * face.size / 2

    def outline(self, text, face):
        return "M0 0L1 1"

analysis = Analysis(preset("two-terms"))
assert b"<circle" in svg_document(Figure(analysis, Fonts(), FigureOptions()))
assert b"<circle" in sweep_page(analysis, Fonts(), FigureOptions(), "C", 2, ignore_progress)
"""


@pytest.fixture
def drawn(qapp, tmp_path):
    def root(x, y, **settings):
        regviz.export(tmp_path / "a.svg", x, y, panels="fit", degree=1, lam=1, **settings)
        return ElementTree.parse(tmp_path / "a.svg").getroot()

    return root


def test_a_figure_and_a_page_are_written_without_qt():
    subprocess.run([sys.executable, "-c", WITHOUT_QT], check=True, timeout=120)


@pytest.mark.parametrize(("first", "theme"), [(0, "light"), (1, "dark"), (2, "light")])
@pytest.mark.usefixtures("few_trials")
def test_every_panel_looks_as_it_does_in_a_png(qapp, tmp_path, first, theme):
    figure = regviz.figure(degree=3, panels=list(PANELS)[first::3], columns=3, size="1920x1200", theme=theme)
    for name in ("a.png", "a.svg"):
        figure.save(tmp_path / name)
    assert difference(*(pixels(tmp_path / name, (1920, 1200)) for name in ("a.png", "a.svg"))) < 0.15


def test_a_file_has_its_size_in_print_and_its_text_as_outlines(drawn):
    root = drawn(X, Y, width=1500, height=900, dpi=300)
    assert (root.get("width"), root.get("height")) == ("127mm", "76.2mm")
    assert not list(root.iter(f"{SVG}text"))
    assert len([path for path in root.iter(f"{SVG}path") if "C" in path.get("d")]) > 10
    clips = [clip.get("id") for clip in root.iter(f"{SVG}clipPath")]
    used = [re.fullmatch(r"url\(#(.*)\)", group.get("clip-path"))[1] for group in root.iterfind(".//*[@clip-path]")]
    assert clips == used and len(set(clips)) == len(clips) > 0


def test_points_are_drawn_where_the_data_put_them_in_no_order_of_the_tables(drawn):
    def centres(root):
        return [(float(dot.get("cx")), float(dot.get("cy"))) for dot in root.iter(f"{SVG}circle")]

    found = centres(drawn(X, Y))
    assert found == centres(drawn(X[::-1], Y[::-1]))
    across, down = np.array(sorted(found[-len(X) :])).T  # any before them belong to the key
    assert np.corrcoef(X, across)[0, 1] == pytest.approx(1, abs=1e-7)
    assert np.corrcoef(Y, down)[0, 1] == pytest.approx(-1, abs=1e-7)


def test_a_transparent_file_has_no_paper(drawn):
    def first_fill(root):
        return next(root.iter(f"{SVG}g")).get("fill")

    assert first_fill(drawn(X, Y)) == "#ffffff" != first_fill(drawn(X, Y, transparent=True))
