import csv
import json
import re
import textwrap
from pathlib import Path

import numpy as np
import pytest

from regviz.cli import main

SHEET = Path("sets/sheet.txt")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answer_key(students, folder="sets", options=""):
    assert main(["homework", "--students", students, "-o", folder, *options.split()]) == 0
    return list(csv.DictReader(Path(f"{folder}-key.csv").read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    "options",
    [
        "--lambda 0.5",
        "--folds 3 --seed 7 --degree 5",
        "--folds 4 --penalty elastic --l1-ratio 0.3 --C 1 --degree 3 --gamma low-order",
        "--preset two-terms --penalty l1 --folds 2",
        "--terms 0,2,5 --intercept free --basis monomial",
        "--penalty l0 --degree 3 --C 2 --folds 3",
    ],
)
def test_the_key_is_what_a_students_own_command_gives(capsys, options):
    def fit(command):
        capsys.readouterr()
        assert main([*command.replace("regviz fit ", "fit sets/").split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    for row in answer_key("2", options=options):
        assert row["command"].split(".csv")[1] in Path("sets/README.txt").read_text(encoding="utf-8")
        numbers = fit(row["command"])
        assert numbers["weights"] == [float(row[name]) for name in row if re.fullmatch(r"w\d+", name)]
        for name in ("lambda", "C", "e_in", "e_cv", "d_eff", "validated_lambda", "validated_C"):
            assert numbers[name] == (float(row[name]) if row[name] else None)
        left_to_validation = fit(re.sub(r" --(lambda|C) \S+", "", row["command"]))
        held = "C" if row["validated_C"] else "lambda"
        assert left_to_validation[held] == float(row[f"validated_{held}"])
        assert float(row["e_out"]) > 0


def test_a_larger_class_changes_nobodys_data():
    nine, ten = (answer_key(count, f"of-{count}", "--degree 1") for count in ("9", "10"))
    assert nine == ten[:9]
    assert all(Path("of-9", row["file"]).read_bytes() == Path("of-10", row["file"]).read_bytes() for row in nine)
    assert len({path.read_bytes() for path in Path("of-10").glob("*.csv")}) == 10


def test_any_name_gives_a_file_that_windows_can_have():
    Path("class.txt").write_text("Ada\n\n=1+1\n李雷\nNul\nCON.\nCom1\nlpt²\nConnie\n", encoding="utf-8")
    key = answer_key("class.txt", options="--degree 1")
    assert [row["student"] for row in key[:4]] == ["Ada", "'=1+1", "李雷", "Nul"]
    stems = ["ada", "1-1", "李雷", "student-nul", "student-con", "student-com1", "student-lpt²", "connie"]
    assert [row["file"] for row in key] == [f"{stem}.csv" for stem in stems]


def test_names_that_differ_only_in_their_marks_are_different_students():
    names = ["राम", "रीमा", "ராம்", "ரீமா", "มานี", "มีนา", "عَلِي", "عُلَا", "ọ̀ṣun", "ọ́ṣun"]
    Path("class.txt").write_text("\n".join(names), encoding="utf-8")
    assert [row["file"] for row in answer_key("class.txt", options="--degree 1")] == [f"{name}.csv" for name in names]
    assert len({path.read_bytes() for path in Path("sets").glob("*.csv")}) == len(names)


def test_one_name_in_two_encodings_is_refused(capsys):
    Path("class.txt").write_text("Zo\u00eb\nZoe\u0308\n", encoding="utf-8")
    assert main(["homework", "--students", "class.txt", "-o", "sets"]) == 2
    assert "a name that no other has" in capsys.readouterr().err


def test_a_plain_name_keeps_the_seed_and_the_file_of_release_1_1():
    Path("class.txt").write_text("Ada O'Neil\n", encoding="utf-8")
    (row,) = answer_key("class.txt", options="--degree 1")
    assert (row["file"], row["seed"]) == ("ada-o-neil.csv", "1763794739")


@pytest.mark.parametrize("places", ["-o . --key ../key.csv", "-o sets --key ada.csv", "-o sets --key no/../ada.csv"])
def test_the_students_file_survives(capsys, places):
    Path("ada.csv").write_text("Ada\n")
    assert main(["homework", "--students", "ada.csv", *places.split()]) == 2
    assert "exists already" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("ada.csv", "Ada\n")]


def scripts_on_the_sheet():
    blocks = re.findall(r"^    import numpy.*?print\(w.tolist\(\)\)", SHEET.read_text(encoding="utf-8"), re.S | re.M)
    return [textwrap.dedent(block) for block in blocks]


@pytest.mark.parametrize(
    ("options", "call"),
    [
        ("", "Ridge(alpha=lam,"),
        ("--lambda 0 --penalty l1 --degree 4", "Ridge(alpha=0.0,"),
        ("--penalty l1 --lambda 0.5 --notation islr", "Lasso(alpha=lam / 30,"),
        ("--penalty elastic --l1-ratio 0.3 --intercept free --degree 5 --notation ng", "ElasticNet("),
        ("--penalty l1 --C 1 --degree 4 --intercept free --notation bishop --lang zh", "Lasso("),
        ("--C 1.9 --degree 2", "Ridge(alpha=lam,"),  # it holds only some of them back
        ("--C 50 --degree 2 --penalty l1", "Lasso(alpha=lam / 30,"),
        ("--basis gaussian --degree 6 --preset bishop --lambda 0.1", "Ridge("),
        ("--preset two-terms --penalty l1", "Lasso(alpha=lam / 16,"),
        ("--preset twins --penalty l1 --scale auto --units 3", "Lasso("),
        ("--gamma low-order --degree 4", "regviz.solve("),
        ("--penalty lp --p 1.5 --degree 3", "regviz.solve("),
        ("--penalty l0 --C 2 --degree 3", "regviz.solve("),
    ],
)
def test_the_sheets_code_gives_the_key_and_the_sheet_gives_nothing_away(options, call):
    key = answer_key("3", options=f"{options} --with-script")
    (script,), sheet = scripts_on_the_sheet(), SHEET.read_text(encoding="utf-8")
    assert call in script
    printed = [float(number) for number in re.findall(r"\d+\.\d{3,}", sheet)]
    for row in key:
        exec(script.replace("FILE", f"sets/{row['file']}"), found := {})
        weights = [float(row[name]) for name in row if re.fullmatch(r"w\d+", name)]
        assert found["w"] == pytest.approx(weights, rel=1e-6, abs=1e-8)
        assert np.mean((found["Z"] @ found["w"] - found["y"]) ** 2) == pytest.approx(float(row["e_in"]))
        if "budget" in found:
            assert found["lam"] == pytest.approx(float(row["lambda"]))
        assert row["seed"] not in sheet
        for secret in (*weights, *(row[name] for name in ("e_in", "e_out", "lambda" if "--C" in options else "C"))):
            assert not secret or pytest.approx(abs(float(secret)), rel=1e-3) not in printed


@pytest.mark.parametrize("options", ["", "--penalty l1 --C 1 --degree 4", "--penalty l0 --C 2 --degree 3"])
def test_by_default_the_sheet_builds_the_features_and_solves_nothing(options):
    (row,) = answer_key("1", options=options)
    sheet = SHEET.read_text(encoding="utf-8")
    assert not re.search("sklearn|regviz|solve\\(|lstsq", sheet)
    exec(textwrap.dedent(sheet[sheet.index("    import numpy") :]).replace("FILE", f"sets/{row['file']}"), found := {})
    weights = [float(row[name]) for name in row if re.fullmatch(r"w\d+", name)]
    assert "w" not in found
    assert np.mean((found["Z"] @ weights - found["y"]) ** 2) == pytest.approx(float(row["e_in"]))


@pytest.mark.parametrize("options", ["--penalty l1", "--penalty elastic --C 2", "--lambda 0 --target moons"])
def test_the_sheets_classifier_gives_the_key(options):
    (row,) = answer_key("1", options=f"--preset blobs --with-script {options}")
    (script,) = scripts_on_the_sheet()
    exec(script.replace("FILE", f"sets/{row['file']}"), found := {})
    assert "LogisticRegression" in script
    assert found["w"] == pytest.approx([float(row[name]) for name in row if re.fullmatch(r"w\d+", name)], abs=1e-6)


def test_the_sheet_states_the_objective_in_the_books_symbols_and_warns_of_alpha():
    answer_key("1", options="--penalty l1 --lambda 0.5 --notation islr --target sin --with-script")
    sheet = SHEET.read_text(encoding="utf-8")
    for phrase in ("Minimise RSS + λ Σ|β_j|", "λ = 0.5", "RSS = Σ(h(x_i) − y_i)^2", "alpha is not λ but λ/(2n)"):
        assert phrase in sheet
    assert "sin" not in sheet


def test_files_that_defeat_scikit_learn_are_named_with_a_call_that_works():
    key = answer_key("8", options="--penalty l1 --lambda 0.003 --with-script")
    usual, other = scripts_on_the_sheet()
    named = re.findall(r"student-\d+.csv", SHEET.read_text(encoding="utf-8"))
    assert 0 < len(named) < len(key)
    for row in key:
        exec((other if row["file"] in named else usual).replace("FILE", f"sets/{row['file']}"), found := {})
        assert found["w"] == pytest.approx([float(row[f"w{q}"]) for q in range(11)], rel=1e-6, abs=1e-7)
