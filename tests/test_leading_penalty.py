"""On the command line, C and a sweep belong to the penalty whose region is asked for."""

import numpy as np
import pytest

from regviz.cli import main
from regviz.files.figures import load_figure
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.penalties import L1, L2

pytestmark = pytest.mark.usefixtures("qapp")


def export(words, path):
    return main(["export", "--size", "800x500", *words.split(), "-o", str(path)])


def size_of_the_diamond(scene):
    return np.abs(Analysis(scene).fit_for(L1).w).sum()


@pytest.mark.parametrize("panels", ["--panel l1", "--panel fit --panel l1"])
def test_c_and_its_sweep_are_the_size_of_the_diamond(tmp_path, panels):
    assert export(f"--preset two-terms {panels} --C 0.3", tmp_path / "a.png") == 0
    assert size_of_the_diamond(load_figure(tmp_path / "a.png")) == pytest.approx(0.3)
    assert export(f"--preset two-terms {panels} --sweep C --frames 3", tmp_path / "a.png") == 0
    for name in ("a-001.png", "a-002.png"):
        frame = load_figure(tmp_path / name)
        assert size_of_the_diamond(frame) == pytest.approx(frame.C)


def test_asking_for_a_region_alone_keeps_its_size(tmp_path):
    scene = preset("not-sparse")  # it holds the diamond's C
    assert export("--preset not-sparse --panel l2", tmp_path / "a.png") == 0
    assert Analysis(load_figure(tmp_path / "a.png")).fit.w == pytest.approx(Analysis(scene).fit_for(L2).w)


def test_the_budget_of_a_penalty_that_no_panel_shows_is_refused(tmp_path, capsys):
    assert export("--penalty l2 --panel l1 --C 0.3", tmp_path / "a.png") == 2
    assert "l2, which no panel shows" in capsys.readouterr().err
