"""Opening a lesson by its ID, or a lecturer's own file with every step checked."""

from pathlib import Path

from regviz.errors import InputError
from regviz.files.documents import is_lesson
from regviz.files.lessons import Lesson, blaming, check_steps, lessons, load_lesson
from regviz.language import tr
from regviz.view.controls.catalogue import CONTROLS
from regviz.view.lessons.formula_limits import checked_placings
from regviz.view.lessons.formulas import formula_svg
from regviz.view.panels import check_panels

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


def find_lessons(name: str) -> list[Lesson]:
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
    lesson = load_lesson(Path(name))
    check_lesson(lesson, Path(name).name)
    return [lesson]
