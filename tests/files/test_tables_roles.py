"""Each column's role, the options that change it, and the account of what is left out."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from regviz.cli import main
from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.scenes import encode
from regviz.files.tables import NeedsChoice, Pasted, left_out_line, load, preview
from regviz.model.actions.edits import with_data
from regviz.model.samples.data import NO_YEAR, TableChoices, fingerprint
from regviz.model.scene import Scene

TREES = "girth,kind\n1,ash\n2,oak\n3,yew\n4,ash\n5,Oak\n6,yew\n7,NA\n8,oak\n"
HOUSES = """Order,PID,owner,area,stove,pool,water,street,frontage,ticket,price
1,526,Al,50,NA,NA,mains,paved,9,K/1 701,10
2,911,Bo,60,good,NA,mains,paved,7,4101,12
3,207,Cy,70,poor,big,well,paved,,5202,15
# the next was sold twice
4,318,Di,80,good,NA,mains,paved,8,PC 17599,19
5,645,Ed,90,poor,NA,mains,paved,6,4133,20
6,772,Flo,95,NA,NA,mains,paved,5,W./C. 6608,26
7,109,Gus,99,good,NA,mains,paved,4,3170,27
"""
TESTED = "age,test,bp\n30,0,100\n32,1,121\n34,0,102\n36,1,123\n"
MARCH = "day,sales\n" + "".join(f"Mar-{day:02},{10 + 2 * day}\n" for day in range(1, 6))


def paste(text, **choices):
    return load(Pasted(text), TableChoices(**choices))


def table(**columns):
    """Each column is given as its cells between bars."""
    rows = zip(*(cells.split("|") for cells in columns.values()), strict=True)
    return "".join(",".join(row) + "\n" for row in (columns, *rows))


def with_column(cells):
    count = cells.count("|") + 1
    return table(
        a="|".join(f"{k % 7}.5" for k in range(count)), c=cells, y="|".join(f"{k % 5}.5" for k in range(count))
    )


def entries(data):
    return [(entry.column, entry.reason, entry.rows) for entry in data.left_out]


@pytest.mark.parametrize("name", [None, "", "subject", "sample", "id", "name", "n"])
@pytest.mark.parametrize("separator", [",", " "])
def test_a_first_column_of_words_is_a_category_under_any_name(name, separator):
    header = "" if name is None else f'"{name}",hours,score\n'
    text = header + "M,0.5,1\nF,1.5,4\nI,2.5,2\nM,3.5,8\nF,4.5,5\nI,5.5,7\n"
    data = paste(text.replace(",", separator), all_inputs=True, y="3")
    assert data.x.T.tolist()[:2] == [[0, 0, 1, 0, 0, 1], [1, 0, 0, 1, 0, 0]]
    assert data.left_out == ()


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("1Story|2Story|1.5Fin|" * 2 + "1Story", ["1Story", "2Story"]),
        ("<=50K|>50K|<=50K.|>50K", [">50K"]),
        ("+|-|+|-", ["-"]),
        ("1A|1B|2A|1A|1B|2A", ["1B", "2A"]),
        ("11th|7th-8th|HS-grad|11th|7th-8th|HS-grad", ["7th-8th", "HS-grad"]),
        ("0|1|3+|0|1|3+", ["1", "3+"]),
        ("2|4|more|2|4|more", ["4", "more"]),
        ("|".join(f"d{k % 60:02}" for k in range(120)), [f"d{k:02}" for k in range(1, 60)]),
        ("a|" * 1500 + "b|b", ["b"]),
        ("NA|" * 1100 + "a|b|" * 600 + "a", ["b"]),
    ],
    ids=range(10),
)
def test_categories(cells, levels):
    assert paste(with_column(cells), all_inputs=True).x_names == ("a", *(f"c[{level}]" for level in levels))


@pytest.mark.parametrize(
    "cells", ["1|2|3|4O|5|6", "11|O25|13|I40|15|O77", "5 kg|7 kg|5 kg|7 kg", "1.5|<0.1|<0.2|<0.3|ND"]
)
def test_a_typo_among_numbers_is_never_set_aside(cells):
    with pytest.raises(InputError, match=r"column 2 \(c\).*is not a number"):
        paste(with_column(cells), all_inputs=True)


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("header", ["", "edible,colour,shape\n", "Fungi\n\nedible,colour,shape\n"])
def test_a_table_of_words_alone(header, separator):
    rows = "no,red,flat\nyes,brown,bell\nno,brown,flat\nyes,red,bell\nyes,red,flat\n"
    text = (header + rows).replace(",", separator)
    for choices in ({}, {"header_row": header.count("\n")}):
        data = paste(text, all_inputs=True, y="1", **choices)
        assert (data.x.T.tolist(), data.y.tolist()) == ([[1, 0, 0, 1, 1], [1, 0, 1, 0, 1]], [-1, 1, -1, 1, 1])
        assert data.y_name == ("edible" if header else "y")


def test_rare_numbers_beside_words_do_not_make_a_table_of_words():
    data = paste("site,kind,a,b\nu,p,1,2\n" + "u,p,,\nv,q,,\n" * 4 + "v,q,3,5\n", x=["a"], y="b")
    assert (data.y.tolist(), data.source.dropped_rows) == ([2, 5], 8)


def test_a_first_row_of_rare_words_is_a_question():
    text = "no,pink,cone\n" + "yes,brown,bell\nno,red,flat\n" * 3
    with pytest.raises(NeedsChoice, match=r"--header-row 1 .* --header-row 0"):
        paste(text, all_inputs=True, y="1")
    assert len(paste(text, all_inputs=True, y="1", header_row=0).y) == 7


def test_every_column_and_row_is_accounted_for():
    data = paste(HOUSES, all_inputs=True, y="price")
    assert (data.x_names, data.y.tolist()) == (("area", "stove[poor]", "frontage"), [12, 19, 20, 27])
    assert entries(data) == [
        ("Order", "index", None),
        ("PID", "label", None),
        ("owner", "label", None),
        ("pool", "mostly-missing", None),
        ("water", "constant", None),
        ("street", "constant", None),
        ("ticket", "label", None),
        ("stove", "missing", 2),
        ("frontage", "missing", 1),
        (None, "skipped-line", 1),
    ]
    assert left_out_line(data) == (
        "Left out: 3 rows with no value in stove (2), frontage (1); 1 row (comments or repeated headers); "
        "Order (row index); PID, owner, ticket (names or codes); pool (mostly missing); water, street (never varies)."
    )
    assert load(Pasted(HOUSES), data.source.choices) == data


@pytest.mark.parametrize(("name", "cells"), [("PASSENGERID", "1|2|3|4"), ("PassengerId", "7.0|2.0|9.0|4.0")])
def test_a_key_is_no_input_however_it_is_written(name, cells):
    assert paste(table(**{name: cells}, a="1.5|3|2|7", y="1|4|2|8"), all_inputs=True).x_names == ("a",)


def test_columns_that_the_user_left_out_are_listed_but_not_announced():
    data = paste("a,b,c\n1,2,3\n4,6,5\n", x=["a"], y="c")
    assert (entries(data), left_out_line(data)) == ([("b", "not-chosen", None)], "")
    assert left_out_line(paste("x,b,y\n1,2,3\n4,6,5\n")) == "Left out: b (not chosen)."


def test_a_constant_column_costs_no_rows():
    text = table(a="1|2|3|4|5", b="7|7|7|NA|8", c="u|u|u|v|v", d="1|3|2|5|NA", y="1|2|3|5|8")
    data = paste(text, all_inputs=True)
    assert (data.x_names, data.y.tolist()) == (("a", "c[v]", "d"), [1, 2, 3, 5])
    assert load(Pasted(text), data.source.choices).fingerprint == data.fingerprint


def test_a_figure_does_not_name_the_columns_that_were_left_out():
    scene = with_data(Scene(), paste(HOUSES, all_inputs=True, y="price"))
    assert b"owner" not in encode(scene, with_imported_rows=False)


def test_fit_and_export_say_what_was_left_out(tmp_path, capsys, qapp):
    (path := tmp_path / "houses.csv").write_text(HOUSES)
    options = [str(path), "--all-inputs", "--y", "price", "--lambda", "1"]
    assert not main(["fit", *options, "--json"])
    stove = next(entry for entry in json.loads(capsys.readouterr().out)["left_out"] if entry["column"] == "stove")
    assert (stove["reason"], stove["rows"]) == ("missing", 2)
    assert "--category stove" in stove["note"]
    assert not main(["fit", *options])
    assert "left_out      column ticket: names or codes\n" in capsys.readouterr().out
    assert not main(["export", *options, "--panel", "weights", "-o", str(tmp_path / "a.csv")])
    assert capsys.readouterr().err.startswith("regviz: Left out: 3 rows with no value in stove (2)")


def test_a_declared_category_has_levels_for_digits_and_na():
    data = paste(HOUSES, all_inputs=True, y="price", category=["stove", "POOL"], skip=["frontage", "water"])
    assert (data.x_names, len(data.y)) == (("area", "stove[good]", "stove[poor]", "pool[big]"), 7)
    data = paste(with_column("10|2|2.0||1"), x=["c"], category=["c"])
    assert (data.x_names, data.x.T.tolist()) == (("c[2]", "c[10]"), [[0, 1, 1, 0], [1, 0, 0, 0]])


@pytest.mark.parametrize(
    ("cells", "marks"),
    [(".|1|..|2", []), ("-999|1|-999.00|2", ["-999"]), ("n.d.|1|-|2", ["n.d.", "-"]), ("-9.9|1|-9.90|2", ["-9.9"])],
)
def test_marks_of_a_missing_value(cells, marks):
    data = paste(with_column(cells), x=["c"], missing=marks)
    assert (data.x[:, 0].tolist(), entries(data)[-1]) == ([1, 2], ("c", "missing", 2))


def test_one_message_lists_every_trouble_with_options_that_mend_it():
    text = table(
        dose="1|2|n.d.|4|5|6|7|8",
        size="1|2|big|1|2|big|1|2",
        mass="1 kg|2 kg|3 kg|4 kg|5 kg|6 kg|7 kg|8 kg",
        kind="a|b|c|a|b|c|a|b",
    )
    with pytest.raises(NeedsChoice) as fault:
        paste(text, all_inputs=True, y="kind")
    _, dose, size, mass, kind = str(fault.value).replace("(dose)", "").split(") ")
    assert ("--missing n.d." in dose, "--category" in dose) == (True, False)
    assert "--category size" in size
    assert ("--skip mass" in mass, "--missing" in mass, "--category" in mass) == (True, False, False)
    assert ("--positive" in kind, "--skip" in kind) == (True, False)
    mended = paste(text, all_inputs=True, y="kind", missing=["n.d."], category=["size"], skip=["mass"], positive="a")
    assert mended.x_names == ("dose", "size[2]", "size[big]")


def test_no_option_is_offered_for_faults_too_many_to_name():
    with pytest.raises(InputError, match=r"“a” is not a number\.$"):
        paste(with_column("1.5|2.5|" * 3000 + "a|b|c|d|" + "|".join(map(str, range(70)))), x=["c"])


def test_one_class_against_the_rest_or_against_another():
    rest = paste(TREES, positive="OAK")
    assert (rest.y.tolist(), rest.y_levels) == ([-1, 1, -1, -1, 1, -1, 1], ("not oak", "oak"))
    pair = paste(TREES, positive="ash", negative="yew")
    assert (pair.x[:, 0].tolist(), pair.y.tolist(), pair.y_levels) == ([1, 3, 4, 6], [1, -1, 1, -1], ("yew", "ash"))
    assert entries(pair) == [("kind", "missing", 1), (None, "other-class", 3)]
    assert paste("t,kind\n1,no\n2,yes\n3,no\n", positive="no").y_levels == ("yes", "no")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({}, "3 classes: ash, oak, yew. Give --positive"),
        ({"positive": "elm"}, "no class “elm”.*--positive from: ash, oak, yew"),
        ({"positive": "oak", "negative": "elm"}, "no class “elm”.*--negative"),
        ({"positive": "oak", "negative": "Oak"}, "the same class"),
        ({"negative": "oak"}, "--negative needs --positive"),
    ],
)
def test_classes_that_cannot_be_taken(choices, message):
    with pytest.raises(InputError, match=message):
        paste(TREES, **choices)


def test_numbered_classes(tmp_path, capsys):
    (path := tmp_path / "wine.csv").write_text("t,kind\n" + "".join(f"{k % 7},{1 + k // 1000}\n" for k in range(3000)))
    assert main(["fit", str(path), "--loss", "logistic"]) == 2
    assert "3 classes: 1, 2, 3. Give --positive" in capsys.readouterr().err
    assert load(path, TableChoices(positive="3")).y.tolist() == [-1] * 2000 + [1] * 1000


def test_a_test_file_is_cut_to_the_same_pair(tmp_path):
    (path := tmp_path / "test.csv").write_text("girth,kind\n9,yew\n10,oak\n11,ash\n")
    data = load(Pasted(TREES), TableChoices(positive="ash", negative="yew"), test=path)
    assert (data.y[data.held_out].tolist(), entries(data)[-1]) == ([-1, 1], (None, "other-class", 4))


@pytest.mark.parametrize("header", [True, False])
def test_a_test_file_needs_outputs(tmp_path, header):
    (path := tmp_path / "test.csv").write_text("a,b\n" * header + "3.5,2.8\n4.5,2.3\n")
    with pytest.raises(InputError, match=r"needs outputs.*--test-share"):
        load(Pasted("a,b,won\n" * header + "3.6,0.1,0\n4.8,2.3,1\n"), TableChoices(all_inputs=True, y="3"), test=path)


@pytest.mark.parametrize("name", ["test", "set", "split"])
def test_yes_and_no_under_test_may_be_an_input(name):
    text = TESTED.replace("test", name)
    with pytest.raises(NeedsChoice, match=f'--flag {name} .*--flag ""'):
        paste(text, all_inputs=True, y="bp")
    assert paste(text, all_inputs=True, y="bp", flag="").x_names == ("age", name)
    assert paste(text, flag=name).held_out.sum() == 2


@pytest.mark.parametrize(
    "top",
    [
        '"Source","Survey",\n\n"Updated","2020-05-04",\n\n"Land","Measure","2001","2002","2003","2004",\n',
        "Source,Survey,,,,\nUpdated,2020-05-04,,,,\n,,,,,\nLand,Measure,2001,2002,2003,2004\n",
        "Details,,Values,,,\nLand,Measure,2001,2002,2003,2004\n",
        "Land,Measure,1990 [YR1990],2002 [YR2002],2003 [YR2003],2004 [YR2004]\n",
    ],
)
def test_a_header_of_years(top):
    text = top + "Alder,rate,,,,\nBirch,rate,4.5,3,1.5,\nCedar,rate,2.5,..,2.5,\nElm,rate,6.5,5,3.5,\n"
    data = paste(text, x=["3"], y="5")
    assert (data.y_name[:4], data.y.tolist(), data.source.dropped_rows) == ("2003", [1.5, 2.5, 3.5], 1)
    assert preview(Pasted(text), TableChoices()).header_line == top.count("\n")


def test_a_month_and_a_number_may_be_a_day():
    with pytest.raises(NeedsChoice, match=r"“Mar-01”.*--date-order md"):
        paste(MARCH)
    days = paste(MARCH, date_order="md")
    assert (days.x[:, 0].tolist(), days.x_origin) == ([0, 1, 2, 3, 4], date(NO_YEAR, 3, 1))
    assert paste(MARCH, date_order="my").x[1, 0] == 365
    winter = ["Dec-29", "Dec-30", "Jan-01", "Jan-02"]
    for step in (1, -1):
        text = with_column("|".join(winter[::step]))
        assert paste(text, x=["c"], date_order="md").x[::step, 0].tolist() == [0, 1, 3, 4]


def test_a_label_may_start_like_a_comment():
    text = "name,x,y\nAnn,0,0\n#1 Dad,1,2\n% fat,2,4\n# Bo,3,6\nCy,4,8\n"
    assert (paste(text).y.tolist(), entries(paste(text))[-1]) == ([0, 2, 4, 8], (None, "skipped-line", 1))
    assert paste("% from the lab\n" + text).y.tolist() == [0, 2, 8]


@pytest.fixture
def filtered(tmp_path):
    return with_hidden_rows(tmp_path)


def with_hidden_rows(tmp_path):
    workbook = Workbook()
    for row in (["a note"], ["x", "y"], [1, 2], [2, 90], [3, 4]):
        workbook.active.append(row)
    for line in (1, 4, 9):
        workbook.active.row_dimensions[line].hidden = True
    workbook.save(tmp_path / "filtered.xlsx")
    return tmp_path / "filtered.xlsx"


def test_hidden_rows_are_a_question(filtered):
    with pytest.raises(NeedsChoice, match=r"line 4.*--hidden drop"):
        load(filtered)
    assert load(filtered, TableChoices(hidden="keep")).y.tolist() == [2, 90, 4]
    dropped = load(filtered, TableChoices(hidden="drop"))
    assert (dropped.y.tolist(), entries(dropped)) == ([2, 4], [(None, "hidden", 1)])
    assert load(filtered, dropped.source.choices, known_as=dropped.fingerprint) == dropped


@pytest.mark.parametrize(
    ("content", "x_key", "y_key", "x", "y"),
    [
        ("name,x,y\nAnn,0,0\n% fat,2,4\nCy,4,8\n", "x", "y", [0, 4], [0, 8]),
        ("Land,2001,2002,2003,2004\nA,1.5,2,3,\nB,2.5,4,5,\n", "2", "3", [2001, 1.5, 2.5], [2002, 2, 4]),
        ("day,v\nMar-01,1\nMar-02,2\n", "day", "v", [0, 365], [1, 2]),
        ("t,v\n.,1\nb,2\n.,3\nb,5\n", "t", "v", [0, 1, 0, 1], [1, 2, 3, 5]),
        (
            "@relation r\n@attribute a {1,2,4}\n@attribute b real\n@data\n1,5\n2,7\n4,6\n",
            "1",
            "2",
            [1, 2, 4],
            [5, 7, 6],
        ),
        ("p;q\na;Type 2\nb;Type 1\na;Type 1\nb;Type 1\n", "1", "2", [0, 1, 0, 1], [2, 1, 1, 1]),
        ("Größe,v\n1,2\n3,4\n", "Größe", "v", [1, 3], [2, 4]),
    ],
    ids=["comment", "years", "days", "dots", "arff", "separator", "encoding"],
)
def test_a_figure_of_release_1_1_finds_its_table_as_it_was_read_then(tmp_path, content, x_key, y_key, x, y):
    (path := tmp_path / "table.csv").write_text(content, encoding="cp1252")
    known = fingerprint(np.array(x, float)[:, None], np.array(y, float), None, None)
    assert load(path, TableChoices(x=(x_key,), y=y_key, flag=""), known_as=known).fingerprint == known


def test_a_figure_of_release_1_1_keeps_its_hidden_rows(filtered):
    known = fingerprint(np.array([[1.0], [2], [3]]), np.array([2.0, 90, 4]), None, None)
    assert load(filtered, TableChoices(x=("x",), y="y", flag=""), known_as=known).fingerprint == known


def test_python_takes_categories_and_classes_as_a_table_does():
    text = table(rank="1|2|3|1|2|3", stove="NA|a|b|a|b|NA", kind="5|6|7|5|6|6")
    frame = pd.DataFrame({"rank": [1, 2, 3] * 2, "stove": ["NA", "a", "b", "a", "b", "NA"], "kind": [5, 6, 7, 5, 6, 6]})
    data = data_from_arrays(frame.iloc[:, :2], frame.kind, category=["rank", "stove"], positive=5, negative=6)
    same = paste(text, all_inputs=True, y="kind", category=["rank", "stove"], positive="5", negative="6")
    assert (data.fingerprint, data.x_names, data.y_levels) == (same.fingerprint, same.x_names, ("6", "5"))


def test_a_mark_is_accepted_in_a_row_that_is_left_out_anyway(tmp_path, capsys):
    (tmp_path / "trees.csv").write_text("girth,kind\n1,ash\n2,oak\n?!,yew\n4,ash\n5,oak\n6,yew\n")
    options = "--missing ?! --positive oak --negative ash --lambda 1 --json"
    assert main(["fit", str(tmp_path / "trees.csv"), *options.split()]) == 0
    assert json.loads(capsys.readouterr().out)["n"] == 4


def test_a_column_with_many_gaps_is_an_input_if_there_is_no_better():
    data = load(Pasted("dose,y\n,1\n,2\n1,4\n,3\n2,7\n,7\n4,9\n"), TableChoices(all_inputs=True))
    assert (data.x_names, data.x[:, 0].tolist()) == (("dose",), [1, 2, 4])
