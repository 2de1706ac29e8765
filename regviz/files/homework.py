"""A seeded data set for each student, and a separate answer key."""

import hashlib
import re
from pathlib import Path

from regviz.errors import InputError
from regviz.files.disk import make_folder, read_bytes, write_bytes
from regviz.files.results import csv_bytes, fit_numbers
from regviz.files.tables.text import decode
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.edits import validated
from regviz.model.scene import MAX_SEED, Scene
from regviz.model.work import Report

MAX_STUDENTS = 2000
_ANSWERS = ("lambda", "C", "e_in", "e_out", "e_cv", "d_eff")


def student_names(count_or_file: str) -> list[str]:
    if re.fullmatch(r"-?[0-9]{1,9}", count_or_file):
        count = min(int(count_or_file), MAX_STUDENTS + 1)
        return [f"student-{number:0{len(str(count))}d}" for number in range(1, count + 1)]
    lines = decode(read_bytes(Path(count_or_file), 10**6), None).removeprefix("\ufeff").splitlines()
    return [line.strip() for line in lines if line.strip()]


def _options(scene: Scene) -> str:
    """A table opens rescaled and with a free intercept, so the scene's own conventions must be spelled out."""
    options: dict[str, object] = {
        "scale": "none",
        "intercept": scene.intercept,
        "basis": scene.basis,
        "degree": scene.degree,
    }
    options |= {"penalty": scene.penalty, "lambda": scene.lam, "C": scene.C, "folds": scene.folds or None}
    if scene.penalty == "elastic":
        options["l1-ratio"] = scene.l1_ratio
    if scene.factors != "uniform":
        options["gamma"] = ",".join(map(repr, Analysis(scene).gamma))
    return " ".join(f"--{name} {value}" for name, value in options.items() if value is not None)


def write_homework(scene: Scene, students: list[str], folder: Path, key: Path, report: Report) -> None:
    """A student's seed follows from the scene's seed and their name, so adding one changes nobody's data."""
    if scene.imported:
        raise InputError(tr("Resampling needs a known target, and imported data have none."))
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise InputError(tr("Give from 1 to {limit:,} students.", limit=MAX_STUDENTS))
    if folder.resolve() in key.resolve().parents:
        raise InputError(tr("The answer key must not be inside the folder that students get."))
    names: dict[str, str] = {}
    for student in students:
        name = re.sub(r"\W+", "-", student).strip("-").lower()[:60]
        if not name or name in names:
            raise InputError(tr("The student {name!r} needs a name that no other has.", name=student))
        names[name] = student
    files = {folder / f"{name}.csv": student for name, student in names.items()}
    instructions = folder / "README.txt"
    for path in (*files, instructions, key):
        if path.exists():
            raise InputError(tr("{path} exists already. Move it, or choose another place.", path=path))

    weights = [f"w{q}" for q in range(scene.size)]
    answers: list[list[str | float]] = [["student", "file", "seed", *_ANSWERS, "validated_lambda", *weights, "command"]]
    lead = tr("Each file has one student's points. This opens one with the settings that the answers assume:")
    contents = {instructions: f"{lead}\n\n    regviz FILE {_options(scene)}\n".encode()}
    for path, student in files.items():
        seed = int.from_bytes(hashlib.sha256(f"{scene.seed}:{student}".encode()).digest()) % MAX_SEED
        analysis = Analysis(scene.replace(data=None, seed=seed))
        points = zip(analysis.sample.x[:, 0].tolist(), analysis.stage.y.tolist(), strict=True)
        contents[path] = csv_bytes([("x", "y"), *points], "ascii")
        numbers = fit_numbers(analysis)
        choice = None if scene.penalty == "l0" else validated(analysis).lam
        values = [*(numbers[name] for name in _ANSWERS), choice, *numbers["weights"]]
        answers.append([student, path.name, seed, *("" if value is None else value for value in values)])
        answers[-1].append(f"regviz fit {path.name} {_options(scene)}")
        report((len(contents) - 1) / len(files))
    write_bytes(key, csv_bytes(answers))
    make_folder(folder)
    for path, content in contents.items():
        write_bytes(path, content)
