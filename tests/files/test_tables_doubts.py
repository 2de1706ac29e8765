"""Tables that invite a misreading are read rightly or refused, and their ordinary neighbours are left alone."""

import numpy as np
import pytest

from regviz.errors import InputError
from regviz.files.tables import NeedsChoice, Pasted, load, preview
from regviz.model.samples.data import TableChoices, fingerprint

BODY = "20,41\n23,45\n25,52\n29,58\n32,66\n"
LABELLED = "who,t,v\nann,1,2.5\nbo,2,4.5\ncy,6,11\n"


def paste(text, **choices):
    return load(Pasted(text), TableChoices(**choices))


def column(cells, separator="\t"):
    return f"t{separator}v\n" + "".join(f"{t}{separator}{cell}\n" for t, cell in enumerate(cells.split()))


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (column("870 990 1.040 1.310"), 1310),
        (column("870 990 1.040 1.310", ","), 1310),
        (column("870 1.041 1.312", " "), 1312),
        (column("-870 -1.041 -1.312"), -1312),
        (column("12 150 4.312 990.123"), 990123),
        (column("1.040 1.310 2.455", ";"), 2455),
        (column("900 " * 3000 + "1.041"), 1041),
        (column("1.234.567 2.455"), 2455),
        ("t\tv\tw\n1\t1.041\t0,5\n2\t2.455\t1,5\n", 2455),
    ],
    ids=range(9),
)
def test_points_that_may_part_thousands_are_a_question(text, last):
    with pytest.raises(NeedsChoice, match=r"Line \d+, column 2 \(v\).*--decimal"):
        paste(text, x=["t"], y="v")
    assert paste(text, x=["t"], y="v", decimal=",").y[-1] == last


@pytest.mark.parametrize(
    "text",
    [
        *(column("1.040 12.310 2.455", separator) for separator in ",\t |"),
        column("0 1 1.414 1.732 2 2.455"),
        column("100 36.788 13.534 2.455"),
        column("870 0.125 1.040 2.455", ";"),
        column("1.040 " * 3000 + "1.5 2.455", ";"),
        "t;v;w\n1;1.040;0.5\n2;2.455;1.5\n",
    ],
    ids=range(9),
)
def test_three_decimals_are_no_question(text):
    assert paste(text, x=["t"], y="v").y[-1] == 2.455


@pytest.mark.parametrize(
    "text",
    [
        "2019,2020\n" + BODY,
        "0,1\n" + BODY,
        "1,2\n" + BODY,
        "450,550\n" + BODY,
        "Sales\n2010,2020\n" + BODY,
        "0,1\n0,2\n1,3\n2,5\n3,6\n",
        "0,1\n1,7\n2,9\n3,11\n4,13\n",
        "0,1\n1.0,3.0\n2.0,5.0\n3.0,7.0\n",
        "0,1\n1,50\n2,53\n3,55\n",
        "0,1\n0.52,0.23\n-0.91,1.11\n0.13,0.77\n",
        ",0,1\n0,1,2\n1,2,3\n2,3,5\n",
        "town,2019,2020\na,1900,2100\nb,2500,1700\n",
        "0,1,2\n3,1,2\n1,0,4\n2,2,1\n",
    ],
)
def test_a_first_row_of_numbers_that_may_be_names_is_a_question(text):
    line = 1 + text.startswith("Sales")
    with pytest.raises(NeedsChoice, match=f"--header-row {line} .* --header-row 0 "):
        paste(text)
    assert "--header-row" in preview(Pasted(text), TableChoices()).problem
    names = text.splitlines()[line - 1].split(",")
    named = paste(text, header_row=line, x=names[-2:-1], y=names[-1])
    assert (named.y_name, len(named.y)) == (names[-1], text.count("\n") - line)
    assert paste(text, header_row=0, x=[str(len(names) - 1)], y=str(len(names))).y[0] == float(names[-1])


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "0,1\n1,3\n2,5\n3,7\n",
        "0,1\n1,0.37\n2,0.14\n3,0.05\n",
        "0,1\n0.5,1.6\n1.2,3.3\n1.5,4.5\n",
        "0,1\n1,2\n2,5\n3,10\n4,17\n5,26\n",
        "0,1\n0.5,0.878\n1,0.540\n1.5,0.071\n2,-0.416\n2.5,-0.801\n",
        "1,2\n2,4\n3,5\n4,9\n",
        "0,0\n" + BODY,
        "2000,2010\n2001,2150\n2002,2230\n2003,2390\n",
        "1000,2000\n100,210\n10,19\n1,2\n",
        "19,900\n" + BODY,
        "ann,1,2\nbo,2,4\ncy,3,5\ndi,4,9\n",
    ],
)
def test_a_first_row_that_belongs_with_the_rest_stays_data(text):
    assert len(paste(text).y) == text.count("\n")


def test_a_test_files_first_row_is_doubted_too(tmp_path):
    path = tmp_path / "test.csv"
    path.write_text("0,1\n" + BODY)
    with pytest.raises(NeedsChoice, match=r"In the test file.*--header-row"):
        load(Pasted(BODY), test=path)
    assert load(Pasted(BODY), TableChoices(header_row=0), test=path).held_out.sum() == 6
    assert load(Pasted("0,1\n" + BODY), TableChoices(header_row=1), test=path).held_out.sum() == 5


@pytest.mark.parametrize("units", ["kips,mils", "tonnes,microns", "公斤,厘米"])
def test_units_are_not_names(units):
    data = paste(f"load,sag\n{units}\n{BODY}")
    assert (data.x_names, data.y_name, len(data.y)) == (("load",), "sag", 5)


