"""The manual's recipes for a panel, penalty, basis and loss work as written: one file and one registry line each."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from regviz.model.analysis import Analysis
from regviz.model.losses import LOSSES
from regviz.model.penalties import PENALTIES
from regviz.model.penalties.elastic import ElasticNet
from regviz.model.scene import Scene

ROOT = Path(__file__).parent.parent
RECIPES = re.findall(
    r"```python\n(# (\S+); in (\w+): (.*?)\n.*?)```",
    (ROOT / "docs/architecture.md").read_text(encoding="utf-8"),
    re.DOTALL,
)
USE = """
import numpy as np
from scipy.optimize import minimize
import regviz
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.charts.figures.figure import Figure
from regviz.view.export.formats import image
from regviz.charts.figures.options import FigureOptions
from regviz.charts.panels import PANELS, build_chart
from regviz.charts.camera import Cameras
from regviz.view.painting.text import FONTS
from regviz.view.platform import application

x = np.linspace(-1, 1, 9)
Z, y = regviz.features(x, 4, basis="cosine"), 3 * np.sin(4 * x)
fit = regviz.solve(Z, y, penalty="huber", lam=2)
reference = minimize(lambda w: np.sum((Z @ w - y) ** 2) + 2 * np.sum(np.hypot(1, w) - 1), np.zeros(5))
assert np.allclose(fit.w, reference.x, atol=1e-5) and np.allclose(regviz.solve(Z, y, penalty="huber", C=fit.C).w, fit.w)

application(needs_window=False)
for name in PANELS.keys() - {"capacity"}:  # which needs a whole path at once
    scene = Scene(penalty="huber", basis="cosine", degree=3, n=9, lam=0.5, panels=(name,))
    figure = Figure(Analysis(scene), FONTS, FigureOptions(width=700, height=500))
    image(figure)
    chart = figure.charts[name][1]
    numbers = build_chart(name, Analysis(scene), figure.typesetter, (700, 500), Cameras().of(name)).numbers()
    assert chart.plots and numbers, (name, chart.refusal)
    print(name)

labels = np.sign(y + 0.5)
reference = minimize(lambda w: np.exp(-labels * (Z @ w)).sum() + w @ w, np.zeros(5))
assert np.allclose(regviz.solve(Z, labels, loss="exponential", lam=1).w, reference.x, atol=1e-5)
scene = Scene(target="blobs", loss="exponential", degree=1, n=20, folds=2, panels=("fit", "l1", "error"))
figure = Figure(Analysis(scene), FONTS, FigureOptions(width=900, height=600))
assert all(chart.plots for _, chart in figure.charts.values())
"""


def test_the_recipes(tmp_path):
    for folder in ("regviz", "resources"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    assert [registry for _, _, registry, _ in RECIPES] == ["PANELS", "PENALTIES", "BASES", "LOSSES"]
    for code, name, registry, line in RECIPES:
        path, added = tmp_path / name, line.split()[-1].partition(".")[0]
        path.write_text(code, encoding="utf-8")
        package = ".".join(Path(name).parts[:-1])
        importing = (
            f"from {package} import {added}" if added == path.stem else f"from {package}.{path.stem} import {added}"
        )
        listing = path.with_name("__init__.py")
        opening = rf"^({registry}\b[^{{]*{{)$"
        text = re.sub(opening, rf"{importing}\n\1\n{line},", listing.read_text("utf-8"), flags=re.M)
        listing.write_text(text, encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", USE], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert {"residuals", "huber", "bowl", "bias-variance"} <= set(run.stdout.split())


def test_a_penalty_under_a_second_name_keeps_its_parameter(monkeypatch):
    monkeypatch.setitem(PENALTIES, "twin", ElasticNet)
    for ratio in (0.2, 0.9):
        twin, first = (Analysis(Scene(penalty=name, l1_ratio=ratio)).fit.w for name in ("twin", "elastic"))
        assert twin == pytest.approx(first)


@pytest.mark.parametrize(("folder", "names"), [("penalties", PENALTIES), ("losses", LOSSES)])
def test_no_code_outside_their_folder_compares_their_names(folder, names):
    paths = [path for path in (ROOT / "regviz").rglob("*.py") if folder not in path.parts]
    trees = {path.name: ast.parse(path.read_text(encoding="utf-8")) for path in paths}
    assert not [
        (name, node.lineno)
        for name, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare)
        and any(isinstance(part, ast.Constant) and part.value in names for part in ast.walk(node))
    ]
