"""Categories, dates, prices and the other kinds of column, from tables and from Python."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

from regviz.cli import main
from regviz.errors import InputError
from regviz.files import copies
from regviz.files.arrays import data_from_arrays
from regviz.files.scenes import decode, encode
from regviz.files.tables import NeedsChoice, Pasted, load, preview
from regviz.model.actions.edits import with_data
from regviz.model.samples.data import NO_YEAR, TableChoices
from regviz.model.scene import Scene

FARM = """id,name,size,soil,site,sown,note,train,crop
1,Ash,2,sand,N1,2024-02-28,,T,14
2,Elm,3, loam,N1,2024-02-27,hail,T,27
3,Oak,4,clay,N1,2024-03-01,,T,18
4,Fir,5,Sand,N1,2024-03-04,,T,21
5,Yew,7,clay,N1,2024-03-02,hail,T,25
6,Box,6,loam,N1,2024-03-09,,T,33
7,Bay,9,sand,N1,2024-03-05,,F,30
"""


def paste(text, **choices):
    return load(Pasted(text), TableChoices(**choices))


def as_x(cells, separator="\t"):
    return f"t{separator}v\n" + "".join(f"{cell}{separator}{v % 3}.5\n" for v, cell in enumerate(cells.split("|")))


def test_all_inputs_leave_out_indexes_labels_and_the_flag():
    data = paste(FARM, all_inputs=True, y="crop")
    assert data.x_names == ("size", "soil[loam]", "soil[sand]", "sown")
    assert data.x.T.tolist()[1:] == [[0, 1, 0, 0, 0, 1, 0], [1, 0, 0, 1, 0, 0, 1], [1, 0, 3, 6, 4, 11, 7]]
    assert (data.x_origins, data.held_out.sum()) == ((None, None, None, date(2024, 2, 27)), 1)
    assert paste(FARM, all_inputs=True, skip=["SOIL", "6"], y="crop").x_names == ("size",)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"all_inputs": True}, "Choose the output with --y"),
        ({"all_inputs": True, "y": "crop", "x": ["size"]}, "either --x or --all-inputs"),
        ({"all_inputs": True, "y": "crop", "skip": ["rain"]}, "“rain”.*--skip"),
        ({"x": ["size"], "y": "crop", "skip": ["soil"]}, "--skip needs --all-inputs"),
        ({"x": ["name"], "y": "crop"}, r"Line 2, column 2 \(name\): “Ash”.*no category"),
        ({"x": ["size"], "y": "crop", "summary": "drop"}, "No last row"),
        ({"x": ["site"], "y": "crop"}, "“N1” in every row"),
        ({"x": ["size"], "y": "soil"}, "3 classes: clay, loam, sand. Give --positive"),
    ],
)
def test_choices_that_cannot_be_met(choices, message):
    with pytest.raises(InputError, match=message):
        paste(FARM, **choices)


def test_the_command_line_agrees_with_least_squares_on_pandas_indicators(tmp_path, capsys):
    (tmp_path / "farm.csv").write_text(FARM)
    options = ["--all-inputs", "--skip", "sown", "--y", "crop", "--lambda", "0", "--json"]
    assert not main(["fit", str(tmp_path / "farm.csv"), *options])
    rows = pd.read_csv(tmp_path / "farm.csv", skipinitialspace=True)[:6]
    indicators = pd.get_dummies(rows.soil.str.lower(), drop_first=True)
    expected = np.linalg.lstsq(np.column_stack([np.ones(6), rows["size"], indicators]), rows.crop)[0]
    assert json.loads(capsys.readouterr().out)["coefficients"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("yes|No|Yes|no|Yes|No|Ｙｅｓ|No.", ["Yes"]),
        ("AA|Aa|aa|AA|aa|Aa", ["Aa", "aa"]),
        ("1st|2nd|1st|2nd", ["2nd"]),
        ("18-24|65+|18-24|65+", ["65+"]),
        ("Type 1|Type 2|Type 1", ["Type 2"]),
        ("Jan|Feb|Jan|Feb", ["Jan"]),
        ("low|average|high|low|high", ["high", "low"]),
        ("b|NA|a|b|a", ["b"]),
    ],
)
def test_levels(cells, levels):
    assert paste(as_x(cells)).x_names == tuple(f"t[{level}]" for level in levels)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("1|2|1|2|l|2|1", "Line 6.*“l” is not a number"),
        ("lost|lost|1|lost", "Line 2.*“lost” is not a number"),
        ("5 kg|7 kg|5 kg|7 kg", "Line 2.*“5 kg” is not a number"),
        ("a|b|" * 600 + "3", "Line 1202.*“3” does not belong"),
        ("a|b|a|b|#REF!", "Line 6.*“#REF!”"),
        ("|".join(f"p{k % 61}" for k in range(200)), "no category"),
        ("a|b|a|b|Total", r"Line 6 \(Total\) is a summary"),
        ("2023-02-27|2023-02-29", "Line 3.*“2023-02-29” is not a date that exists"),
        ("2023-02-27|2023-02-28|soon", "Line 4.*“soon” is not a date"),
        ("13/01/2023|01/14/2023", "Line 3.*“01/14/2023”"),
        ("Dec-29|Jan-30", "either century"),
        ("2001-02|2002-03|2003-04", "school or financial year"),
        ("10:30|11:45", "time with no date"),
        ("$5|£6", "Line 3.*“£6” is not in the same unit"),
        ("5%|0.06", "Line 3.*“0.06” is not in the same unit"),
        ("6|" * 3000 + "5%", "Line 3002.*“5%” is not in the same unit"),
    ],
    ids=range(16),
)
def test_faults_name_their_cell(cells, message):
    with pytest.raises(InputError, match=message):
        paste(as_x(cells))


def test_a_first_row_with_only_its_level_is_not_the_header():
    data = paste("hours,passed\n,n\n1,y\n2,n\n3,y\n4,n\n")
    assert (data.y_name, data.source.dropped_rows) == ("passed", 1)


def test_two_words_are_the_classes_and_numbers_stay():
    data = paste("t,kind\n1,spam\n2,ham\n3,NA\n4,Spam\n5,spam\n")
    assert (data.y.tolist(), data.y_levels) == ([1, -1, 1, 1], ("ham", "spam"))
    data = paste("t,kind\n1,1\n2,0\n3,1\n")
    assert (data.y.tolist(), data.y_levels) == ([1, 0, 1], None)


@pytest.mark.parametrize("separator", ["\t", ";", ","])
@pytest.mark.parametrize(
    ("cells", "origin", "days"),
    [
        ("2024-03-01|2024-02-28", date(2024, 2, 28), [2, 0]),
        ("2024/2/28 06:00|2024/3/1 6:00 PM", date(2024, 2, 28), [0.25, 2.75]),
        ("2024-03-31T00:00+01:00|2024-03-31T13:00:00+02:00", date(2024, 3, 31), [0, 0.5]),
        ("01.03.2024|28.02.2024", date(2024, 2, 28), [2, 0]),
        ("3/1/24|2/28/24", date(2024, 2, 28), [2, 0]),
        ("01/01/2024|02/02/2024", date(2024, 1, 1), [0, 32]),
        ('28-Feb-24|"March 1, 2024"|2 Mar 2024', date(2024, 2, 28), [0, 2, 3]),
        ("2024年2月28日|２０２４年３月１日", date(2024, 2, 28), [0, 2]),
        ("2023-12|2024-01|2024-03", date(2023, 12, 1), [0, 31, 91]),
        ("Dec-49|Jan 1950|1950M02|03/1950", date(1949, 12, 1), [0, 31, 62, 90]),
        ("2023Q4|Q1 2024", date(2023, 10, 1), [0, 92]),
        ("Nov|Dec|Jan", date(NO_YEAR, 11, 1), [0, 30, 61]),
        ("March|February|January", date(NO_YEAR, 1, 1), [59, 31, 0]),
    ],
    ids=range(13),
)
def test_dates_count_days_from_the_earliest(cells, origin, days, separator):
    data = paste(as_x(cells, separator))
    assert (data.x_origin, data.x[:, 0].tolist()) == (origin, days)


def test_a_day_and_month_that_could_be_swapped_are_a_question():
    text = as_x("01/02/2024|01/03/2024")
    with pytest.raises(NeedsChoice, match=r"Line 2.*“01/02/2024”.*--date-order: dmy, mdy$"):
        paste(text)
    assert "--date-order" in preview(Pasted(text), TableChoices()).problem
    assert [paste(text, date_order=order).x[1, 0] for order in ("dmy", "mdy")] == [29, 1]
    assert paste(as_x("01/02/2024|" * 3000 + "01/13/2024")).x_origin == date(2024, 1, 2)
    with pytest.raises(NeedsChoice, match=r"dmy, ymd$"):
        paste(as_x("23/01/15|23/02/16"))


def test_a_date_is_the_input_wherever_it_stands():
    assert paste("v,day\n1,2024-01-05\n2,2024-01-06\n").x_names == ("day",)


def test_a_test_file_has_the_main_tables_levels_origin_and_order(tmp_path):
    table = Pasted("day,soil,v\n13/01/2024,b,1\n14/01/2024,a,2\n15/01/2024,b,4\n")
    choices, path = TableChoices(all_inputs=True, y="v"), tmp_path / "test.csv"
    path.write_text("v,soil,day\n3,a,12/01/2024\n")
    assert load(table, choices, test=path).x[-1].tolist() == [-1, 0]
    path.write_text("v,soil,day\n3,c,12/01/2024\n")
    with pytest.raises(InputError, match="“c” does not occur in the main table"):
        load(table, choices, test=path)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("$900|$1,200|-$3|$-4|($5.50)|$ 1,000,000|7", [900, 1200, -3, -4, -5.5, 1e6, 7]),
        ("£1,200|£1,300.50", [1200, 1300.5]),
        ("￥1,200|35元", [1200, 35]),
        ("2.5%|-3 %|0|１０％", [2.5, -3, 0, 10]),
        ("２５|－１．５|3", [25, -1.5, 3]),
    ],
)
def test_prices_shares_and_full_width_digits(cells, values):
    assert paste(as_x(cells)).x[:, 0].tolist() == values


def test_euros_may_have_either_mark():
    assert paste("t;v\n1;1.234,50 €\n2;3 €\n").y.tolist() == [1234.5, 3]
    for price in ("1.200 €", "€1,200"):
        with pytest.raises(NeedsChoice, match="--decimal"):
            paste(f"t\tv\n1\t{price}\n2\t{price}\n")


def test_two_long_rows_are_x_and_y():
    data = paste("# run 4\ndose,0,1,2,3\nlevel,1.5,2,NA,7\n")
    assert (data.x_names, data.x[:, 0].tolist(), data.y.tolist()) == (("dose",), [0, 1, 3], [1.5, 2, 7])
    text = "0 1 2 3\n5 6 8 9\n"
    assert paste(text, x=["2"], y="1").y.tolist() == [0, 1, 2, 3]
    assert paste(text, all_inputs=True, y="2").x.shape == (4, 1)
    assert paste(text, x=["1"], y="4").y.tolist() == [3, 9]
    assert paste(text, x=["1"], y="2", header_row=0).y.tolist() == [1, 6]
    with pytest.raises(InputError, match="Line 2, column 3: “8x”"):
        paste(text.replace("8", "8x"))
    with pytest.raises(InputError, match="differ in length"):
        paste("0 1 2 3 4\n5 6 8 9\n")


@pytest.mark.parametrize("closing", ["15,38\n", "3,7.6\n", "3,7.6\n1.58,3.71\n"])
def test_an_unlabelled_summary_is_a_question(closing):
    text = "t,v\n1,3\n2,6\n3,7\n4,9\n5,13\n" + closing
    with pytest.raises(NeedsChoice, match=r"Line 7 .*--summary drop"):
        paste(text)
    assert len(paste(text, summary="drop").y) == 5
    assert len(paste(text, summary="keep").y) == text.count("\n") - 1


def test_ordinary_last_rows_are_no_summary():
    random = np.random.default_rng(0)
    for _ in range(100):
        rows = random.integers(1, 6, (12, 2))
        assert len(paste("t,v\n" + "".join(f"{t},{v}\n" for t, v in rows)).y) == 12
    assert len(paste("t,v\n1,2\n2,4\n3,6\n6,12\n").y) == 4


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("t,v\n" + "a,2\n" * 60_000 + "北京,3\n", "gbk", "t[北京]"),
        ("t时刻v,v\n1,2\n3,4\n", "gbk", "t时刻v"),
    ],
    ids=range(2),
)
def test_scant_evidence_of_the_encoding(tmp_path, text, encoding, name):
    (tmp_path / "table.csv").write_text(text, encoding=encoding)
    assert load(tmp_path / "table.csv").x_names == (name,)


def test_scenes_figures_and_recovery_copies_keep_the_choices(tmp_path):
    rows = "".join(f"0{1 + k % 9}/02/2024,{'abc'[k % 3]},{k},{'no' if k % 2 else 'yes'}\n" for k in range(700))
    table = Pasted("day,soil,size,grew\n" + rows)
    scene = with_data(Scene(), load(table, TableChoices(all_inputs=True, skip=["size"], y="grew", date_order="mdy")))
    assert decode(encode(scene), "scene") == scene
    waiting = decode(encode(scene, with_imported_rows=False), "figure")
    source = waiting.withheld.source
    assert waiting.complete(load(table, source.choices, known_as=source.fingerprint)) == scene
    copies.write_copy(scene, tmp_path / "copy.json", None)
    assert list(tmp_path.glob("*.rows"))
    assert copies.load_copy(tmp_path / "copy.json") == scene


@pytest.mark.parametrize(
    "convert",
    [
        lambda days: days,
        pd.to_datetime,
        lambda days: pd.to_datetime(days).dt.tz_localize("Asia/Taipei"),
        lambda days: pd.to_datetime(days).dt.to_period("D"),
        lambda days: pd.to_datetime(days).dt.date,
    ],
)
def test_a_data_frame_reads_as_its_table(convert):
    text = "day,soil,cost,grew\n2024-03-01,b,$5,no\n2024-02-28,a,$7,yes\n2024-03-04,b,$6,yes\n"
    frame = pd.DataFrame([line.split(",") for line in text.split()[1:]], columns=["day", "soil", "cost", "grew"])
    frame = frame.assign(day=convert(frame.day), soil=frame.soil.astype("category"))
    data, table = data_from_arrays(frame.iloc[:, :3], frame.grew), paste(text, all_inputs=True, y="grew")
    for name in ("fingerprint", "x_names", "x_origins", "y_levels"):
        assert getattr(data, name) == getattr(table, name)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (["a", None, "a", "b"], "missing"),
        (pd.Series(["a", np.nan, "a", "b"]), "missing"),
        (["1", "2", "3x", "4"], "“3x” is not a number"),
        (["Al", "Bo", "Cy", "Di"], "no category"),
        (["a", 10**400, "a", "a"], "not a number"),
        (pd.Series([[1], [2], [3], [4]]), "is not a number"),
        (["01/02/2024"] * 4, "convert the column"),
        (pd.DataFrame({"a": [1, 2, 3], "b": ["u", "v", "u"]}), "different numbers of rows"),
    ],
)
def test_arrays_that_cannot_be_read(x, message):
    with pytest.raises(InputError, match=message):
        data_from_arrays(x, [1, 2, 3, 4])
