"""The names of a figure's parts are public, and no wording or colour decides them."""

import json
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.marks import Role
from regviz.charts.panels import PANELS, error
from regviz.files.lessons import Step
from regviz.files.presets import preset
from regviz.files.scenes import decode, encode
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.view.painting.text import FONTS

pytestmark = pytest.mark.usefixtures("qapp")


def table(names):
    random = np.random.default_rng(1)
    x = random.normal(size=(30, len(names)))
    y = x @ np.linspace(1, 2, len(names)) + random.normal(size=30)
    data = Data(x, y, tuple(names), source=Source(fingerprint="f"))
    return Scene(data=data, target=None, noise=0, intercept="free", degree=1, lam=1)


TWO = preset("two-terms")
SCENES = {
    "two terms": TWO,
    "lasso": TWO.replace(penalty="l1", lam=2),
    "elastic net": TWO.replace(penalty="elastic"),
    "star": TWO.replace(penalty="lp", p=0.5),
    "best subset": preset("overfit").replace(degree=5, penalty="l0", C=2),
    "overfit": preset("overfit"),
    "overlays": TWO.replace(show_other=True, show_gap=True, show_field=True, show_basins=True, probe=(0.3, 0.3)),
    "probe": TWO.replace(probe=(5, -5)),
    "early stop": preset("descent").replace(early_stop=True),
    "beliefs": TWO,
    "classes": preset("moons"),
    "one column": table(["dose"]).replace(degree=3, test_share=0.2),
    "two columns": table(["a", "b"]),
}
PINNED = tomllib.loads(Path(__file__).with_name("part_names.toml").read_text(encoding="utf-8"))
LONG = ["Annual household income", "Annual household debt", "neighbourhood[north-west]", "ratio: a to b"]


def figure_of(scene, panels):
    return Figure(Analysis(scene.replace(panels=panels.split())), FONTS, FigureOptions(width=900, height=560, dpi=72))


def names_in(figure):
    parts = [part for part in figure.parts if part.kind in ("mark", "label")]
    return {re.sub(r"-label-\d+$", "-label", part.name) for part in parts}


def hidden_in(figure):
    shown = {part: is_shown for panel in figure.panels.values() for part, is_shown in panel.shown.items()}
    return {part.name for part in shown if not shown[part] and part.role not in (Role.CURSOR, Role.HINT)}


@pytest.mark.parametrize(("scene", "panels"), [(scene, panels) for scene in PINNED for panels in PINNED[scene]])
@pytest.mark.usefixtures("few_trials")
def test_every_public_name_is_still_there(scene, panels):
    figure = figure_of(SCENES[scene], panels)
    assert set(PINNED[scene][panels].split()) <= names_in(figure)
    for panel in figure.panels.values():
        ids = {mark.id for plot in panel.draft.plots for mark in (*plot.still, *plot.marks)}
        assert all(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id) for id in ids)
        assert {entry.id for entry in panel.draft.key_entries} <= ids
        assert {label.id for plot in panel.draft.plots for label in plot.labels if label.is_tied} <= ids


def test_every_panel_has_pinned_names():
    assert PINNED["two terms"].keys() == PANELS.keys()


def test_rewording_a_label_keeps_its_name(monkeypatch):
    monkeypatch.setattr(error, "tr", lambda text, **values: text.replace("least", "lowest").format(**values))
    assert "lowest" in figure_of(TWO, "error").description
    assert hidden_in(figure_of(TWO.replace(hide="least-e-cv"), "error")) == {"least-e-cv", "least-e-cv-label"}


def test_each_column_has_its_own_curve_under_its_full_name():
    names = names_in(figure_of(table([*LONG, "pay[<=30K]", "pay[>30K]", "年龄"]), "path"))
    assert {name for name in names if name.startswith("path-") and not name.endswith("-label")} == {
        "path-annual-household-income",
        "path-annual-household-debt",
        "path-neighbourhood-north-west",
        "path-ratio-a-to-b",
        "path-pay-30k",
        "path-pay-30k-2",
        "path-年龄",
    }


def test_a_column_that_is_named_like_furniture_is_drawn():
    assert "descent.3.cursor" in {
        part.address for part, _, _ in figure_of(table(["cursor", "b"]), "descent").panels["descent"].marks
    }


def saved_as(version, scene, with_rows=True):
    opened = decode(json.dumps(json.loads(encode(scene, with_rows)) | {"version": version}).encode(), "old")
    return opened if with_rows else opened.complete(scene.data)


@pytest.mark.parametrize("with_rows", [True, False])
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("panel", "old", "curves"),
    [
        ("path", "path.path-annual-hou", ["path-annual-household-income", "path-annual-household-debt"]),
        ("path", "path-neig-north-west", ["path-neighbourhood-north-west"]),
        ("path", "path.path-ratio", ["path-ratio-a-to-b"]),
        ("descent", "descent.3.annual-household", ["annual-household-income", "annual-household-debt"]),
        ("descent", "neighbourho-north-west", ["neighbourhood-north-west"]),
    ],
)
def test_a_shortened_name_in_an_older_scene_hides_the_same_curves(panel, old, curves, version, with_rows):
    opened = saved_as(version, table(LONG).replace(hide=old), with_rows)
    assert {name.removesuffix("-label") for name in hidden_in(figure_of(opened, panel))} == set(curves)


def test_older_labels_stay_moved_and_kept_and_other_names_are_left_alone():
    moved = {"path.path-annual-hou-label-2": (3, 4), "path.path-ratio-label": (5, 6), "l2.w-reg-label": (7, 8)}
    scene = table(LONG).replace(moved=moved, keep=["path-ratio-label", "cursor"], hide="target")
    opened = saved_as(2, scene)
    assert dict(opened.moved) == {
        "path.path-annual-household-debt-label": (3, 4),
        "path.path-ratio-a-to-b-label": (5, 6),
        "l2.w-reg-label": (7, 8),
    }
    assert (opened.keep, opened.hide) == (("path-ratio-a-to-b-label", "cursor"), ("target",))
    assert saved_as(3, scene).moved == scene.moved


def test_a_lesson_may_use_a_shortened_name_or_a_full_one():
    step = Step(title="t", text="t", scene={"hide": ["path.path-ratio", "path.path-pay-30k"]})
    step._start = table([*LONG, "pay[<=30K]", "pay[>30K]"])
    assert step.opening().hide == ("path.path-ratio-a-to-b", "path.path-pay-30k")
