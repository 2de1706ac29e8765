"""A seeded data set for each student, a sheet for them all, and a separate answer key."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.disk import is_same_place, make_folder, read_bytes, write_together
from regviz.files.requests import requested_scene
from regviz.files.results import csv_bytes, fit_numbers, validated_numbers
from regviz.files.tables.text import decode
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.bases import BASES
from regviz.model.jobs import Report
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_SEED

Sheet = Callable[[Mapping[str, Scene]], str]  # from each student's own problem, by the name of their file

MAX_STUDENTS = 2000
_ANSWERS = ("lambda", "C", "e_in", "e_out", "e_cv", "d_eff", "validated_lambda", "validated_C")
_OPTION_NAMES = {"lam": "lambda", "factors": "gamma", "l1_ratio": "l1-ratio", "x_range": "x-range"}
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9¹²³]")  # no file there can have these names


def student_names(count_or_file: str) -> list[str]:
    """A numbered student's name, and so their data, do not depend on the size of the class."""
    if re.fullmatch(r"-?[0-9]{1,9}", count_or_file):
        count = min(int(count_or_file), MAX_STUDENTS + 1)
        return [f"student-{number:02d}" for number in range(1, count + 1)]
    lines = decode(read_bytes(Path(count_or_file), 10**6), None).removeprefix("\ufeff").splitlines()
    return [line.strip() for line in lines if line.strip()]


def _words(name: str) -> list[str]:
    """Return the runs of letters and digits, each with its combining marks, which many scripts write vowels with."""
    words = [""]
    for character in unicodedata.normalize("NFC", name):
        is_mark = unicodedata.category(character).startswith("M")
        if character.isalnum() or character == "_" or (is_mark and words[-1]):
            words[-1] += character
        else:
            words.append("")
    return [word for word in words if word]


def _file_names(students: list[str]) -> list[str]:
    """Return file names that are valid and distinct on any system, since the files are handed out."""
    stems: dict[str, str] = {}
    for student in students:
        stem = "-".join(_words(student)).lower()[:60]
        if _WINDOWS_DEVICE.fullmatch(stem):
            stem = f"student-{stem}"
        if not stem or stem.casefold() in stems:
            raise InputError(tr("The student {name!r} needs a name that no other has.", name=student))
        stems[stem.casefold()] = stem
    return [f"{stem}.csv" for stem in stems.values()]


def _student_settings(scene: Scene) -> dict[str, Any]:
    """A table opens rescaled and with a free intercept, so the scene's own conventions must be spelled out."""
    gamma = scene.gamma
    if scene.regularizer.counts_weights:  # it only asks which weights are free
        gamma = tuple(float(factor > 0) for factor in gamma)
    has_one_input = scene.inputs == 1
    follows_domain = has_one_input and not BASES[scene.basis].is_nested  # and not the range of a student's points
    settings: dict[str, Any] = {
        "scale": scene.scale if not has_one_input else "auto" if follows_domain else "none",
        "x_range": scene.domain if follows_domain else None,
        "intercept": scene.intercept if scene.raw_basis.has_intercept else "penalized",
        "basis": scene.basis if has_one_input else None,
        "degree": scene.degree if scene.terms is None or follows_domain else None,
        "terms": scene.terms,
        "loss": scene.loss if scene.generates_classes else None,
        "penalty": scene.penalty,
        "lam": Analysis(scene).given_lambda,  # τ would give another λ for a table, whose σ² is estimated
        "C": scene.C,
        "folds": scene.folds,
        **scene.regularizer.parameters,
        "factors": gamma if scene.factors != "uniform" else None,
    }
    return {name: value for name, value in settings.items() if value is not None}


def _as_options(settings: dict[str, Any]) -> str:
    words = []
    for name, value in settings.items():
        separator = " " if name == "x_range" else ","
        typed = separator.join(map(repr, value)) if isinstance(value, tuple) else str(value)
        words += [f"--{_OPTION_NAMES.get(name, name)}", typed]
    return " ".join(words)


def _check_places(folder: Path, files: list[Path], key: Path) -> None:
    real_key = Path(os.path.realpath(key))
    if any(is_same_place(folder, place) for place in (real_key, *real_key.parents)):
        raise InputError(tr("The answer key must not be inside the folder that students get."))
    for path in (*files, key):
        if os.path.lexists(path) or os.path.lexists(os.path.realpath(path)):
            raise InputError(tr("{path} exists already. Move it, or choose another place.", path=path))


def write_homework(scene: Scene, students: list[str], folder: Path, key: Path, sheet: Sheet, report: Report) -> None:
    """A student's seed follows from the scene's seed and their name, so adding one changes nobody's data.

    The answers are worked out as the student will: from their points and the options, without their seed.
    Only E_out needs the target.
    """
    if scene.imported:
        raise InputError(tr("Resampling needs a known target, and imported data have none."))
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise InputError(tr("Give from 1 to {limit:,} students.", limit=MAX_STUDENTS))
    files, instructions = [folder / name for name in _file_names(students)], folder / "README.txt"
    sheet_path = folder / "sheet.txt"
    _check_places(folder, [*files, instructions, sheet_path], key)

    settings = _student_settings(scene)
    options, weights = _as_options(settings), [f"w{q}" for q in scene.orders]
    names = Analysis(scene.replace(data=None)).sample.data.x_names
    if len(names) > 1:
        options = " ".join([*(f"--x {name}" for name in names), "--y y", options])
        weights = [f"w{index}" for index in range(scene.size)]
    answers: list[list[str | float]] = [["student", "file", "seed", *_ANSWERS, *weights, "command"]]
    lead = tr("Each file has one student's points. This opens one with the settings that the answers assume:")
    contents = {instructions: f"{lead}\n\n    regviz FILE {options}\n".encode()}
    fits = {}
    for done, (student, path) in enumerate(zip(students, files, strict=True), 1):
        seed = int.from_bytes(hashlib.sha256(f"{scene.seed}:{student}".encode()).digest()) % MAX_SEED
        generated = Analysis(scene.replace(data=None, seed=seed))
        x, y = generated.sample.x, generated.prepared.y
        contents[path] = csv_bytes([(*names, "y"), *np.column_stack([x, y]).tolist()], "ascii")
        own = Analysis(requested_scene(data_from_arrays(x, y), settings, "fit"))
        fits[path.name] = own.scene.replace(notation=scene.notation)
        numbers = fit_numbers(own) | validated_numbers(own) | {"e_out": generated.e_out}
        values = [*(numbers[name] for name in _ANSWERS), *own.fit.w.tolist()]
        command = f"regviz fit {path.name} {options}"
        answers.append([student, path.name, seed, *("" if value is None else value for value in values), command])
        report(done / len(files))
    contents[sheet_path] = sheet(fits).encode()
    make_folder(folder)
    _check_places(folder, [], key)  # a disk that ignores case can only tell once the folder exists
    write_together([(key, csv_bytes(answers)), *contents.items()])
