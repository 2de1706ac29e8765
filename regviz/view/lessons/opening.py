"""Opening a lesson by its ID, or a lecturer's own file with every step checked."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from regviz.charts.page.step_controls import check_page
from regviz.charts.panels import check_panels
from regviz.charts.style.respelling import AS_WRITTEN
from regviz.errors import InputError
from regviz.files.documents import is_lesson
from regviz.files.lessons import Lesson, Step, blaming, check_steps, in_each_language, lessons, load_lesson, wordings
from regviz.language import tr
from regviz.view.controls.catalogue import CONTROLS
from regviz.view.lessons.formula_limits import checked_placings
from regviz.view.lessons.formulas import formula_svg
from regviz.view.lessons.prose import converted, markup_faults

_MAX_WARNINGS = 5
_MAX_PLACINGS = 80_000  # four ordinary formulas on each of 100 steps take less than half of this


def _limit_typesetting(lesson: Lesson, name: str) -> None:
    placings: dict[str, int] = {}
    for index, step in enumerate(lesson.step):
        with blaming(name, index, "formulas"):
            placings |= {formula: checked_placings(formula) for formula in step.formulas}
            if sum(placings.values()) > _MAX_PLACINGS:
                raise InputError(tr("The lesson's formulas would take too long to typeset. Split it into two files."))


def check_lesson(lesson: Lesson, name: str) -> None:
    _limit_typesetting(lesson, name)
    check_steps(lesson, name)
    for index, step in enumerate(lesson.step):
        with blaming(name, index, "panels"):
            for scene in (step.opening(), step.solved(), step.demonstrated()):
                check_panels(scene.panels)
        with blaming(name, index, "formulas"):
            for formula in step.formulas:
                formula_svg(formula)
        with blaming(name, index, "controls"):
            for control in set(step.controls) - set(CONTROLS):
                choices = ", ".join(CONTROLS)
                raise InputError(
                    tr("There is no control {name!r}. Choose from {choices}.", name=control, choices=choices)
                )
        with blaming(name, index, "page"):
            check_page(step)


def _markup_faults(lesson: Lesson, name: str) -> Iterator[str]:
    for text in wordings(lesson.title):
        yield from (f"{name}: {fault}" for fault in markup_faults(text))
    for index, step in enumerate(lesson.step):
        place = tr("{name}, step {step}, {key}", name=name, step=index + 1, key="text")
        for text in step.wordings():
            yield from (f"{place}: {fault}" for fault in dict.fromkeys(markup_faults(text)))


def _as_written(step: Step) -> Step:
    """Return the step with every text and formula marked as its author's own."""
    marked = step.reworded(lambda words: AS_WRITTEN + words if "$" in words else words)
    return marked.model_copy(update={"formulas": [AS_WRITTEN + formula for formula in step.formulas]})


def open_lesson(path: Path, warn: Callable[[str], None]) -> Lesson:
    """Markup that cannot be set does not stop it. It is shown as it was typed, and `warn` hears of the first few."""
    lesson = load_lesson(path)
    check_lesson(lesson, path.name)
    for fault in islice(_markup_faults(lesson, path.name), _MAX_WARNINGS):
        warn(fault)
    mark = "" if lesson.follows_notation else AS_WRITTEN
    title = in_each_language(lesson.title, lambda words: converted(mark + words, []))
    steps = lesson.step if lesson.follows_notation else [_as_written(step) for step in lesson.step]
    return lesson.model_copy(update={"title": title, "step": steps})


def find_lessons(name: str, warn: Callable[[str], None] = lambda _: None) -> list[Lesson]:
    """`name` is an ID, a lesson's number, "all", or the path of a file."""
    bundled = lessons()
    if name == "all":
        return list(bundled.values())
    numbered = {str(index): lesson for index, lesson in enumerate(bundled.values(), 1)}
    if lesson := bundled.get(name) or numbered.get(name):
        return [lesson]
    if not is_lesson(Path(name)):
        choices = ", ".join([*bundled, "all"])
        raise InputError(tr("There is no lesson {name!r}. Choose from {choices}.", name=name, choices=choices))
    return [open_lesson(Path(name), warn)]
