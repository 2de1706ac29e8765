"""A table's roles, as lessons, the Python calls, the command line and the window take them."""

import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

import regviz
from regviz.cli import main
from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.lesson_folder import LessonFolder, Table
from regviz.files.tables import load
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.samples.data import TableChoices
from regviz.model.scene import Scene
from regviz.model.studies.validation import max_leave_one_out, validation_job
from tests.files.test_tables_roles import MARCH, TESTED, TREES, with_hidden_rows
from tests.view.driving import when_dialog_opens
from tests.view.test_import_dialog import FLOWERS, part


def test_a_lesson_takes_the_new_options_and_needs_no_new_answers(tmp_path):
    filtered = with_hidden_rows(tmp_path)
    for name, text in {"trees": TREES, "tested": TESTED, "march": MARCH}.items():
        (tmp_path / f"{name}.csv").write_text(text)
    folder = LessonFolder(tmp_path / "lesson.toml")
    options = {"file": "trees.csv", "positive": "oak", "negative": "ash", "missing": "8", "category": "girth"}
    assert folder.table(Table.checked(options)).x_names == ("girth[2]", "girth[4]", "girth[5]")
    assert folder.table(Table.checked("tested.csv")).held_out.tolist() == [False, True, False, True]
    assert folder.table(Table.checked("march.csv")).x[1, 0] == 365
    assert len(folder.table(Table.checked(filtered.name)).y) == 3


@pytest.mark.parametrize(
    ("x", "y", "keywords", "message"),
    [
        (range(6), list("abcabc"), {}, "Give positive= to take one"),
        (range(6), list("abcabc"), {"positive": "d"}, "Choose with positive= from: a, b, c"),
        (range(6), list("ababab"), {"negative": "a"}, "negative= needs positive="),
        (["1", "2", "big"] * 2, range(6), {}, "Give category='x'"),
        (range(6), range(6), {"category": "z"}, "“z”.*category="),
    ],
)
def test_python_is_told_of_keywords_and_not_of_options(x, y, keywords, message):
    with pytest.raises(InputError, match=message) as fault:
        regviz.figure(list(x), list(y), **keywords)
    assert "--" not in str(fault.value)


def test_three_hundred_inputs_are_fitted_exactly(tmp_path, capsys):
    random = np.random.default_rng(0)
    levels = random.integers(0, 60, (900, 5))
    numbers, y = random.normal(size=(900, 5)), random.normal(size=900)
    frame = pd.concat([pd.DataFrame(levels).map("L{:02}".format), pd.DataFrame(numbers)], axis=1)
    frame.columns = list("abcdefghij")
    frame.assign(y=y).to_csv(tmp_path / "wide.csv", index=False)
    assert not main(["fit", str(tmp_path / "wide.csv"), "--all-inputs", "--lambda", "0", "--json"])
    indicators = pd.get_dummies(frame.iloc[:, :5], drop_first=True)
    expected = np.linalg.lstsq(np.column_stack([np.ones(900), indicators, numbers]).astype(float), y)[0]
    assert len(expected) == 301
    assert json.loads(capsys.readouterr().out)["coefficients"] == pytest.approx(expected)
    frame.assign(k=y**2, y=y).to_csv(tmp_path / "wide.csv", index=False)
    with pytest.raises(InputError, match=r"301 inputs.*a \(59\)"):
        load(tmp_path / "wide.csv", TableChoices(all_inputs=True))


def test_three_classes_are_two_clicks_from_a_classifier(window, qtbot, tmp_path):
    (path := tmp_path / "flowers.csv").write_text(FLOWERS + ",1,2,oak\n")

    def click_twice(dialog):
        for name in ("all-inputs", "import"):
            qtbot.mouseClick(part(dialog, name), Qt.MouseButton.LeftButton)

    when_dialog_opens(click_twice)
    assert window.documents.open(path)
    scene = window.store.scene
    assert (scene.loss, scene.inputs, scene.data.y_levels) == ("logistic", 3, ("not yew", "yew"))
    assert window.notice.label.text() == "Left out: 1 row with no value in length."


@pytest.mark.parametrize(("inputs", "penalty", "folds"), [(100, "l1", 0), (101, "l1", 10), (300, "l2", 0)])
def test_a_wide_table_is_not_refitted_for_every_row(inputs, penalty, folds):
    x = np.random.default_rng(0).normal(size=(40, inputs))
    scene = with_data(Scene(), data_from_arrays(x, x[:, 0])).replace(penalty=penalty)
    assert validation_job(Analysis(scene)).folds == folds
    assert (max_leave_one_out(scene) < 40) == bool(folds)
