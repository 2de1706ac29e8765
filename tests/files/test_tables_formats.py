"""ARFF, which is read, and the formats that are named and refused."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.io.arff import loadarff

from regviz.errors import InputError
from regviz.files.tables import Pasted, load
from regviz.model.samples.data import TableChoices

HEADER = """% Invented plants
@RELATION plants

@ATTRIBUTE 'soil type' {clay, 'wet, sand'}
@attribute bed{1,2,10}
@attribute\twater\tREAL
@attribute grew {yes,no}
@DATA
"""
DENSE = """clay,1,1.250,no
'wet, sand',2,0,yes
% a remark
clay,10,950,yes
"wet, sand", 1, 2.5, no
clay,2,?,no
clay,10,4,yes
"""
SPARSE = "{2 1.250,3 no}\n{0 'wet, sand', 1 2}\n{1 10,2 950}\n{0 'wet, sand',2 2.5,3 no}\n{1 2,2 ?}\n{1 10,2 4}\n"
ALL = TableChoices(all_inputs=True, y="grew")


@pytest.mark.parametrize("rows", [DENSE, SPARSE, DENSE.replace("\n", "\r\n")])
def test_arff_has_its_names_and_categories(rows):
    data = load(Pasted(HEADER + rows), ALL)
    assert data.x_names == ("soil type[wet, sand]", "bed[2]", "bed[10]", "water")
    assert data.x.T.tolist() == [[0, 1, 0, 1, 0], [0, 1, 0, 0, 0], [0, 0, 1, 0, 1], [1.25, 0, 950, 2.5, 4]]
    assert (data.y.tolist(), data.source.dropped_rows) == ([-1, 1, 1, -1, 1], 1)
    assert load(Pasted(HEADER + rows), data.source.choices, known_as=data.fingerprint) == data


@pytest.mark.parametrize("rows", [DENSE, SPARSE])
def test_a_comment_may_end_any_line_of_arff(rows):
    text = (HEADER + rows).replace("wet, sand", "wet % sand").replace("clay", "50%clay")
    random = np.random.default_rng(0)
    remarked = "".join(line + random.choice(["", " % it's {odd}, 1", "\t%"]) + "\n" for line in text.splitlines())
    data, expected = load(Pasted(remarked), ALL), load(Pasted(text), ALL)
    assert data.x_names[0] == "soil type[wet % sand]"
    assert (data.x.tolist(), data.y.tolist()) == (expected.x.tolist(), [-1, 1, 1, -1, 1])


def test_arff_agrees_with_scipy():
    rows = np.random.default_rng(0).normal(size=(20, 2))
    text = "@relation r\n@attribute a numeric\n@attribute b numeric\n@data\n" + "".join(f"{a},{b}\n" for a, b in rows)
    data, (expected, _) = load(Pasted(text)), loadarff(io.StringIO(text))
    assert (data.x[:, 0].tolist(), data.y.tolist()) == (expected["a"].tolist(), expected["b"].tolist())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + DENSE + "clay,1,lots,no\n", r"Line 16, column 3 \(water\): “lots”"),
        (HEADER + SPARSE + "{9 1}\n", "Line 15 is not a row"),
        (HEADER + "clay,1,2,no, {3}\nclay,2,3,yes, {0.5}\n", "Line 9 gives its row a weight"),
        (HEADER + SPARSE + "{2 1}, {3}\n", "Line 15 gives its row a weight"),
        (HEADER.replace("@DATA", ""), "no @data"),
        (HEADER.replace("REAL", "relational"), "Line 6 declares a table"),
        (HEADER, "no rows"),
    ],
    ids=range(7),
)
def test_faults_in_arff_are_named(text, message):
    with pytest.raises(InputError, match=message):
        load(Pasted(text), ALL)


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("train.csv", "x,y\n1,2\n")


FRAME = pd.DataFrame({"x": [1.0, 2.0], "y": [3.0, 4.0]})
WRITERS = [
    ("a.txt", "libsvm", lambda path: path.write_text("+1 1:0.4 3:0.08\n-1\n-1 2:1e-3 3:1 \n")),
    ("a.svm", "libsvm", lambda path: path.write_text("1 " + " ".join(f"{k}:0.5" for k in range(1, 900)))),
    ("a.RData", "RData", lambda path: path.write_bytes(gzip.compress(b"RDX3\nX\n"))),
    ("a.rds", "RDS", lambda path: path.write_bytes(gzip.compress(b"X\n"))),
    ("old.dta", "Stata", lambda path: FRAME.to_stata(path, version=114)),
    ("new.csv", "Stata", lambda path: FRAME.to_stata(path, version=118)),
    ("a.sav", "SPSS", lambda path: path.write_bytes(b"$FL2@(#) SPSS DATA FILE\0\0")),
    ("new.mat", "MATLAB", lambda path: savemat(path, {"X": np.eye(2)})),
    ("old.mat", "MATLAB", lambda path: savemat(path, {"X": np.eye(2)}, format="4")),
    ("a.csv.gz", "Unpack", lambda path: path.write_bytes(gzip.compress(b"x,y\n1,2\n"))),
    ("a.zip", "Unpack", zipped),
]


@pytest.mark.parametrize(("name", "word", "write"), WRITERS, ids=[name for name, _, _ in WRITERS])
def test_other_formats_are_named(tmp_path, name, word, write):
    write(tmp_path / name)
    with pytest.raises(InputError, match=word) as fault:
        load(tmp_path / name)
    assert "--" not in str(fault.value)
    assert word == "Unpack" or "CSV" in str(fault.value)


def test_text_is_read_whatever_its_suffix(tmp_path):
    (tmp_path / "a.mat").write_text("1 5\n2 7\n")
    assert load(tmp_path / "a.mat").y.tolist() == [5, 7]
    with pytest.raises(InputError, match="a time with no date"):
        load(Pasted("1 10:30\n2 11:45\n"))
