"""No output destroys its input, and a sweep's frames are all of one sweep."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from regviz.charts.figures.options import FigureOptions
from regviz.cli import main
from regviz.errors import Cancelled
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.view.export.sweep import write_sweep


@pytest.fixture(autouse=True)
def in_a_folder_with_inputs(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    for name in ("d.csv", "t.csv"):
        Path(name).write_text("x,y\n-1,1\n0,2\n1,6\n")
    Path("mine.toml").write_text('title = "T"\n[[step]]\ntitle = "S"\ntext = "Words."\n')


def export(line):
    return main(["export", *line.split(), *([] if "toml" in line else ["--panel", "fit"])])


def sweep(frames, suffix="png", source=""):
    return export(f"{source} --sweep lambda --frames {frames} --size 400x300 -o f.{suffix}")


def link(source, name, is_hard=False):
    with suppress(OSError):
        (os.link if is_hard else os.symlink)(source, name)
    if not Path(name).exists():
        pytest.skip("links cannot be made here")


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("spelling", ["e.png", "no/../e.png", "../{folder}/e.png", "E.PNG", "soft.png", "hard.png"])
def test_a_figure_that_is_saved_over_itself_keeps_its_rows_under_any_spelling(spelling):
    assert export("d.csv --size 400x300 --embed-data -o e.png") == 0
    if spelling == "E.PNG" and not Path(spelling).exists():
        pytest.skip("this disk tells capitals apart")
    if spelling in ("soft.png", "hard.png"):
        link("e.png", spelling, is_hard=spelling == "hard.png")
    before = contents()
    assert export(f"e.png -o {spelling.format(folder=Path.cwd().name)}") == 0
    assert contents() == before


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("d.csv -o out.png", "d.csv"),
        ("d.csv --test t.csv -o out.csv", "t.csv"),
        ("bare.png --data d.csv -o out.svg", "d.csv"),
        ("d.csv -o out.gif", "d.csv"),
        ("d.csv -o out.html", "d.csv"),
        ("mine.toml -o out.html", "mine.toml"),
        ("--lesson mine.toml -o out.pdf", "mine.toml"),
        ("mine.toml -o out.pdf", "mine.toml"),
    ],
)
def test_no_kind_of_input_is_replaced(capsys, line, source):
    assert export("d.csv --size 400x300 -o bare.png") == 0
    link(source, line.split()[-1])
    before = contents()
    assert export(line) == 2
    assert f"would replace its input, {source}" in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("source", ["f-002.png", "f-003.png"])
def test_a_sweep_neither_replaces_nor_removes_the_frame_that_it_starts_from(capsys, source):
    assert sweep(3) == 0
    before = contents()
    assert sweep(2, source=source) == 2
    assert "would replace its input" in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_shorter_sweep_removes_the_older_ones_later_frames_and_nothing_else(suffix):
    assert sweep(5, suffix) == 0
    Path(f"f-004.{suffix}").write_text("a holiday photograph")
    shutil.copy(f"f-001.{suffix}", f"f-020.{suffix}")
    assert export(f"--size 400x300 -o f-030.{suffix}") == 0
    assert sweep(2, suffix) == 0
    assert sorted(int(path.stem[2:]) for path in Path().glob("f-*")) == [1, 2, 4, 20, 30]


def test_a_figure_that_would_pass_for_the_next_frame_stops_the_sweep(capsys):
    assert export("--size 400x300 -o f-003.png") == 0
    before = contents()
    assert sweep(2) == 2
    assert "f-003.png would pass for" in capsys.readouterr().err
    assert contents() == before


def test_a_cancelled_sweep_leaves_the_older_one_whole():
    def cancel_late(fraction):
        if fraction > 0.5:
            raise Cancelled

    assert sweep(4) == 0
    before = contents()
    with pytest.raises(Cancelled):
        write_sweep(Analysis(preset().replace(panels=("l1",))), FigureOptions(), "C", 3, Path("f.png"), cancel_late)
    assert contents() == before
