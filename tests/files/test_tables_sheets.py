"""Cells of a workbook that look empty but are not: formulas with no stored value, and merged cells."""

import io
import zipfile

import pytest
from openpyxl import Workbook

from regviz.errors import InputError
from regviz.files.tables import NeedsChoice, Pasted, load, preview
from regviz.model.scene.data import TableChoices

HEADER = ["t", "v"]


@pytest.fixture
def saved(tmp_path):
    def save(rows, merges=(), edits=(), other_sheet=()):
        """`edits` are replacements in the sheet's XML, to write what other programs do."""
        workbook = Workbook()
        for sheet, content in ((workbook.active, other_sheet), (workbook.create_sheet("Data"), rows)):
            for row in content:
                sheet.append(row)
        for cells in merges:
            workbook["Data"].merge_cells(cells)
        workbook.save(buffer := io.BytesIO())
        path = tmp_path / "table.xlsx"
        with zipfile.ZipFile(buffer) as written, zipfile.ZipFile(path, "w") as edited:
            for name in written.namelist():
                content = written.read(name).replace(b"<v></v>", b"<v/>").replace(b"<v />", b"<v/>")
                for old, new in edits if name.endswith("sheet2.xml") else ():
                    assert old in content
                    content = content.replace(old, new, 1)
                edited.writestr(name, content)
        return path

    return save


@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        ([HEADER, [1, 2], [2, "=A3*2"], [3, 6]], "B3"),
        ([HEADER, [1, "=A2*2"], [2, "=A3*2"]], "B2"),
        ([HEADER, [1, 2], ["=A2+1", "=A3*2"]], "A3"),
        ([HEADER, ["=1", "=2"], [3, 4]], "A2"),
        ([HEADER, ["=1", "=2"]], "A2"),
        ([[1, "=2"], [3, "=4"]], "B1"),
        ([[*HEADER, "train"], [1, 2, True], [3, 4, "=A3>1"]], "C3"),
        ([[], [*[None] * 26, *HEADER], [*[None] * 26, 1, 2], [*[None] * 26, 1, "=2"]], "AB4"),
    ],
)
def test_a_formula_with_no_value_is_named(saved, rows, cell):
    path, choices = saved(rows), TableChoices(sheet="Data", flag="train" if "train" in rows[0] else None)
    with pytest.raises(InputError, match=f"Cell {cell} is a formula with no stored value"):
        load(path, choices)
    assert f"Cell {cell} " in preview(path, choices).problem


def test_stored_values_are_read(saved):
    stored = [(b"<v/>", b"<v>0</v>"), (b"<v/>", b"<v>4</v>"), (b'<c r="B4">', b'<c r="B4" t="str">')]
    data = load(saved([HEADER, [1, "=A2-1"], [2, "=A3*2"], [3, '=""']], edits=stored))
    assert (data.y.tolist(), data.source.dropped_rows) == ([0, 4], 1)


def test_zeros_that_await_calculation_are_not_values(saved):
    with pytest.raises(InputError, match="Cell B2 is a formula"):
        load(saved([HEADER, [1, "=A2*2"], [2, "=A3*2"]], edits=[(b"<v/>", b"<v>0</v>")] * 2))


def test_cells_need_no_address(saved):
    with pytest.raises(InputError, match="Cell B3 is a formula"):
        load(saved([HEADER, [1, 2], [2, "=A3*2"]], edits=[(b' r="A3"', b""), (b' r="B3"', b""), (b' r="3"', b"")]))


def test_formulas_in_other_columns_do_no_harm(saved):
    assert load(saved([["x", "y", "z"], [1, 2, "=A2"], [3, 4, "=A3"]])).y.tolist() == [2, 4]


def test_formulas_are_not_passed_over_when_choosing(saved):
    with pytest.raises(NeedsChoice, match="t, v, w"):
        load(saved([[*HEADER, "w"], [1, "=A2", 2], [3, "=A3", 4]]))
    with pytest.raises(NeedsChoice, match="--sheet"):
        load(saved([HEADER, [1, "=A2"]], other_sheet=[HEADER, [1, 2]]))


@pytest.mark.parametrize("cells", ["A2:A3", "B3:B4", "A3:B3", "A2:B3", "C2:C3"])
def test_merged_values_are_named(saved, cells):
    path = saved([[*HEADER, "train"], [1, 2, "yes"], [3, 4, "yes"], [5, 6, "no"]], merges=[cells])
    with pytest.raises(InputError, match=f"Cells {cells} are merged"):
        load(path)
    assert cells in preview(path, TableChoices()).problem


def test_merged_titles_labels_and_notes_do_no_harm(saved):
    rows = [["Results"], ["group", *HEADER], [None, None, "kg"], ["a", 1, 2], [None, 3, 4], ["Source: me"]]
    assert load(saved(rows, merges=["A1:C1", "A2:A3", "B2:B3", "A4:A5", "A6:C6"])).y.tolist() == [2, 4]


def test_a_figures_fingerprint_vouches_for_the_rows_left_out(saved):
    path = saved([HEADER, [1, 2], [3, 4], [5, "=A4"]], merges=["A2:A3"])
    assert load(path, known_as=load(Pasted("1,2")).fingerprint).source.dropped_rows == 2


def test_only_text_cells_can_have_dotted_thousands(saved):
    assert load(saved([HEADER, [1, 950], [2, 980], [3, 1.021]])).y[-1] == 1.021
    with pytest.raises(NeedsChoice, match="--decimal"):
        load(saved([HEADER, [1, 950], [2, "1.020"]]))
