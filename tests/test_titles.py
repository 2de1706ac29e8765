"""Options over a saved scene or figure do not leave its titles on another picture."""

import pytest

from regviz.cli import main
from regviz.files.figures import load_figure
from regviz.files.presets import preset
from regviz.files.scenes import save_scene

SAVED = "Ridge", {"fit.title": "λ = 1"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--theme dark", SAVED),
        ("--penalty l2", SAVED),
        ("--lambda 5", ("Ridge", {})),
        ("--penalty l1", (None, {})),
        ("--seed 3", (None, {})),
        ("--panel weights", (None, SAVED[1])),
        ("--seed 3 --title Ridge --retitle fit.x-title dose", ("Ridge", {"fit.x-title": "dose"})),
    ],
)
def test_a_saved_title_stays_only_while_it_describes_the_picture(qapp, tmp_path, options, expected):
    save_scene(preset().replace(panels=("fit",), lam=1, title=SAVED[0], titles=SAVED[1]), tmp_path / "saved.json")
    assert main(["export", str(tmp_path / "saved.json"), *options.split(), "-o", str(tmp_path / "new.svg")]) == 0
    scene = load_figure(tmp_path / "new.svg")
    assert (scene.title, dict(scene.titles)) == expected


def test_a_refused_formula_is_quoted_as_it_was_typed(qapp, tmp_path, capsys):
    assert main(["export", "--title", r"\($ weight \frac\)", "-o", str(tmp_path / "new.svg")]) == 2
    assert r"$ weight \frac cannot be set" in capsys.readouterr().err
