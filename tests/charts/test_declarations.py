"""Panels declare what they need and add to others, and nothing else knows them by name."""

import ast
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

import regviz
from regviz.charts.camera import Viewport
from regviz.charts.company import Overlay
from regviz.charts.panels import PANELS, build_chart, company_of
from regviz.files.arrays import data_from_arrays
from regviz.files.presets import preset
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.jobs import InlineWorker
from regviz.model.penalties import REGIONS
from regviz.model.scene import Scene
from tests.typesetter import TYPESETTER

PACKAGE = Path(regviz.__file__).parent
SMALL = Scene(n=8, degree=2, lam=0.5)
SCENES = {
    "ridge": SMALL,
    "elastic net": SMALL.replace(penalty="elastic"),
    "elastic net at its end": SMALL.replace(penalty="elastic", l1_ratio=0),
    "star": SMALL.replace(penalty="lp", p=0.5),
    "best subset": SMALL.replace(penalty="l0", C=2, noise_curves="own"),
    "one weight": SMALL.replace(degree=0),
    "six weights": SMALL.replace(degree=5),
    "twins": SMALL.replace(target="twins", noise_curves="own"),
    "table": with_data(SMALL, data_from_arrays([1, 2, 3, 5, 8], [2, 1, 4, 3, 7])).replace(degree=2, noise_curves="own"),
    "classes": preset("blobs").replace(n=12, degree=1, folds=2),
    "classes by least squares": preset("blobs").replace(n=12, degree=1, loss="squared"),
}
AVERAGING = {"bias-variance", "capacity", "noise-curves"}
CURVES = {"band", "basis", "constraints", "draws"}
PLANES = {*REGIONS, "bowl", "posterior"}
REFUSED = {
    "ridge": set(),
    "elastic net": {"capacity"},
    "elastic net at its end": set(),
    "star": {"capacity", "draws", "posterior"},
    "best subset": {*PLANES, *AVERAGING, "band", "descent", "descent-errors", "draws", "matrices", "shrinkage"},
    "one weight": PLANES,
    "six weights": {"matrices"},
    "twins": {*CURVES, "capacity", "noise-curves", "strip"},
    "table": {*AVERAGING, "benefit"},
    "classes": {*CURVES, "bias-variance", "capacity", "lp", "matrices", "posterior", "shrinkage"},
    "classes by least squares": {*CURVES, "bias-variance", "capacity", "posterior"},
}


class Started(Exception):
    pass


class Impatient(InlineWorker):
    """It stops a panel at its first slow job, by which time the panel has accepted the scene."""

    def progress(self, job, wait=True):
        raise Started


def chart_of(name, scene, worker=None):
    return build_chart(name, Analysis(scene, worker or InlineWorker()), TYPESETTER, (600, 400), defaultdict(Viewport))


@pytest.mark.parametrize("scene", SCENES)
def test_a_panel_draws_exactly_the_scenes_that_it_says_it_can(qapp, scene):
    assert {name for name, panel in PANELS.items() if panel.refusal(SCENES[scene])} == REFUSED[scene]
    for name, panel in PANELS.items():
        try:
            chart = chart_of(name, SCENES[scene], Impatient() if name in AVERAGING else None)
        except Started:
            continue
        assert chart.refusal == panel.refusal(SCENES[scene]), name


def test_an_overlay_follows_the_declaration_and_not_the_name(qapp, monkeypatch):
    monkeypatch.setitem(PANELS, "walk", PANELS["descent"])
    assert "step 2" in chart_of("fit", SMALL.replace(panels=("fit", "walk"))).description
    assert company_of(SMALL.replace(panels=("fit", "walk"), early_stop=True)).stops_early
    assert not company_of(SMALL.replace(panels=("fit", "walk", "error"), early_stop=True)).stops_early
    monkeypatch.setitem(PANELS, "descent", replace(PANELS["descent"], overlays=()))
    assert "step 2" not in chart_of("fit", SMALL.replace(panels=("fit", "descent"))).description


def test_a_panel_that_is_refused_adds_no_overlay():
    panels = "fit", "posterior"
    assert company_of(SMALL.replace(panels=panels)).overlays == {Overlay.BELIEFS}
    assert not company_of(SCENES["star"].replace(panels=panels)).overlays


def statements(*folders):
    """Yield every simple statement and every condition, with its file."""
    for folder in folders:
        for path in (PACKAGE / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.stmt) and not hasattr(node, "body"):
                    yield path, node
                elif isinstance(node, ast.If | ast.While | ast.For):
                    yield path, node.iter if isinstance(node, ast.For) else node.test


def test_no_panel_looks_at_which_others_are_on_show():
    assert not [
        (path.name, node.lineno)
        for path, statement in statements("charts/panels", "charts/plots")
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute)
        and node.attr in ("panels", "regions")
        and not ast.unparse(node.value).endswith("company")
        and path != PACKAGE / "charts/panels/__init__.py"
    ]


def test_nothing_below_the_charts_names_a_panel():
    """Words such as "fit" have other uses, so they count only where panels are spoken of."""
    naming = {
        ast.unparse(statement)
        for _, statement in statements("model", "files")
        if "panel" in ast.unparse(statement).lower()
        and any(isinstance(node, ast.Constant) and node.value in PANELS for node in ast.walk(statement))
    }
    (default,) = naming  # the scene format says what a file without the setting means
    assert default.startswith("panels: tuple[PanelEntry, ...] = Field(default=")


def test_a_sweep_of_the_step_is_refused_without_a_panel_that_reads_it(qapp, tmp_path):
    for name in ("steps.gif", "steps.html"):
        with pytest.raises(regviz.InputError, match="needs the panel descent"):
            regviz.export(tmp_path / name, panels="fit", sweep="step", frames=2)
