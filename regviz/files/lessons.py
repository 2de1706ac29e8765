"""Lessons: TOML files of steps, each a scene with a few sentences, and perhaps a task or a question."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, PrivateAttr

from regviz.bundled import RESOURCES
from regviz.errors import InputError, Unavailable
from regviz.files.disk import read_bytes
from regviz.files.documents import is_scene
from regviz.files.lesson_folder import LessonFolder, Table
from regviz.files.migrations import with_full_curve_names
from regviz.files.presets import DEFAULT, preset, with_settings
from regviz.language import language, tr
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.checked import CheckedModel
from regviz.model.jobs import QuickWorker
from regviz.model.quantities.effort import expression_effort, fitting_effort
from regviz.model.quantities.expressions import evaluate, parse
from regviz.model.scene import Scene

MAX_BYTES = 10**6
_MAX_TEXT = 20_000
_MAX_STEP_EFFORT, _MAX_LESSON_EFFORT = 3000, 20_000
# tomllib's time and memory grow with the square of a dotted key's parts.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}""")
QUOTED = re.compile(r"\{\{([^{}]+)\}\}")  # {{ expression }} in a lesson's text
# [[window: words]] and [[page: words]] are said in only that place.
_LOCAL = re.compile(r"\[\[(window|page):((?>\{\{[^{}]+\}\}|(?!\]\]|\[\[).)*+)\]\]", re.DOTALL)

Text = str | dict[str, str]  # one language, or a table by language code
Part = TypeVar("Part", bound=CheckedModel)
Readout = Literal["e_in", "e_aug", "e_out", "e_cv", "omega", "d_eff", "nonzero"]


def _said_in(place: str, words: str) -> str:
    return _LOCAL.sub(lambda found: found[2].removeprefix(" ") if found[1] == place else "", words)


def wording(text: Text) -> str:
    """Return the text as the window says it, in the current language if it has that."""
    if not isinstance(text, str):
        text = text.get(language()) or text.get("en") or next(iter(text.values()), "")
    return _said_in("window", text).strip()


def wordings(text: Text) -> list[str]:
    """Return the text in every language, and again wherever a page says it differently."""
    written = [text] if isinstance(text, str) else text.values()
    return [said for words in written for said in dict.fromkeys(_said_in(each, words) for each in ("window", "page"))]


def in_each_language(text: Text, change: Callable[[str], str]) -> Text:
    if isinstance(text, str):
        return change(text.strip())
    return {code: change(words.strip()) for code, words in text.items()}


class Task(CheckedModel):
    text: Text
    check: str
    solution: dict[str, Any]  # settings that pass the check
    success: Text = ""


class Question(CheckedModel):
    text: Text
    choices: list[Text] = Field(min_length=2, max_length=6)
    answer: int = Field(ge=1)
    explanation: Text
    scene: dict[str, Any] = {}  # settings that demonstrate the answer
    claims: list[str] = []


class PageTick(CheckedModel):
    text: Text
    scene: dict[str, Any]  # the settings that ticking it applies


class Page(CheckedModel):
    """These are a step's choices for an exported page, which has room for two controls."""

    controls: list[str] | None = Field(default=None, max_length=3)  # None chooses among the step's
    options: list[Any] = Field(default=[], max_length=8)  # the values of the second control
    tick: PageTick | None = None  # a second control of the step's own
    panel: str = ""  # the one that a small screen shows first


class Step(CheckedModel):
    title: Text
    text: Text
    live: bool = False  # whether the numbers in `text` follow the controls
    formulas: list[str] = Field(default=[], max_length=4)
    preset: str = DEFAULT  # or a saved scene beside the lesson
    table: Table | None = None
    scene: dict[str, Any] = {}
    controls: list[str] = ["lambda"]
    readouts: list[Readout] | None = None  # None takes the lesson's
    claims: list[str] = []
    task: Task | None = None
    question: Question | None = None
    page: Page = Page()
    _start: Scene | None = PrivateAttr(None)  # read from the lesson's folder

    def read_files(self, folder: LessonFolder, lessons_table: Table | None) -> None:
        has_preset = "preset" in self.model_fields_set
        if self.table is not None and has_preset:
            raise InputError(tr("Give a preset or a table, but not both."))
        if is_scene(Path(self.preset)):
            self._start = folder.scene(self.preset)
        elif (table := self.table or lessons_table) is not None and not has_preset:
            self._start = with_data(Scene(), folder.table(table))

    def in_notation(self, name: str) -> Self:
        """Return the step in this notation, unless it names one of its own."""
        return self.model_copy(update={"scene": {"notation": name} | self.scene})

    def reworded(self, change: Callable[[str], str]) -> Self:
        """Return the step with each of its texts changed, in every language."""

        def with_changed(part: Part, *keys: str) -> Part:
            return part.model_copy(update={key: in_each_language(getattr(part, key), change) for key in keys})

        update: dict[str, Any] = {}
        if self.task:
            update["task"] = with_changed(self.task, "text", "success")
        if self.question:
            choices = {"choices": [in_each_language(choice, change) for choice in self.question.choices]}
            update["question"] = with_changed(self.question, "text", "explanation").model_copy(update=choices)
        if self.page.tick:
            update["page"] = self.page.model_copy(update={"tick": with_changed(self.page.tick, "text")})
        return with_changed(self, "title", "text").model_copy(update=update)

    def as_on_a_page(self) -> Self:
        return self.reworded(lambda words: _said_in("page", words))

    def opening(self) -> Scene:
        scene = with_settings(self._start or preset(self.preset), self.scene)
        if "show_e_aug" not in self.scene and self._speaks_of("E_{aug}"):
            scene = scene.replace(show_e_aug=True)
        return with_full_curve_names(scene, may_be_current=True)

    def _speaks_of(self, symbol: str) -> bool:
        return any(symbol in words for text in self.texts() for words in wordings(text))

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
        if self.page.tick:
            texts.append(self.page.tick.text)
        return texts

    def wordings(self) -> list[str]:
        """Return its texts in every language."""
        return [each for text in self.texts() for each in wordings(text)]

    def quotations(self) -> list[str]:
        return [quoted for each in self.wordings() for quoted in QUOTED.findall(each)]


