import csv
import json
import re
from pathlib import Path

import pytest

from regviz.cli import main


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


@pytest.mark.parametrize("places", ["-o . --key ../key.csv", "-o sets --key ada.csv", "-o sets --key no/../ada.csv"])
def test_the_students_file_survives(capsys, places):
    Path("ada.csv").write_text("Ada\n")
    assert main(["homework", "--students", "ada.csv", *places.split()]) == 2
    assert "exists already" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("ada.csv", "Ada\n")]
