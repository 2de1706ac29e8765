"""Lessons: TOML files of steps, each a scene with a few sentences, and perhaps a task or a question."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field

from regviz.bundled import RESOURCES
from regviz.errors import InputError, Unavailable
from regviz.files.disk import read_bytes
from regviz.files.presets import DEFAULT, preset, with_settings
from regviz.language import language, tr
from regviz.model.analysis import Analysis
from regviz.model.expressions import evaluate, parse
from regviz.model.frozen import Frozen
from regviz.model.scene import Scene
from regviz.model.work import QuickWorker

_MAX_BYTES = 10**6
QUOTED = re.compile(r"\{\{([^{}]+)\}\}")  # {{ expression }} in a lesson's text

Text = str | dict[str, str]  # one language, or a table by language code


def wording(text: Text) -> str:
    if isinstance(text, str):
        return text.strip()
    return (text.get(language()) or text.get("en") or next(iter(text.values()), "")).strip()


class Task(Frozen):
    text: Text
    check: str
    solution: dict[str, Any]  # settings that pass the check
    success: Text = ""


class Question(Frozen):
    text: Text
    choices: list[Text] = Field(min_length=2, max_length=6)
    answer: int = Field(ge=1)
    explanation: Text
    scene: dict[str, Any] = {}  # settings that demonstrate the answer
    claims: list[str] = []


class Step(Frozen):
    title: Text
    text: Text
    formulas: list[str] = Field(default=[], max_length=4)
    preset: str = DEFAULT
    scene: dict[str, Any] = {}
    controls: list[str] = ["lambda"]
    claims: list[str] = []
    task: Task | None = None
    question: Question | None = None

    def opening(self) -> Scene:
        return with_settings(preset(self.preset), self.scene)

    def solved(self) -> Scene:
        return with_settings(self.opening(), self.task.solution if self.task else {})

    def demonstrated(self) -> Scene:
        return with_settings(self.opening(), self.question.scene if self.question else {})

    def texts(self) -> list[Text]:
        texts = [self.title, self.text]
        if self.task:
            texts += [self.task.text, self.task.success]
        if self.question:
            texts += [self.question.text, *self.question.choices, self.question.explanation]
        return texts


class Lesson(Frozen):
    title: Text
    step: list[Step] = Field(min_length=1, max_length=100)


@contextmanager
def blaming(name: str, step: int | None = None, key: str = "") -> Iterator[None]:
    """Put the file and the place in front of an error."""
    try:
        yield
    except InputError as error:
        place = name if step is None else tr("{name}, step {step}, {key}", name=name, step=step + 1, key=key)
        raise InputError(f"{place}: {error}") from None


def load_lesson(path: Path) -> Lesson:
    content = read_bytes(path, _MAX_BYTES)
    with blaming(path.name):
        try:
            table = tomllib.loads(content.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise InputError(tr("A lesson must be saved as UTF-8.")) from None
        except (ValueError, RecursionError) as error:
            raise InputError(str(error)) from None
        return Lesson.checked(table)


def check_steps(lesson: Lesson, name: str) -> None:
    """Find a lecturer's slips when the file is opened, not in front of the class."""
    for index, step in enumerate(lesson.step):
        with blaming(name, index, "scene"):
            start = Analysis(step.opening(), QuickWorker())
        with blaming(name, index, "text"):
            wordings = [w for text in step.texts() for w in ([text] if isinstance(text, str) else text.values())]
            _try([quoted for text in wordings for quoted in QUOTED.findall(text)], start)
        with blaming(name, index, "claims"):
            for claim in [*step.claims, *(step.question.claims if step.question else [])]:
                parse(claim)
        with blaming(name, index, "task"):
            step.solved()
            _try([step.task.check] if step.task else [], start)
        with blaming(name, index, "question"):
            step.demonstrated()
            if step.question and step.question.answer > len(step.question.choices):
                raise InputError(tr("The answer must be the number of one of the choices."))


def _try(expressions: list[str], start: Analysis) -> None:
    for expression in expressions:
        with suppress(Unavailable):
            evaluate(expression, start, start)


@cache
def lessons() -> dict[str, Lesson]:
    """The bundled lessons in order, by ID: the file's name without its number."""
    paths = sorted((RESOURCES / "lessons").glob("*.toml"))
    return {path.stem.partition("-")[2]: load_lesson(path) for path in paths}
