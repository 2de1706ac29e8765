"""What the bundled lessons, and the example in the manual, say is true of the model."""

import re
from pathlib import Path

import numpy as np
import pytest

from regviz.files.lessons import QUOTED, lessons, load_lesson
from regviz.model.analysis import Analysis
from regviz.model.quantities.catalogue import QUANTITIES
from regviz.model.quantities.expressions import FUNCTIONS, evaluate, holds
from regviz.model.studies.travel import travel
from regviz.view.controls.catalogue import CONTROLS
from regviz.view.lessons.formulas import Formula
from regviz.view.lessons.opening import check_lesson

MANUAL = Path(__file__).parents[2] / "docs" / "teaching.md"
STEPS = {f"{name}-{number}": step for name, lesson in lessons().items() for number, step in enumerate(lesson.step, 1)}
TASKS = [name for name, step in STEPS.items() if step.task]
QUESTIONS = [name for name, step in STEPS.items() if step.question]
CONTROL_OF = {
    "lam": "lambda",
    "prior_width": "prior-width",
    "probe": "play",
    "target_degree": "target-degree",
    "seed": "resample",
    "target": "formula",
}
DRAGGED_IN = {"x": "fit", "y": "fit", "lone_weight": "shrinkage"}

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:ziamath")


def wordings(text):
    return [text] if isinstance(text, str) else list(text.values())


def assert_quotes_are_numbers(texts, now, start):
    for quoted in {quoted for text in texts for words in wordings(text) for quoted in QUOTED.findall(words)}:
        assert np.isfinite(evaluate(quoted, now, start)).all(), quoted


def assert_opening_is_true(step):
    start = Analysis(step.opening())
    assert [claim for claim in step.claims if not holds(claim, start, start)] == []
    texts = [step.title, step.text]
    texts += [step.task.text] if step.task else []
    texts += [step.question.text, *step.question.choices] if step.question else []
    assert_quotes_are_numbers(texts, start, start)


def assert_task_works(step):
    start, solved = Analysis(step.opening()), Analysis(step.solved())
    assert not np.all(evaluate(step.task.check, start, start))
    assert holds(step.task.check, solved, start)
    assert_quotes_are_numbers([step.task.success], solved, start)


def assert_answer_is_demonstrated(step):
    start, shown = Analysis(step.opening()), Analysis(step.demonstrated())
    assert shown.scene != start.scene
    assert step.question.claims
    assert [claim for claim in step.question.claims if not holds(claim, shown, start)] == []
    assert_quotes_are_numbers([step.question.explanation], shown, start)


def test_the_course_is_lessons_that_fit_a_class():
    names = ["overfitting", "ill-posed", "lagrange", "weight-decay", "legendre", "vc", "general", "noise"]
    names += ["descent", "priors", "classification"]
    assert list(lessons()) == names
    assert 34 <= len(STEPS) <= 82


def test_the_right_answer_moves_about():
    assert {STEPS[name].question.answer for name in QUESTIONS} == {1, 2, 3, 4}


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_opens_and_has_a_task_and_a_question(qapp, name):
    lesson = lessons()[name]
    check_lesson(lesson, name)
    assert set(lesson.title) == {"en", "zh"}
    assert any(step.task for step in lesson.step)
    assert any(step.question for step in lesson.step)
    assert lesson.step[-1].title["en"] == "Recap"
    assert [len(words.split("\n\n")) for words in wordings(lesson.step[-1].text)] == [2, 2]


@pytest.mark.parametrize("name", STEPS)
def test_what_a_step_says_is_true(name):
    assert_opening_is_true(STEPS[name])


@pytest.mark.parametrize("name", STEPS)
def test_a_step_shows_little_and_all_its_controls_apply(name):
    step = STEPS[name]
    scene = step.opening()
    assert len(scene.panels) <= 3
    assert len(step.controls) <= 3
    assert not (step.task and step.question)
    assert [control for control in step.controls if not CONTROLS[control].matters(scene)] == []


@pytest.mark.parametrize("name", STEPS)
def test_both_languages_quote_the_same_numbers(name):
    for text in STEPS[name].texts():
        if isinstance(text, str):
            assert re.fullmatch(r"\$[^$]+\$", text), "only mathematics needs no translation"
            continue
        assert set(text) == {"en", "zh"}
        assert re.search(r"[\u4e00-\u9fff]", text["zh"])
        assert sorted(QUOTED.findall(text["en"])) == sorted(QUOTED.findall(text["zh"]))
        for words in text.values():
            prose = QUOTED.sub("", words)
            assert prose.count("$") % 2 == prose.count("**") % 2 == 0
            assert "\\" not in prose


@pytest.mark.parametrize("name", TASKS + QUESTIONS)
def test_a_number_that_the_student_changes_is_live(name):
    step = STEPS[name]
    start, after = Analysis(step.opening()), Analysis(step.solved() if step.task else step.demonstrated())
    for quoted in QUOTED.findall(step.text["en"]):
        assert step.live or np.allclose(evaluate(quoted, after, start), evaluate(quoted, start, start)), quoted


@pytest.mark.parametrize("name", TASKS)
def test_a_task_opens_unsolved_and_its_controls_solve_it(name):
    step = STEPS[name]
    assert_task_works(step)
    for setting in step.task.solution:
        if setting in DRAGGED_IN:
            assert DRAGGED_IN[setting] in step.opening().panels
        else:
            assert CONTROL_OF.get(setting, setting) in step.controls


@pytest.mark.parametrize("name", [name for name in TASKS if STEPS[name].task.solution.keys() & {"lam", "C"}])
def test_a_hand_on_a_slider_can_hit_a_task(name):
    step = STEPS[name]
    (setting,) = step.task.solution
    start = Analysis(step.opening())
    value_at = travel(start).lambda_at if setting == "lam" else travel(start).budget_at
    places = [value_at(place) for place in np.linspace(0, 1, 300)]  # about one for each pixel of the slider
    assert sum(holds(step.task.check, start.variant(**{setting: place}), start) for place in places) >= 5


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_is_answered_by_its_scene(name):
    assert_answer_is_demonstrated(STEPS[name])


def test_the_manuals_example_is_a_working_lesson(qapp, tmp_path):
    (example,) = re.findall(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    path = tmp_path / "example.toml"
    path.write_text(example, encoding="utf-8")
    lesson = load_lesson(path)
    check_lesson(lesson, path.name)
    for step in lesson.step:
        assert_opening_is_true(step)
    assert_task_works(lesson.step[0])
    assert_answer_is_demonstrated(lesson.step[1])


def test_the_manual_names_every_lesson_quantity_function_and_control():
    named = set(re.findall(r"`([\w-]+)[`(]", MANUAL.read_text(encoding="utf-8")))
    assert {*lessons(), *QUANTITIES, *FUNCTIONS, *CONTROLS} - named == set()


def test_no_formula_is_taller_than_a_few_lines(qapp):
    heights = {latex: Formula(latex, "#000000", 16).height(1000) for step in STEPS.values() for latex in step.formulas}
    assert max(heights.values()) < 90, heights
