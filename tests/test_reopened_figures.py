"""A figure is a document: it keeps its options, finds its table, and can be saved over itself."""

import os
import re
from pathlib import Path

import pytest

from regviz.cli import main
from regviz.files import tables
from regviz.files.beside import table_beside
from regviz.files.figures import load_figure, stamped_options
from regviz.files.scenes import AwaitingData
from regviz.model.samples.data import TableChoices

pytestmark = pytest.mark.usefixtures("qapp", "folder")
SMALL = "--panel fit --degree 1 --lambda 1 --size 500x400"


def table(offset=0, rows=9):
    return "dose,growth\n" + "".join(f"{row},{1000 + (row * row + offset) % 997}\n" for row in range(rows))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("secret.csv").write_text(table())


def export(line):
    return main(["export", *line.split()])


def options(name):
    return stamped_options(Path(name))


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_figure_keeps_its_options_ranges_and_type(suffix):
    assert export(f"--panel fit --size column --theme dark --caption --range y -3 3 -o a{suffix}") == 0
    first, scene = options(f"a{suffix}"), load_figure(Path(f"a{suffix}"))
    assert (first["width"], first["dpi"], first["theme"], first["caption"]) == (2040, 600, "dark", True)
    assert export(f"a{suffix} -o copy") == 0
    assert (options(f"copy{suffix}"), load_figure(Path(f"copy{suffix}"))) == (first, scene)
    assert export(f"a{suffix} --lambda 3 -o a{suffix}") == 0
    assert (options(f"a{suffix}"), load_figure(Path(f"a{suffix}"))) == (first, scene.replace(lam=3))


def test_options_that_are_given_replace_the_saved_ones():
    assert export("--size column --font-size 5 --columns 2 --theme dark --caption --transparent -o a.svg") == 0
    assert export("a.svg --panel fit --size 500x400 --no-caption -o b.svg") == 0
    changes = {"width": 500, "height": 400, "dpi": 144, "font_size": None, "caption": False}
    assert options("b.svg") == options("a.svg") | changes
    assert export("b.svg --frames 2 -o moving.gif") == export("b.svg -o numbers.csv") == 0


def test_embedded_rows_stay_in_their_own_file_and_go_to_no_other():
    assert export(f"secret.csv {SMALL} --embed-data -o a.png") == 0
    rows = load_figure(Path("a.png")).data
    Path("secret.csv").unlink()
    assert export("a.png --title Mine -o a.png") == export("a.png -o b.png") == export("a.png -o a.svg") == 0
    assert (load_figure(Path("a.png")).title, load_figure(Path("a.png")).data) == ("Mine", rows)
    assert all(isinstance(load_figure(Path(name)), AwaitingData) for name in ("b.png", "a.svg"))


def test_saving_over_itself_embeds_no_rows_that_were_not_there():
    assert export(f"secret.csv {SMALL} -o a.png") == export("a.png --lambda 2 -o a.png") == 0
    assert isinstance(load_figure(Path("a.png")), AwaitingData)
    assert "secret" not in repr(load_figure(Path("a.png")))


def test_a_failed_write_leaves_the_old_figure_whole(monkeypatch, capsys):
    assert export(f"secret.csv {SMALL} --embed-data -o a.pdf") == 0
    before = {path: path.read_bytes() for path in Path().iterdir()}

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert export("a.pdf --lambda 2 -o a.pdf") == 2
    assert "No space left" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("stamp", [b"", b"regviz-options:e30;", b"regviz-options:eyJ3aWR0aCI6IC0xfQ==;"])
def test_a_figure_without_usable_options_opens_but_is_not_replaced_at_another_size(capsys, stamp):
    assert export(f"{SMALL} -o a.svg") == 0
    Path("a.svg").write_bytes(old := re.sub(rb"regviz-options:.*?;", stamp, Path("a.svg").read_bytes()))
    assert export("a.svg -o b.svg") == 0
    assert export("a.svg -o a.svg") == 2
    assert "does not record its size" in capsys.readouterr().err and Path("a.svg").read_bytes() == old


def test_the_table_that_was_found_is_an_input(capsys):
    assert export(f"secret.csv {SMALL} -o a.svg") == 0
    Path("secret.csv").rename("renamed.csv")
    assert export("a.svg -o renamed.csv") == 2
    assert "would replace its input" in capsys.readouterr().err and Path("renamed.csv").read_text() == table()


def test_a_table_is_found_with_its_test_file_and_after_its_line_ends_change():
    Path("test.csv").write_text(table(offset=5, rows=4))
    assert export(f"secret.csv --test test.csv {SMALL} -o a.svg") == 0
    Path("secret.csv").write_bytes(table().replace("\n", "\r\n").encode())
    source = load_figure(Path("a.svg")).withheld.source
    for known in (source, source.model_copy(update={"file_sizes": ()})):  # older figures record no sizes
        found = table_beside(Path("a.svg"), known)
        assert (found.path.name, found.test.name) == ("secret.csv", "test.csv")


def test_few_files_are_read_in_a_crowded_folder(monkeypatch):
    source = tables.load(Path("secret.csv"), TableChoices()).source
    for index in range(600):
        Path(f"alike-{index}.csv").write_text(table(offset=index + 1, rows=10))
        Path(f"other-{index}.csv").write_text("a,b\n1,2\n")
    Path("large.csv").write_text(table() + "1,2\n" * 1_000_000)
    Path("folder.csv").mkdir()
    read, load = [], tables.load
    monkeypatch.setattr(tables, "load", lambda path, *rest, **more: read.append(path.name) or load(path, *rest, **more))
    assert table_beside(Path("a.svg"), source).path.name == "secret.csv" and read == ["secret.csv"]
    Path("secret.csv").unlink()
    assert table_beside(Path("a.svg"), source) is None
    assert len(read) < 250 and not any(name.startswith(("large", "other")) for name in read)
