"""xls and ods. plots.xls was written by LibreOffice: a table with formulas, a sheet of notes and a hidden sheet."""

import zipfile
from datetime import date
from pathlib import Path

import pytest

from regviz.errors import Cancelled, InputError
from regviz.files.tables import load, sheet_names, sheet_process
from regviz.model.samples.data import TableChoices

XLS = Path(__file__).parent / "plots.xls"
SPACE = "urn:oasis:names:tc:opendocument:xmlns"


def cell(value, more=""):
    kind = {str: "string", date: "date"}.get(type(value), "float")
    stored = {"string": "", "date": f'office:date-value="{value}"', "float": f'office:value="{value}"'}[kind]
    return f'<table:table-cell office:value-type="{kind}" {stored} {more}><text:p>{value}</text:p></table:table-cell>'


def ods(path, **sheets):
    """A sheet is a list of rows, each its cells' XML. A pair also says how often the row is repeated."""

    def row(cells, repeats=1):
        return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(row(*r) if isinstance(r, tuple) else row(r) for r in rows)}'
        "</table:table>"
        for name, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{name}="{SPACE}:{name}:1.0"' for name in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{SPACE}:manifest:1.0"/>')
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return path


def test_xls():
    assert sheet_names(XLS) == ["Plots", "Notes"]
    data = load(XLS, TableChoices(all_inputs=True, y="crop"))
    assert (data.x_names, data.x_origins[0]) == (("day", "soil[loam]", "cost"), date(2024, 2, 27))
    assert (data.x[-1].tolist(), data.y.tolist()) == ([8, 0, 24], [1, 4, 13, 28, 49])


def test_a_filtered_row_of_an_ods_sheet(tmp_path):
    hidden = (cell(2) + cell(90), '2" table:visibility="filter')
    path = ods(tmp_path / "a.ods", Data=[cell("t") + cell("v"), cell(1) + cell(2), hidden, cell(3) + cell(4)])
    with pytest.raises(InputError, match=r"line 3.*--hidden"):
        load(path)
    data = load(path, TableChoices(hidden="drop"))
    assert (data.y.tolist(), data.left_out[0].rows) == ([2, 4], 2)


def test_ods(tmp_path):
    start = [cell("t") + cell("v"), ("<table:table-cell/>", 2)]
    path = ods(
        tmp_path / "misnamed.xlsx",
        Good=[*start, *(cell(date(2024, 1, day)) + cell(day / 4) for day in (1, 3, 4))],
        Merged=[*start, cell(1) + cell(2, 'table:number-rows-spanned="2"'), cell(2), cell(3) + cell(5)],
        Formula=[*start, cell(1) + cell(2), cell(2) + '<table:table-cell table:formula="of:=1"/>'],
    )
    data = load(path, TableChoices(sheet="Good"))
    assert (data.x[:, 0].tolist(), data.y.tolist()) == ([0, 2, 3], [0.25, 0.75, 1])
    for sheet, message in (("Merged", "B4:B5 are merged"), ("Formula", "B5 is a formula"), (None, "--sheet")):
        with pytest.raises(InputError, match=message):
            load(path, TableChoices(sheet=sheet))


def test_ods_percentages_are_read_as_they_are_shown(tmp_path):
    def share(value, more=""):
        return cell(value, more).replace('"float"', '"percentage"')

    both = share(0.5, 'table:number-columns-repeated="2"')
    data = load(ods(tmp_path / "shares.ods", Data=[cell("t") + cell("v"), share(0.1) + share(0.025), (both, 2)]))
    assert (data.x[:, 0].tolist(), data.y.tolist()) == ([10, 50, 50], [2.5, 50, 50])


def test_a_small_file_that_claims_a_vast_sheet_is_refused(capped, tmp_path):
    path = ods(tmp_path / "vast.ods", Data=[(cell(1, 'table:number-columns-repeated="16000"'), 1_000_000)])
    with pytest.raises(InputError, match=r"damaged|too large"):
        load(path)


def test_reading_can_be_cancelled():
    reports = []

    def report(fraction):
        reports.append(fraction)
        if len(reports) > 1:  # the first comes before the file is opened
            raise Cancelled

    sheet_process._last_read.clear()
    with pytest.raises(Cancelled):
        load(XLS, report=report)
    assert not sheet_process._last_read
