"""Choosing the inputs, the output and the test rows."""

import pytest

from regviz.errors import InputError
from regviz.files.tables import NeedsChoice, Pasted, load
from regviz.model.samples.data import TableChoices, fingerprint

BODY = "\n1,0.5,7\n2,1.5,9\n3,2.5,8\n"


def paste(text, test=None, **choices):
    return load(Pasted(text), TableChoices(**choices), test=test)


@pytest.mark.parametrize(
    ("header", "choices", "x", "y"),
    [
        ("Y,w,X", {}, ("X",), "Y"),
        ("x,y,z", {}, ("x",), "y"),
        ("No.,a,b", {}, ("a",), "b"),
        (",a,b", {}, ("a",), "b"),
        ("id,a,b", {"y": "a"}, ("b",), "a"),
        ("id,a,b", {"x": ["b"]}, ("b",), "a"),
        ("id,a,b", {"x": ["id"], "y": "B"}, ("id",), "b"),
        ("a,A,b", {"x": ["A"], "y": "a"}, ("A",), "a"),
        ("a,b,c", {"x": ["3", "1"], "y": "2"}, ("c", "a"), "b"),
        ("a,a,b", {"x": ["2"], "y": "b"}, ("a (2)",), "b"),
    ],
)
def test_columns_are_resolved(header, choices, x, y):
    data = paste(header + BODY, **choices)
    assert (data.x_names, data.y_name) == (x, y)
    assert data.source.choices == TableChoices(x=x, y=y, flag="")
    assert load(Pasted(header + BODY), data.source.choices) == data


def test_inputs_come_in_the_order_chosen():
    assert paste("a,b,c" + BODY, x=["c", "a"]).x.tolist() == [[7, 1], [9, 2], [8, 3]]


def test_an_input_may_count_from_one():
    assert paste("n,v\n1,5\n2,7\n3,6\n").x.ravel().tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "choices", "listing"),
    [
        ("day,a,b" + BODY, {}, "day, a, b"),
        ("a,b,c" + BODY, {"y": "c"}, "a, b, c"),
        ("a,b,c" + BODY, {"x": ["d"], "y": "c"}, "a, b, c"),
        ("a,a,b" + BODY, {"x": ["a"], "y": "b"}, r"a \(1\), a \(2\), b"),
        ("index,v\n1,5\n2,7\n", {}, "index, v"),
        ("when,a,b\n2024-01-01,1,2\n", {}, "when, a, b"),
        ("5,6,7\n8,9,1\n", {}, "1, 2, 3"),
    ],
)
def test_an_ambiguous_choice_lists_the_columns(text, choices, listing):
    with pytest.raises(NeedsChoice, match=f"--x.*: {listing}$"):
        paste(text, **choices)


def test_a_column_has_one_role():
    with pytest.raises(NeedsChoice, match="chosen twice"):
        paste("a,b,c" + BODY, x=["a"], y="1")


@pytest.mark.parametrize(
    ("name", "kept", "held"),
    [
        ("train", "T", "F"),
        ("Train", "TRUE", "false"),
        ("train", "1", "0"),
        ("test", "train", "test"),
        ("SPLIT", "Train", "Test"),
    ],
)
def test_a_flag_column_is_found_by_its_name(name, kept, held):
    text = f"a,b,{name}\n1,2,{kept}\n3,4,{held}\n5,6,{kept}\n7,8,\n"
    data = paste(text)
    assert data.held_out.tolist() == [False, True, False]
    assert (data.source.choices.flag, data.source.dropped_rows) == (name, 1)
    assert data.source.fingerprint == fingerprint(data.x, data.y, data.held_out, None)
    assert paste(text, x=["a"], y="b", flag="").held_out is None


def test_other_flag_columns_must_be_chosen():
    text = "x,y,is_holdout\n1,2,0\n3,4,1\n"
    assert paste(text).held_out is None
    assert paste(text, flag="is_holdout").held_out.tolist() == [False, True]
    assert paste("x,y,set\n1,2,1\n3,4,2\n").held_out is None
    assert paste("a,test\n1,0\n3,1\n").y_name == "test"


def test_bad_flags_are_named():
    with pytest.raises(InputError, match=r"Line 3, column 3 \(f\): “maybe”"):
        paste("x,y,f\n1,2,T\n3,4,maybe\n", flag="f")
    with pytest.raises(InputError, match="Every row is marked as a test row"):
        paste("x,y,train\n1,2,F\n3,4,F\n")


def test_a_test_file_is_matched_by_name(tmp_path):
    path = tmp_path / "test.csv"
    path.write_text("B;extra;A\n0,5;1;9\nNA;1;8\n")
    data = paste("Title\na,b,train\n1,2,T\n3,4,F\n", test=path, header_row=2)
    assert (data.x.ravel().tolist(), data.y.tolist()) == ([1, 3, 9], [2, 4, 0.5])
    assert data.held_out.tolist() == [False, True, True]
    assert (data.source.has_test_file, data.source.dropped_rows) == (True, 1)


def test_test_files_with_no_header(tmp_path):
    path = tmp_path / "test.csv"
    path.write_text("5,6\n")
    assert paste("1,2\n3,4\n", test=path).y.tolist() == [2, 4, 6]
    with pytest.raises(InputError, match="In the test file: No column matches “a”"):
        paste("a,b\n1,2\n", test=path)