class Lesson(CheckedModel):
    title: Text
    readouts: list[Readout] | None = None  # None shows them all
    table: Table | None = None  # for the steps that name neither a preset nor a table
    follows_notation: bool = False  # whether its text is in Lin's symbols, for a notation to replace
    step: list[Step] = Field(min_length=1, max_length=100)

    def in_notation(self, name: str) -> Self:
        return self.model_copy(update={"step": [step.in_notation(name) for step in self.step]})


@contextmanager
def blaming(name: str, step: int | None = None, key: str = "") -> Iterator[None]:
    """Put the file and the place in front of an error."""
    try:
        yield
    except InputError as error:
        place = name if step is None else tr("{name}, step {step}, {key}", name=name, step=step + 1, key=key)
        raise InputError(f"{place}: {error}") from None


def load_lesson(path: Path) -> Lesson:
    return parse_lesson(read_bytes(path, MAX_BYTES), path.name, LessonFolder(path))


def parse_lesson(content: bytes, name: str, folder: LessonFolder) -> Lesson:
    with blaming(name):
        try:
            text = content.decode("utf-8-sig")
            if _ENDLESS_KEY.search(text):
                raise RecursionError
            table = tomllib.loads(text)
        except UnicodeDecodeError:
            raise InputError(tr("A lesson must be saved as UTF-8.")) from None
        except RecursionError:
            raise InputError(tr("Its lists or tables are nested too deeply.")) from None
        except ValueError as error:
            raise InputError(str(error)) from None
        lesson = Lesson.checked(table)
    for index, step in enumerate(lesson.step):
        with blaming(name, index, "preset" if "preset" in step.model_fields_set else "table"):
            step.read_files(folder, lesson.table)
    return lesson


def _limit_length(texts: list[Text]) -> None:
    if any(len(each) > _MAX_TEXT for text in texts for each in wordings(text)):
        raise InputError(tr("A text can have at most {limit:,} characters.", limit=_MAX_TEXT))


def _limit_work(lesson: Lesson, name: str) -> None:
    """Nothing is computed here, so a refusal is quick, and the same on every machine."""
    with blaming(name):
        _limit_length([lesson.title])
    earlier = 0.0
    for index, step in enumerate(lesson.step):
        scenes = []
        for key, scene in (("scene", step.opening), ("task", step.solved), ("question", step.demonstrated)):
            with blaming(name, index, key):
                scenes.append(scene())
        hardest = max(scenes, key=fitting_effort)
        effort = fitting_effort(hardest)
        with blaming(name, index, "text"):
            _limit_length(step.texts())
        for key, expressions in (("text", step.quotations()), ("task", [step.task.check] if step.task else [])):
            with blaming(name, index, key):
                for expression in expressions:
                    effort += expression_effort(expression, hardest)
                    if effort > _MAX_STEP_EFFORT:
                        raise InputError(tr("The step's numbers would take too long to compute. Quote fewer."))
                    if earlier + effort > _MAX_LESSON_EFFORT:
                        raise InputError(
                            tr("The lesson's numbers would take too long to compute. Split it into two files.")
                        )
        earlier += effort


def check_steps(lesson: Lesson, name: str) -> None:
    """Find a lecturer's slips when the file is opened, not in front of the class."""
    _limit_work(lesson, name)
    for index, step in enumerate(lesson.step):
        start = Analysis(step.opening(), QuickWorker())
        with blaming(name, index, "text"):
            _try(step.quotations(), start)
        with blaming(name, index, "claims"):
            for claim in [*step.claims, *(step.question.claims if step.question else [])]:
                parse(claim)
        with blaming(name, index, "task"):
            _try([step.task.check] if step.task else [], start)
        with blaming(name, index, "question"):
            if step.question and step.question.answer > len(step.question.choices):
                raise InputError(tr("The answer must be the number of one of the choices."))


def _try(expressions: list[str], start: Analysis) -> None:
    for expression in expressions:
        with suppress(Unavailable):
            evaluate(expression, start, start)


@cache
def lessons() -> dict[str, Lesson]:
    """Return the bundled lessons in order, by ID: the file's name without its number."""
    paths = sorted((RESOURCES / "lessons").glob("*.toml"), key=lambda path: int(path.stem.partition("-")[0]))
    return {path.stem.partition("-")[2]: load_lesson(path) for path in paths}
