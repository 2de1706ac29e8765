"""Lessons in the window, in presentation mode and as a deck."""

import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from regviz.cli import main
from regviz.files.lessons import lessons
from regviz.model import edits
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
    window.desk.open(mine)
    settle()
    assert child(window, "lesson-text").accessibleName() == "Now C = 1."
    assert [name for name, control in window.side.sidebar.controls.items() if control.isVisible()] == ["C"]
    assert window.course.solved_at is None
    type_into(window, "C-entry", "50")
    assert child(window, "task-done").accessibleName() == "✓ Done. λ = 0"
    click(window, "next")
    click(window, "choice-1")
    assert child(window, "explanation").accessibleName() == "Not quite. Because."
    assert window.store.scene.lam == 0
    click(window, "leave")
    assert window.store.scene == own
    command(window, "undo")
    assert window.store.scene.data is None


@pytest.mark.parametrize(
    ("slip", "place"),
    [
        (("answer = 2", "answer = 3"), "mine.toml, step 2, question"),
        (("{{C}}", "{{budget}}"), "mine.toml, step 1, text: 'budget'"),
        (('["l2"]', '["circle"]'), "mine.toml, step 1, panels"),
        (('["C"]', '["c"]'), "mine.toml, step 1, controls"),
        (("C = 1,", "C = -1,"), "mine.toml, step 1, scene: C must be at least 0"),
        (("lambda > 0", "frac{"), "mine.toml, step 1, formulas"),
        (('text = "Think."', ""), "mine.toml: step.2.text is missing"),
        (('"Second"', '"Second'), "line 12"),
    ],
)
def test_an_error_names_the_file_and_the_place(window, mine, slip, place):
    mine.write_text(LESSON.replace(*slip), encoding="utf-8")
    assert not window.desk.open(mine)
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
            assert {name for name, c in window.side.sidebar.controls.items() if c.isVisible()} == set(step.controls)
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
    assert "error" in window.store.scene.panels
    key(window, Qt.Key.Key_Escape)
    assert not window.isFullScreen()
    assert window.menuBar().isVisible()


@pytest.mark.parametrize(("language", "phrase"), [("en", "Question."), ("zh", "正则化")])
def test_the_deck_has_a_page_a_step_with_selectable_text(qapp, tmp_path, language, phrase):
    assert main(["export", "--lesson", "all", "--lang", language, "-o", str(tmp_path / "a.pdf")]) == 0
    text = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert text.count("\f") == sum(len(lesson.step) for lesson in lessons().values())
    assert phrase in text


def test_a_lesson_leaves_the_window_its_size_and_a_clicker_reveals_answers(window, mine):
    size = window.size()
    window.desk.open(mine)
    settle()
    click(window, "leave")
    assert window.size() == size
    window.desk.open(mine)
    for which in (Qt.Key.Key_F5, Qt.Key.Key_PageDown, Qt.Key.Key_PageDown):
        key(window, which)
    assert child(window, "explanation").accessibleName() == "Because."
