"""The manual's examples run, its links lead somewhere, and its tables are complete."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from regviz.charts.panels import PANELS
from regviz.cli import main
from regviz.files.presets import presets
from regviz.files.results import fit_numbers
from regviz.files.scenes import decode
from regviz.files.topics import topics
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.fixture(autouse=True)
def in_a_folder_with_the_examples_files(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    x = np.linspace(0, 5, 20)
    np.savetxt("points.csv", np.column_stack([x, np.sin(x)]), delimiter=",", header="x,y", comments="")
    Path("my-lesson.toml").write_text(blocks("toml")[0], encoding="utf-8")
    shutil.copy(ROOT / "resources" / "examples" / "longley.csv", ".")
    Path("names.txt").write_text("A\nB\n")


@pytest.mark.parametrize("line", [line for block in blocks("sh") for line in block.replace("\\\n", "").splitlines()])
@pytest.mark.usefixtures("few_trials")
def test_commands(line):
    program, *words = shlex.split(line, comments=True)
    assert (program, main(words)) == ("regviz", 0)


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_python(code):
    if "regviz.show" in code:
        QTimer.singleShot(0, QApplication.closeAllWindows)
    exec(code, {})


def test_the_example_scene():
    (text,) = blocks("json")
    assert Analysis(decode(text.encode(), "example")).fit.w == pytest.approx([1.8, 1.25])


def test_links():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            assert path.exists(), (page.name, target)
            words = path.read_text(encoding="utf-8").lower().replace("'", "").replace("-", " ") if anchor else ""
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in words, (page.name, anchor)


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("window", [*PANELS, *presets(), *topics()]),
        ("formats", set(Scene.model_fields)),
        ("scripting", fit_numbers(Analysis(Scene()))),
    ],
)
def test_tables_are_complete(page, names):
    assert not [name for name in names if f"`{name}`" not in PAGES[ROOT / "docs" / f"{page}.md"]]
