"""Files of data in formats that regviz does not read. Each is named, with a way to save it as CSV."""

import re
from pathlib import Path
from typing import NamedTuple

from regviz.errors import InputError
from regviz.files.disk import read_bytes
from regviz.files.tables.source import MAX_BYTES
from regviz.language import tr

_START_BYTES = 2000
_COMPRESSED = rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ"
_ANY_BINARY = rb"[^\0]*\0"
_SPARSE_ROW = re.compile(r"[-+]?[\d.]+(?:,\d+)*(?:\s+qid:\d+)?(?:\s+\d+:[-+]?[\d.]+(?:[eE][-+]?\d+)?)*\s*(?:#.*)?")
_TIME_OF_DAY = re.compile(r"\S+\s+\d\d?:[0-5]\d\s*")


class _Format(NamedTuple):
    name: str
    start: bytes  # a pattern for the first bytes
    program: str
    command: str
    suffixes: tuple[str, ...] = ()  # one of which it needs, where the first bytes do not tell


_R_DATA = 'write.csv(get(load("FILE")[1]), "table.csv")'
_MATLAB = "load FILE; writematrix([X y], 'table.csv')"
_FORMATS = (
    _Format("RData", rb"RD[XAB][23]\n", "R", _R_DATA),
    _Format("RData", _COMPRESSED, "R", _R_DATA, (".rdata", ".rda")),
    _Format("RDS", _COMPRESSED + rb"|X\n", "R", 'write.csv(readRDS("FILE"), "table.csv")', (".rds",)),
    _Format("Stata", rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", "Stata", "export delimited table.csv"),
    _Format("SPSS", rb"\$FL[23]", "SPSS", "SAVE TRANSLATE /OUTFILE='table.csv' /TYPE=CSV /FIELDNAMES"),
    _Format("MATLAB", rb"MATLAB \d\.\d MAT-file", "MATLAB", _MATLAB),
    _Format("MATLAB", _ANY_BINARY, "MATLAB", _MATLAB, (".mat",)),
    _Format("SAS", _ANY_BINARY, "Python", 'pandas.read_sas("FILE").to_csv("table.csv")', (".sas7bdat", ".xpt")),
    _Format("Parquet", rb"PAR1\x15", "Python", 'pandas.read_parquet("FILE").to_csv("table.csv")'),
)
_LIBSVM = _Format(
    "libsvm",
    b"",
    "Python",
    'X, y = sklearn.datasets.load_svmlight_file("FILE"); '
    'numpy.savetxt("table.csv", numpy.c_[X.toarray(), y], delimiter=",")',
)


def refuse_other_formats(path: Path) -> None:
    start = read_bytes(path, MAX_BYTES, _START_BYTES)
    for form in _FORMATS:
        if re.match(form.start, start) and (not form.suffixes or path.suffix.lower() in form.suffixes):
            raise _refusal(form)
    if re.match(_COMPRESSED, start):
        raise packed()


def refuse_libsvm(lines: list[str]) -> None:
    """`lines` are the first of a text. A number beside a time of day looks the same, and is let through."""
    rows = [line[:_START_BYTES].rpartition(" ")[0] if len(line) > _START_BYTES else line for line in lines]
    has_pairs = any(":" in row and not _TIME_OF_DAY.fullmatch(row) for row in rows)
    if has_pairs and all(map(_SPARSE_ROW.fullmatch, rows)):
        raise _refusal(_LIBSVM)


def packed() -> InputError:
    return InputError(tr("The file is a compressed archive. Unpack it, and open the table inside."))


def _refusal(form: _Format) -> InputError:
    return InputError(
        tr(
            "The file is in the {format} format, which regviz does not read. Save it as CSV in {program}: {command}",
            format=form.name,
            program=form.program,
            command=form.command,
        )
    )
