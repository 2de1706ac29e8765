"""Lessons in the window, in presentation mode and as a deck."""

import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from regviz.cli import main
from regviz.errors import InputError
from regviz.files.lessons import Lesson, Step, lessons
from regviz.model.actions import edits
from regviz.model.analysis import Analysis
from regviz.model.quantities.expressions import holds
from regviz.model.scene import Scene
from regviz.view.lessons.opening import check_lesson
from regviz.view.lessons.prose import filled
from tests.view.driving import child, click, command, finish_jobs, labels, press, settle, type_into

LESSON = """
title = "Mine"
[[step]]
title = "Budgets <b>"
text = "Now $C$ = {{C}}."
formulas = ['\\lambda > 0']
preset = "two-weights"
scene = { C = 1, panels = ["l2"] }
controls = ["C"]
task = { text = "Loosen it.", check = "state == 'inactive'", solution = { C = 9 }, success = "$λ$ = {{lam}}" }
[[step]]
title = "Second"
text = "Think."
[step.question]
text = "Which?"
choices = ["This", "That"]
answer = 2
explanation = "Because."
scene = { lam = 0 }
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON, encoding="utf-8")
    return tmp_path / "mine.toml"


def key(window, which):
    press(QApplication.focusWidget() or window, which)


def test_a_task_a_question_and_getting_ones_work_back(window, mine):
    window.store.apply(lambda now: edits.point_moved(now, 0, 0.1, 0.2))
    own = window.store.scene
    window.documents.open(mine)
    settle()
    assert child(window, "lesson-text").accessibleName() == "Now C = 1."
    assert [name for name, control in window.left_column.sidebar.controls.items() if control.isVisible()] == ["C"]
    assert window.course.solved_at is None
    type_into(window, "C-entry", "50")
    assert child(window, "task-done").accessibleName() == "✓ Done. λ = 0"
    click(window, "next")
    click(window, "choice-1")
    click(window, "show-answer")
    assert child(window, "explanation").accessibleName() == "Answer: B. Because."
    assert window.store.scene.lam == 0
    click(window, "leave")
    assert window.store.scene == own
    command(window, "undo")
    assert window.store.scene.data is None


SLIPS = [
    (("answer = 2", "answer = 3"), "mine.toml, step 2, question"),
    (("{{C}}", "{{budget}}"), "mine.toml, step 1, text: 'budget'"),
    (('["l2"]', '["circle"]'), "mine.toml, step 1, panels"),
    (('["C"]', '["c"]'), "mine.toml, step 1, controls"),
    (("C = 1,", "C = -1,"), "mine.toml, step 1, scene: C must be at least 0"),
    (("lambda > 0", "frac{"), "mine.toml, step 1, formulas"),
    (('text = "Think."', ""), "mine.toml: step.2.text is missing"),
    (('"Second"', '"Second'), "line 12"),
    (("{{C}}", "{{sqrt}}"), "step 1, text: 'sqrt' is not an expression"),
    (("\\lambda > 0", "\\sqrt{" * 25 + "x" + "}" * 25), "nested too deeply"),
    (("\\lambda > 0", "x^{" * 100 + "x" + "}" * 100), "step 1, formulas"),
    (("\\lambda > 0", "\\left(" * 25 + "x" + "\\right)" * 25), "nested too deeply"),
    (("\\lambda > 0", "\\def\\a#1{\\a{#1#1}}\\a x"), "use an argument once"),
    (("\\lambda > 0", "\\left(\\rule{1em}{99999999em}\\right)"), "a height above 20 em"),
    (("\\lambda > 0", "\\begin{cases}" * 7 + "x" + "\\end{cases}" * 7), "nested too deeply"),
    (("\\lambda > 0", "x" * 501), "at most 500 characters"),
    (("Think.", "$x$" * 7000), "step 2, text: A text can have at most 20,000"),
    (("Think.", "{{at(best_lam, degree=30, penalty='elastic')}}" * 50), "step 2, text: The step's numbers"),
    (("Think.", "{{at([" + "[x]," * 40 + "] + [" + "x," * 40 + "], n=1000)}}"), "at most 1,000,000 numbers"),
    (('title = "Mine"', "a." * 50_000 + "a = 1"), "nested too deeply"),
    (('title = "Mine"', "a = " + "[" * 50_000), "nested too deeply"),
]


def test_an_error_names_the_file_and_the_place(window, mine):
    for slip, place in SLIPS:
        window.notice.hide()
        mine.write_text(LESSON.replace(*slip), encoding="utf-8")
        assert not window.documents.open(mine), place
        assert place in child(window, "message").text()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_clicker_goes_through_every_step(window, language):
    command(window, f"language-{language}")
    command(window, f"lesson-{next(iter(lessons()))}")
    for lesson in lessons().values():
        for index, step in enumerate(lesson.step):
            assert (window.course.lesson, window.course.index) == (lesson, index)
            finish_jobs(window)
            assert all(view.chart.plots for view in window.grid.shown())
            assert {name for name, c in window.left_column.sidebar.controls.items() if c.isVisible()} == set(
                step.controls
            )
            if step.task:
                click(window, "show-me")
                finish_jobs(window)
                assert window.course.solved_at is not None
            if step.question:
                key(window, Qt.Key.Key_A)
                assert child(window, "explanation").text()
            key(window, Qt.Key.Key_PageDown)


def test_presentation_mode(window):
    key(window, Qt.Key.Key_F5)
    assert window.isFullScreen()
    assert child(window, "fit").zoom > 1.2
    key(window, Qt.Key.Key_T)
    assert "target $f$" not in labels(child(window, "fit"))
    key(window, Qt.Key.Key_PageDown)
    assert window.tabs.name == "geometry"  # the first tab comes after the last
    key(window, Qt.Key.Key_Escape)
    assert not window.isFullScreen()
    assert window.menuBar().isVisible()


@pytest.mark.parametrize(("language", "phrase"), [("en", "Question."), ("zh", "正则化")])
@pytest.mark.usefixtures("few_trials")
def test_the_deck_has_a_page_a_step_with_selectable_text(qapp, tmp_path, language, phrase):
    assert main(["export", "--lesson", "all", "--lang", language, "-o", str(tmp_path / "a.pdf")]) == 0
    text = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, check=True).stdout.decode()
    assert text.count("\f") == sum(len(lesson.step) for lesson in lessons().values())
    assert phrase in text


def test_a_lesson_leaves_the_window_its_size_and_a_clicker_reveals_answers(window, mine):
    size = window.size()
    window.documents.open(mine)
    settle()
    click(window, "leave")
    assert window.size() == size
    window.documents.open(mine)
    for which in (Qt.Key.Key_F5, Qt.Key.Key_PageDown, Qt.Key.Key_PageDown):
        key(window, which)
    assert child(window, "explanation").accessibleName() == "Because."


@pytest.mark.parametrize("setting", Scene.model_fields)
def test_every_setting_is_quoted_or_refused_on_opening(setting):
    text, scene = "{{" + setting + "}}", {"x": [0, 1], "y": [1, 2], "probe": [1, 2], "factors": [1, 2], "degree": 1}
    task = {"text": "", "check": setting, "solution": {}}
    lesson = Lesson.checked({"title": "", "step": [{"title": "", "text": text, "scene": scene, "task": task}]})
    if setting == "data":
        with pytest.raises(InputError, match="step 1, text: 'data'"):
            check_lesson(lesson, "mine.toml")
        return
    check_lesson(lesson, "mine.toml")
    start = Analysis(lesson.step[0].opening())
    assert (filled(text, start, start) == "…") == (
        setting not in ("C", "rate", "prior_width") and getattr(start.scene, setting) is None
    )
    assert holds(setting, start, start) in (True, False)


def test_words_and_lists_are_quoted(window, mine):
    mine.write_text(LESSON.replace("{{C}}", "{{panels}} {{domain}} {{penalty}}"), encoding="utf-8")
    window.documents.open(mine)
    settle()
    assert child(window, "lesson-text").accessibleName() == "Now C = (l2) (−1,\u00a01) l2."


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda i: {"text": "{{at(best_lam, degree=30, penalty='elastic')}}" * 5}, "lesson's numbers"),
        (lambda i: {"text": "", "formulas": ["\\sqrt{" * 8 + f"{i}+x+y" + "}" * 8]}, "lesson's formulas"),
    ],
)
def test_too_much_work_in_all_is_refused_before_any_is_done(monkeypatch, step, cause):
    monkeypatch.delattr("regviz.files.lessons.evaluate")
    monkeypatch.delattr("regviz.view.lessons.opening.formula_svg")
    lesson = Lesson.checked({"title": "", "step": [{"title": "", **step(i)} for i in range(100)]})
    with pytest.raises(InputError, match=cause):
        check_lesson(lesson, "mine.toml")


def test_a_long_and_demanding_lesson_still_opens():
    steps = [step for lesson in lessons().values() for step in lesson.step]
    formulas = [
        "\\color{red} a + \\color{blue} b \\hspace{30em}" * 8,
        "\\cfrac{1}{1+" * 6 + "x" + "}" * 6,
        "\\newcommand{\\w}{\\mathbf{w}} \\def\\n#1{\\|#1\\|} \\n{\\w} < \\w^T \\w",
        "\\begin{aligned} a &= \\sqrt{\\frac{8}{N}\\ln\\left(\\frac{4((2N)^{d_v}+1)}{\\delta}\\right)} \\end{aligned}",
    ]
    table = " ".join(f"{{{{at(e_out, lam={lam}, penalty='l1')}}}}" for lam in range(40))
    last = Step(title="", text=table, formulas=formulas)
    check_lesson(Lesson(title="", step=[*(steps * 3)[:99], last]), "mine.toml")