@pytest.mark.parametrize(
    "text",
    [
        "load,sag\nstones,hands\n" + BODY,
        "Load Sag\nstones hands\n" + BODY.replace(",", " "),
        "# load,sag\n# stones,hands\n" + BODY,
        "# load,sag\nkg,mm\n" + BODY,
    ],
)
def test_two_rows_of_words_are_a_question(text):
    with pytest.raises(NeedsChoice, match=r"Line 1 or line 2 .*--header-row"):
        paste(text)
    data = paste(text, header_row=1)
    assert (data.y_name.lower(), len(data.y)) == ("sag", 5)


@pytest.mark.parametrize("top", ["Operator,Jane", "Site:,north", "Run 3,March", "Bridge,north\n", "# bridge,north"])
def test_a_preamble_is_no_rival_to_the_header(top):
    assert paste(f"{top}\nload,sag\n{BODY}").y_name == "sag"


@pytest.mark.parametrize("row", ["<0.1,<LOD", "ND,ND", "n.d.,BDL", "≤1,未检出"])
@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("header_row", [None, 1])
def test_text_under_the_header_is_named(row, count, header_row):
    with pytest.raises(
        InputError, match=rf"Line 2, column 1 \(dose\): “{row.split(',')[0]}” is not a number."
    ) as fault:
        paste("dose,level\n" + f"{row}\n" * count + BODY, header_row=header_row)
    assert "--header-row" not in str(fault.value)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_other_text_under_the_header_never_becomes_the_names(count):
    with pytest.raises(InputError, match=r"Line \d"):
        paste("dose,level\n" + "lost,spilt\n" * count + BODY)


@pytest.mark.parametrize("header", ["<x>,<y>", "age,<5", "LOD,LOQ"])
def test_names_may_resemble_such_text(header):
    assert paste(f"{header}\n{BODY}", header_row=1 if "5" in header else None).x_names == (header.split(",")[0],)


@pytest.mark.parametrize(
    "label",
    [
        "Mean",
        "AVERAGE:",
        "avg.",
        "Sum",
        "Subtotal",
        "median",
        "std",
        "Std. Dev.",
        "Mean (n=3)",
        "平均值",
        "合计：",
        "标准差",
    ],
)
@pytest.mark.parametrize("after", ["", "Source: me\n", "di,7,12\n"])
def test_a_summary_row_is_refused(label, after):
    with pytest.raises(InputError, match=r"Line 5 \(.*\) is a summary"):
        paste(f"{LABELLED}{label},3,6\n{after}")
    assert paste(f"{LABELLED}# {label},3,6\n").y.tolist() == [2.5, 4.5, 11]


@pytest.mark.parametrize(
    "text",
    [
        LABELLED + "Max,6,11\n",
        LABELLED + "SD,2.65,4.44\nMin,1,2.5\nn,3,3\n",
        LABELLED + ",9,18\n",
        "id,who,t,v\n0,a,1,2\n1,b,2,4\n2,c,6,9\n3,Mean,3,5\n",
        "t,v,note\n1,2,\n2,4,\n6,9,\n3,5,mean\n",
    ],
)
def test_other_closing_rows_are_refused(text):
    with pytest.raises(InputError, match=r"Line 5 .*is a summary"):
        paste(text)


@pytest.mark.parametrize(
    "text",
    [
        LABELLED + "Max,4,8\n",
        LABELLED + "SD,4,8\n",
        LABELLED + ",4,8\n",
        LABELLED + "Sumner,3,6\n",
        "grade,t,v\ngood,1,2\naverage,2,4\npoor,6,9\naverage,3,5\n",
        "kind,t,v\nmean,1,2\nmedian,2,4\nmean,6,9\nmedian,3,5\n",
        "t,v,note\n1,2,\n2,4,mean\n6,9,\n3,5,\n",
    ],
)
def test_labels_that_only_resemble_a_summary(text):
    assert len(paste(text).y) == 4


@pytest.mark.parametrize(
    ("text", "names", "x", "y"),
    [
        ("t;v\n1;950\n2;1.020\n", ("t", "v"), [1, 2], [950, 1.02]),
        ("2019,2020\n1,2\n3,5\n", ("1", "2"), [2019, 1, 3], [2020, 2, 5]),
        ("load,sag\nkips,mils\n1,2\n", ("kips", "mils"), [1], [2]),
        ("gap,sag\nmils,mils\n1,2\n", ("mils (1)", "mils (2)"), [1], [2]),
        ("t,v\n<0.1,<LOD\n<0.1,<LOD\n1,2\n", ("<0.1", "<LOD"), [1], [2]),
        ("who,t,v\na,1,2\nMean,1,2\n", ("t", "v"), [1, 1], [2, 2]),
        ("Temp °C,v\n1,2\n", ("Temp 癈", "v"), [1], [2]),
        ("Größe,Gewicht\n1,2\n", ("Größe", "Gewicht"), [1], [2]),
    ],
)
def test_a_figures_fingerprint_settles_every_doubt(tmp_path, text, names, x, y):
    path = tmp_path / "table.csv"
    path.write_text(text, encoding="cp1252")
    known = fingerprint(np.array(x, float)[:, None], np.array(y, float), None, None)
    data = load(path, TableChoices(x=names[:1], y=names[1], flag=""), known_as=known)
    assert (data.x[:, 0].tolist(), data.y.tolist()) == (x, y)


def test_another_fingerprint_settles_nothing():
    with pytest.raises(InputError, match="is a summary"):
        load(Pasted(LABELLED + "Mean,3,6\n"), known_as="0" * 64)
