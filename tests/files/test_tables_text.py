"""Text tables in the forms that people and programs write them."""

import pytest

from regviz.errors import InputError
from regviz.files.tables import NeedsChoice, Pasted, load, preview
from regviz.model.samples.data import TableChoices

X, Y = [0.5, -1.5, 2.0], [1.25, 1234.5, -3.0]
BODY = "0.5,1.25\n-1.5,1234.5\n2,-3\n"
CLEAN = "t,v\n" + BODY
SPACED = BODY.replace(",", "   ")


def paste(text, **choices):
    return load(Pasted(text), TableChoices(**choices))


def points(data):
    return data.x[:, 0].tolist(), data.y.tolist()


NAMED_FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": "  t v\n" + SPACED,
    "bars": CLEAN.replace(",", " | "),
    "padded": CLEAN.replace(",", " ,  "),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 't,v\n"0,5","1,25"\n"-1,5","1234,5"\n2,-3',
    "thousands": 't,v\n0.5,1.25\n-1.5,"1,234.5"\n2,-3',
    "european thousands": "t;v\n0,5;1,25\n-1,5;1.234,5\n2;-3",
    "spaced thousands": "t;v\n0,5;1,25\n-1,5;1 234,5\n2;-3",
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "title": "Run 3 of 4, March\n\n" + CLEAN,
    "padded title": "Results,\n,\n" + CLEAN,
    "metadata": "Operator,Jane\nRate,50\n" + CLEAN,
    "title of two words": "My data\nt v\n" + SPACED,
    "separator line": "sep=,\n" + CLEAN,
    "comments": "# one, two\n# 1,2\nt,v\n# three\n0.5,1.25\n#9,9\n-1.5,1234.5\n2,-3\n# end",
    "long comment": "# licence\n" * 3000 + CLEAN,
    "commented header": "# made by numpy\n# t v\n" + SPACED,
    "blank rows and rules": "t,v\n---,---\n0.5,1.25\n\n,\n-1.5,1234.5\n  \n2,-3\n=====\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "units": "t,v\ns,m/s\n" + BODY,
    "units in brackets": "t v\n(s) [furlongs]\n" + SPACED,
    "some units": "t,v\n,1/s\n" + BODY,
    "quotes": '"t","v"\n"0.5","1.25"\n"-1.5","1234.5"\n"2","-3"\n',
    "minus sign": CLEAN.replace("-", "−"),
    "exponents": "t,v\n5E-1,+1.25\n-.15e1,1.2345e+03\n2.,-3\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "repeated header": "t,v\n0.5,1.25\nt,v\n-1.5,1234.5\n2,-3\n",
    "r write.csv": '"","t","v"\n"7",0.5,1.25\n"3",-1.5,1234.5\n"9",2,-3\n',
    "r write.table": '"t" "v"\n"1" 0.5 1.25\n"2" -1.5 1234.5\n"3" 2 -3\n',
    "r text row names": '"t" "v"\n"Mazda RX4" 0.5 1.25\n"Fiat 128" -1.5 1234.5\n"Volvo" 2 -3\n',
    "index": "Index,t,v\n1,0.5,1.25\n2,-1.5,1234.5\n3,2,-3\n",
    "index with points": "id,t,v\n1.0,0.5,1.25\n2.0,-1.5,1234.5\n3.0,2,-3\n",
    "labels": "who,t,v\nann,0.5,1.25\n#2,-1.5,1234.5\nbo,2,-3\n",
    "notes": 't,v,note\n0.5,1.25,"two\nlines"\n-1.5,1234.5\n2,-3\n',
    "preamble with tables": "Data:  1 Response\n\n B0  -1.5  0.25\n B1  2.5  0.5\n R-Squared 0.99\n\n"
    "Data:   t   v\n" + SPACED,
}


@pytest.mark.parametrize("text", NAMED_FORMS.values(), ids=NAMED_FORMS)
def test_every_form_reads_as_the_clean_table(text):
    data = paste(text)
    assert points(data) == (X, Y)
    assert (data.x_names, data.y_name, data.source.dropped_rows) == (("t",), "v", 0)
    assert data.source.fingerprint == paste(CLEAN).fingerprint
    assert load(Pasted(text), data.source.choices) == data
    assert preview(Pasted(text), TableChoices()).choices == data.source.choices


