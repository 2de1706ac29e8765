"""Cells of a workbook that are not what they seem: formulas with no stored value, merged cells, percentages."""

import io
import zipfile

import numpy as np
import pytest
from openpyxl import Workbook

from regviz.errors import InputError
from regviz.files.tables import NeedsChoice, Pasted, load, preview
from regviz.model.samples.data import TableChoices, fingerprint

HEADER = ["t", "v"]


@pytest.fixture
def saved(tmp_path):
    def save(rows, merges=(), edits=(), other_sheet=(), formats=()):
        """`edits` are replacements in the sheet's XML, to write what other programs do."""
        workbook = Workbook()
        for sheet, content in ((workbook.active, other_sheet), (workbook.create_sheet("Data"), rows)):
            for row in content:
                sheet.append(row)
        for cells in merges:
            workbook["Data"].merge_cells(cells)
        for cell, code in formats:
            workbook["Data"][cell].number_format = code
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


SHARES = [[], [None, *HEADER], [None, 1, 0.025], [None, 2, -0.07], [None, 3, 0.01234], [None, 4, 1], [None, 5, "NA"]]


def formatted(code, lines=range(1, 10)):
    return [(f"C{line}", code) for line in lines]


@pytest.mark.parametrize("code", ["0%", "0.00%", "0.0%;[Red]-0.0%", '0.0%" a year"'])
@pytest.mark.parametrize("decimal", [None, ","])
def test_a_percentage_is_read_as_in_the_sheets_csv(saved, code, decimal):
    data = load(saved(SHARES, formats=formatted(code)), TableChoices(decimal=decimal))
    as_csv = load(Pasted("t,v\n1,2.5%\n2,-7%\n3,1.234%\n4,100%\n5,NA\n"))
    assert (data.y.tolist(), data.fingerprint) == ([2.5, -7, 1.234, 100], as_csv.fingerprint)


@pytest.mark.parametrize("code", ['0.0"%"', "0.0\\%", "0.0_%", "0.000"])
def test_a_percent_sign_that_is_only_text_multiplies_nothing(saved, code):
    assert load(saved(SHARES, formats=formatted(code))).y.tolist() == [0.025, -0.07, 0.01234, 1]


def test_a_bare_number_among_percentages_is_named(saved):
    with pytest.raises(InputError, match=r"Line 6.*“1” is not in the same unit as “2.5%”"):
        load(saved(SHARES, formats=formatted("0%", range(3, 6))))


def test_a_figure_made_from_the_stored_fractions_still_opens(saved):
    stored = np.array([0.025, -0.07, 0.01234, 1])
    known = fingerprint(np.arange(1.0, 5)[:, None], stored, None, None)
    assert load(saved(SHARES, formats=formatted("0%")), known_as=known).y.tolist() == stored.tolist()
