"""Workbooks, limits, progress, and files that are not tables."""

import datetime
import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from regviz.errors import Cancelled, InputError
from regviz.files.tables import NeedsChoice, Pasted, load, preview, reading, sheet_names
from regviz.files.tables.source import MAX_BYTES
from regviz.model.samples.data import MAX_ROWS, TableChoices

ROWS = [["t", "v"], [0.5, 1.234], [2, 1e-20]]


def workbook_bytes(**sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.xlsx"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", ["table.xlsx", "misnamed.xls", "misnamed.csv"])
@pytest.mark.parametrize("decimal", [None, ","])
def test_a_workbook_reads_as_its_text(saved, name, decimal):
    content = workbook_bytes(Notes=[["Read me"]], Empty=[], Data=[["Title"], [], *ROWS, [3, None], [4, "#N/A"]])
    data = load(saved(content, name), TableChoices(decimal=decimal))
    assert data.fingerprint == load(Pasted("t,v\n0.5,1.234\n2,1e-20")).fingerprint
    assert (data.x_names, data.source.dropped_rows) == (("t",), 2)


def test_several_sheets_are_a_question(saved):
    path = saved(workbook_bytes(One=ROWS, Two=[["t", "v", "train"], [7, 8, True], [9, 10, False]]))
    assert sheet_names(path) == ["One", "Two"]
    for sheet in (None, "Three"):
        with pytest.raises(NeedsChoice, match=r"--sheet.*: One, Two$"):
            load(path, TableChoices(sheet=sheet))
    for sheet in ("two", "2"):
        data = load(path, TableChoices(sheet=sheet))
        assert (data.y.tolist(), data.held_out.tolist()) == ([8, 10], [False, True])


@pytest.mark.parametrize(("cell", "message"), [("#DIV/0!", "not a number"), (datetime.date(2024, 1, 5), "a date")])
def test_a_bad_cell_has_the_sheets_own_address(saved, cell, message):
    rows = [[], [], *([None, None, *row] for row in [*ROWS, [1, cell]])]
    with pytest.raises(InputError, match=rf"Line 6, column 4 \(v\).*{message}"):
        load(saved(workbook_bytes(Data=rows)))


def test_a_far_off_cell_is_refused_before_the_sheet_is_read(saved):
    workbook = Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = 1
    workbook.save(buffer := io.BytesIO())
    with pytest.raises(InputError, match="1,048,576 rows and 16,384 columns"):
        load(saved(buffer.getvalue()))


def test_the_unpacked_size_is_limited(saved):
    path = saved(workbook_bytes(Data=ROWS))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("large.xml", "")
        archive.getinfo("large.xml").file_size = MAX_BYTES
    with pytest.raises(InputError, match="unpacks to more than 200 MB"):
        load(path)


def test_the_file_size_is_limited(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 200 MB"):
        load(tmp_path / "large.csv")


def test_rows_are_limited(monkeypatch):
    with pytest.raises(InputError, match="more than 1,000,000 rows"):
        load(Pasted("1,2\n" * 2 * MAX_ROWS))
    monkeypatch.setattr(reading, "MAX_ROWS", 10)
    assert len(load(Pasted("x,y\n" + "1,2\n\n" * 10)).y) == 10
    with pytest.raises(InputError, match="more than"):
        load(Pasted("x,y\n" + "1,2\n" * 11))


def test_inputs_are_limited():
    table = Pasted(",".join(["1.5"] * 302))
    inputs = tuple(map(str, range(1, 302)))
    assert load(table, TableChoices(x=inputs[:300], y="302")).x.shape == (1, 300)
    with pytest.raises(InputError, match="300 input columns"):
        load(table, TableChoices(x=inputs, y="302"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (bytes(range(256)), "binary"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "has a password"),
        (workbook_bytes(Data=ROWS)[:2000], "damaged"),
        (workbook_bytes(Data=[]), "empty"),
        (b"1," * 600_000, "too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_not_tables(saved, content, message):
    with pytest.raises(InputError, match=message):
        load(saved(content))


def test_paths_that_are_not_files(tmp_path, saved):
    with pytest.raises(InputError, match=r"absent\.csv does not exist"):
        load(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        load(tmp_path)
    with pytest.raises(InputError, match=r"Cannot read|does not exist"):
        load(saved(b"") / "below-a-file.csv")


@pytest.mark.parametrize("content", [b"1.5,2.5\n" * 20_000, workbook_bytes(Data=ROWS)], ids=["text", "workbook"])
def test_progress_rises_and_can_cancel_at_any_point(saved, content):
    path, fractions = saved(content), []
    load(path, test=path, report=fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    for last in fractions[:: len(fractions) // 6]:

        def report(fraction, last=last):
            if fraction >= last:
                raise Cancelled

        with pytest.raises(Cancelled):
            load(path, test=path, report=report)


def opens_or_is_refused(source, choices):
    preview(source, choices)
    try:
        data = load(source, choices)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert load(source, data.source.choices).fingerprint == data.fingerprint


CELLS = st.sampled_from(
    [
        "1",
        "2",
        "-3.5",
        "1,234",
        "0,5",
        "",
        "NA",
        "x",
        "y",
        "train",
        "T",
        "id",
        "#",
        "# a",
        '"',
        "---",
        "(s)",
        "a:",
        *("01/02/2024", "13/01/24", "2024-02", "Jan", "Feb", "$1,200", "5%", "３", "yes", "no", "Total"),
        *(".", "% a", "Mar-01", "Mar-02", "2001", "2002", "2003", "2Story", "3+"),
    ]
)
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)),
    st.lists(st.lists(CELLS, max_size=4), max_size=7),
    st.sampled_from(",;\t |"),
)
CHOICES = st.builds(
    TableChoices,
    header_row=st.sampled_from([None, None, 0, 1, 2]),
    decimal=st.sampled_from([None, ".", ","]),
    date_order=st.sampled_from([None, "mdy"]),
    summary=st.sampled_from([None, "drop"]),
    all_inputs=st.sampled_from([False, False, True]),
    x=st.sampled_from([(), ("1",)]),
    y=st.sampled_from([None, "2", "y"]),
    category=st.sampled_from([(), (), ("1",), ("2",)]),
    missing=st.sampled_from([(), (), ("2",), ("x",)]),
    positive=st.sampled_from([None, None, "1", "yes"]),
    negative=st.sampled_from([None, None, None, "2"]),
)
REUSES_ITS_FILE = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
WORKBOOK = workbook_bytes(Data=ROWS)


@settings(REUSES_ITS_FILE, max_examples=400)
@given(TABLES | st.text(), CHOICES)
def test_any_text_opens_or_is_refused(capped, text, choices):
    opens_or_is_refused(Pasted(text), choices)


@REUSES_ITS_FILE
@given(st.binary())
def test_any_bytes_open_or_are_refused(capped, saved, content):
    opens_or_is_refused(saved(content), TableChoices())


@REUSES_ITS_FILE
@given(st.integers(0, len(WORKBOOK)), st.binary(min_size=1, max_size=4))
def test_any_damaged_workbook_opens_or_is_refused(capped, saved, position, damage):
    with suppress(InputError):
        load(saved(WORKBOOK[:position] + damage + WORKBOOK[position + len(damage) :]))