@pytest.mark.parametrize("text", [BODY, SPACED, "2024 results\n" + BODY, "1,0.5,1.25\n2,-1.5,1234.5\n3,2,-3\n"])
def test_no_header(text):
    data = paste(text)
    assert points(data) == (X, Y)
    assert (data.x_names, data.y_name) == (("x",), "y")
    assert load(Pasted(text), data.source.choices) == data


@pytest.mark.parametrize(
    ("encoding", "x_name", "y_name"),
    [
        ("utf-8", "λ", "σ²"),
        ("utf-8-sig", "température", "durée"),
        ("utf-16", "时间", "温度"),
        ("gbk", "时间", "温度"),
        ("utf-16-le", "time", "température"),
        ("utf-16-be", "time", "température"),
        ("gbk", "x", "浓度"),
        ("cp1252", "température", "durée"),
        ("cp1252", "Temp °C", "Rate"),
        ("cp1252", "T °F", "Länge µm"),
    ],
)
def test_encodings(tmp_path, encoding, x_name, y_name):
    path = tmp_path / "table.csv"
    path.write_text(f"{x_name},{y_name}\n{BODY}", encoding=encoding)
    data = load(path)
    assert (data.x_names, data.y_name, points(data)) == ((x_name,), y_name, (X, Y))
    assert load(path, TableChoices(encoding=encoding)).x_names == (x_name,)


def test_a_minus_sign_is_not_taken_for_windows_1252(tmp_path):
    path = tmp_path / "table.tsv"
    path.write_text("x\ty\n0.5\t1.25\n1.5\t−2.5\n", encoding="utf-8")
    assert load(path).y.tolist() == [1.25, -2.5]


def test_a_chosen_encoding(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("время,путь\n" + BODY, encoding="cp1251")
    assert load(path, TableChoices(encoding="windows-1251")).x_names == ("время",)
    with pytest.raises(InputError, match="not utf-8 text"):
        load(path, TableChoices(encoding="utf-8"))
    for name in ("runes", "hex", "a\0"):
        with pytest.raises(InputError, match="not a known encoding"):
            load(path, TableChoices(encoding=name))


@pytest.mark.parametrize(("encoding", "last_row", "y"), [("utf-8", "3,−4,", -4), ("cp1252", "3,4,20 °C", 4)])
def test_the_whole_file_decides_the_encoding(tmp_path, encoding, last_row, y):
    path = tmp_path / "table.csv"
    path.write_text("x,y,note\n" + f"1,2,{'a' * 100}\n" * 5000 + last_row, encoding=encoding)
    assert load(path).y[-1] == y


def test_an_ambiguous_number_is_never_guessed():
    text = "t;v\n1;7\n2;1,234\n"
    with pytest.raises(NeedsChoice, match=r"Line 3, column 2 \(v\): “1,234”.*--decimal"):
        paste(text)
    assert paste(text, decimal=",").y.tolist() == [7, 1.234]
    assert paste(text, decimal=".").y.tolist() == [7, 1234]


def test_another_cell_settles_the_decimal_mark_however_late():
    assert paste("t;v\n" + "1;1,234\n" * 5000 + "2;0,5\n").y[0] == 1.234
    assert paste("t;v;w\n1;1,234;0,5\n", x=["t"], y="v").y[0] == 1.234


@pytest.mark.parametrize("cells", ["0,5;1.234", "0.5;1,234", "0,5;1.5"])
def test_mixed_decimal_marks_are_a_question(cells):
    with pytest.raises(NeedsChoice, match=r"Line 3, column \d.*--decimal"):
        paste(f"t;v\n1;2\n{cells}\n")


@pytest.mark.parametrize("missing", ["", "?", "NA", "NaN", " nan ", "#N/A"])
def test_rows_with_a_missing_value_are_left_out_and_counted(missing):
    data = paste(f"t,v,w\n{missing},1,0\n2,3,{missing}\n4,{missing},0\n5,6,0\n", x=["t"], y="v")
    assert points(data) == ([2, 5], [3, 6])
    assert data.source.dropped_rows == 2


def test_a_first_row_with_no_values_is_counted():
    data = paste("t,v\nNA,NA\n" + BODY)
    assert (data.x_names, data.source.dropped_rows) == (("t",), 1)


@pytest.mark.parametrize(
    "bad", ["abc", "inf", "-Infinity", "1_000", "0x10", "1e999", "1.2.3x", "-", "5 kg", "€", "€€5", "5%%"]
)
@pytest.mark.parametrize("rows_before", [0, 3, 3000])
def test_text_in_a_number_column_is_named(bad, rows_before):
    with pytest.raises(InputError, match=rf"Line {rows_before + 2}, column 2 \(v\): “{bad}”"):
        paste("t,v\n" + "1.5,2.5\n" * rows_before + f"1,{bad}\n" + BODY)


@pytest.mark.parametrize("header", ["", "t,v\n", "t,v\ns,m\n"])
@pytest.mark.parametrize("row", ["O.5,1", "1O,2O", "abc,NA", "1;2", "1,2,oops", "#DIV/0!,1", "inf,inf"])
def test_a_mistyped_first_row_is_not_lost(header, row):
    line = header.count("\n") + 1
    try:
        data = paste(f"{header}{row}\n{BODY}")
    except InputError as error:
        assert f"Line {line}" in str(error)
    else:
        pytest.fail(f"read {len(data.y)} rows")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\nabc,def\n" + BODY, "Line 2, column 1"),
        ("t\tv\nabout 1\t2\n3\t4\n", "Line 2, column 1 .t.: “about 1”"),
        ("about 1 2\n" + SPACED, "Line 1 has 3 cells"),
        ("x,y\n1,2024-01-05\n2,2024-01-06\n", "Line 2, column 2 .y.: “2024-01-05” is a date"),
        (CLEAN + "1,234,5\n", "Line 5 has 3 cells"),
        (CLEAN + "Source: me,7\n", "Line 5, column 1"),
        ("id,t,v\n1,2,3\n2,4,5\nTotal,6,8\n", "Line 4 .Total. is a summary"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "Line 3 has 2 cells"),
        ('x,y,note\n1,2,"open\n3,4,b\n5,6,c"\n7,8,d\n', "Line 2 opens a quote"),
        ("t,v\n1,\n2,\n", "“v” has no values"),
        ("t,v\n1,\n,2\n", "No row has a value"),
        ("v\n1\n2\n", "only one column"),
        ("t,v\n", "no rows of numbers"),
        (" \n\n", "empty"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        paste(text)


def test_a_chosen_header_row():
    text = "Title\nt,2020\nfortnights,furlongs\n" + BODY
    data = paste(text, header_row=2)
    assert (data.y_name, points(data)) == ("2020", (X, Y))
    assert paste(CLEAN, header_row=0).y_name == "y"
    with pytest.raises(NeedsChoice, match="--header-row"):
        paste("t,2020\n" + BODY)
    with pytest.raises(NeedsChoice, match="Line 90 is empty"):
        paste(text, header_row=90)


def test_a_name_keeps_its_unit_between_spaces():
    assert paste("t (s)  v (m/s)\n" + SPACED).x_names == ("t (s)",)


def test_tabs_mixed_with_spaces():
    text = 'mpg\thp weight\tname\n18.0   130.0   3504.\t"ford 500"\n25.0   ?   2046.\t"fiat x"\n9 8 7\t"a"\n'
    data = paste(text, x=["hp"], y="mpg")
    assert (points(data), data.source.dropped_rows) == (([130, 8], [18, 9]), 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_a_preview_reads_only_the_start(tmp_path, encoding):
    path = tmp_path / "long.csv"
    path.write_bytes(("时间,温度,地点\n" + "1.5,2.5,北京上海\n" * 80_000).encode(encoding) + b"\xff")
    start = preview(path, TableChoices())
    assert (start.problem, start.choices.x, start.header_line) == ("", ("时间",), 1)
