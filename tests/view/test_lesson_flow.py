"""What a first-time student meets in the lessons: live numbers, fair tasks, second tries, the focus and progress."""

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from regviz.charts.style.glossary import explain
from regviz.charts.style.markup import number, plain
from regviz.charts.style.notation import LIN
from regviz.errors import InputError
from regviz.files.lessons import Lesson, lessons
from regviz.model.studies.travel import travel
from regviz.view.state.preferences import home
from tests.view.driving import LEFT, PLAIN, child, click, drag, labels, press, rest, settle, type_into

Key = Qt.Key


def go(window, name, title):
    lesson = lessons()[name]
    window.course.go_to(lesson, [step.title["en"] for step in lesson.step].index(title))
    rest(window)


def says(window, name):
    return child(window, name).accessibleName()


def key(window, which):
    press(QApplication.focusWidget() or window, which)


def on_slider(window, lam):
    slider = child(window, "lambda")
    return QPointF(8 + travel(window.store.analysis).place_of_lambda(lam) * (slider.width() - 16), slider.height() / 2)


def lesson_menu(window):
    action = window.menus.commands["lesson-overfitting"]
    menu = next(each for each in action.associatedObjects() if isinstance(each, QMenu))
    menu.popup(window.pos())
    settle()
    return menu


def entry(window, name):
    menu, action = lesson_menu(window), window.menus.commands[f"lesson-{name}"]
    menu.close()
    return action.isChecked(), action.text().partition("  ")[2]


def choose(window, name):
    menu = lesson_menu(window)
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(window.menus.commands[name]).center())
    settle()


def test_the_text_follows_the_student(window):
    go(window, "overfitting", "A fit that tries too hard")
    before = says(window, "lesson-text")
    click(window, "resample")
    assert before != says(window, "lesson-text")
    assert f"is {number(window.store.analysis.e_out)}." in says(window, "lesson-text")
    go(window, "weight-decay", "What exactly shrinks?")
    click(window, "choice-2")
    assert says(window, "lesson-text").endswith("λ = 0.3.")


def test_a_file_without_the_new_keys_keeps_its_numbers_and_every_readout(window):
    step = {"title": "", "text": "It opens at {{lam}}.", "scene": {"lam": 2}}
    window.course.go_to(Lesson.checked({"title": "", "step": [step]}))
    settle()
    type_into(window, "lambda-entry", "5")
    assert says(window, "lesson-text") == "It opens at 2."
    assert [name for name, _ in window.readouts.readings[:2]] == ["Penalty", "$E_{in}$"]  # two penalties are on show
    assert len(window.readouts.readings) == 7
    assert not window.preferences.text("progress")
    with pytest.raises(InputError, match="readouts"):
        Lesson.checked({"title": "", "readouts": ["e_inn"], "step": [step]})


def test_a_task_is_judged_where_the_drag_ends(window):
    go(window, "weight-decay", "A little goes a long way")
    slider, errors = child(window, "lambda"), []
    far, right = on_slider(window, 1), on_slider(window, 1e-4)
    drag(slider, on_slider(window, 0), far, 60, during=lambda: errors.append(window.store.analysis.e_out), pause=0)
    assert min(errors) < 0.001
    assert window.course.solved_at is None
    drag(slider, far, right)
    done = says(window, "task-done")
    assert f"just {number(window.store.scene.lam)} " in done
    drag(slider, right, far, 30, pause=0)
    assert says(window, "task-done") == done


def test_done_quotes_the_latest_solution(window):
    go(window, "lagrange", "Why the inverse exists")
    for lam in ("1", "7"):
        type_into(window, "lambda-entry", lam)
        assert number(window.store.analysis.fit.w[1]) in says(window, "task-done")


def test_a_held_key_that_runs_past_the_answer_earns_nothing(window):
    go(window, "weight-decay", "A little goes a long way")
    slider, errors = child(window, "lambda"), []
    while window.store.scene.lam < 1:
        QApplication.sendEvent(slider, QKeyEvent(QEvent.Type.KeyPress, Key.Key_Right, PLAIN, autorep=True))
        settle()
        errors.append(window.store.analysis.e_out)
    QTest.keyRelease(slider, Key.Key_Right)
    settle()
    assert min(errors) < 0.001
    assert window.course.solved_at is None
    type_into(window, "lambda-entry", "0.0001")
    assert window.course.solved_at is not None


def test_a_wrong_answer_gets_another_try_and_space_then_goes_on(window):
    go(window, "ill-posed", "Too many answers")
    scene = window.store.scene
    for choice in ("choice-1", "choice-3"):
        click(window, choice)
        assert says(window, "retry") == "Not quite. Try another choice."
        assert child(window, choice).text() == "×"
    key(window, Key.Key_Space)
    assert window.store.scene == scene
    click(window, "choice-4")
    assert says(window, "explanation").startswith("Right. Any line")
    assert "$λ = 0$" in labels(child(window, "fit"))
    key(window, Key.Key_Space)
    assert (window.course.lesson, window.course.index) == (lessons()["ill-posed"], 2)


def test_space_goes_on_after_show_me_and_does_nothing_at_the_very_end(window):
    go(window, "lagrange", "Why the inverse exists")
    index = window.course.index
    click(window, "show-me")
    key(window, Key.Key_Space)
    assert window.course.index == index + 1
    go(window, "classification", "Recap")
    key(window, Key.Key_Space)
    assert window.course.step is lessons()["classification"].step[-1]


def test_presenting_the_arrows_turn_steps_and_leave_a_hidden_lambda_alone(window):
    go(window, "lagrange", "Downhill, but fenced in")
    key(window, Key.Key_F5)
    window.activateWindow()
    settle()
    for which, index in ((Key.Key_Right, 1), (Key.Key_Left, 0)):
        key(window, which)
        assert window.course.index == index
        assert window.store.scene == window.course.step.opening()


def test_readouts_wait_until_they_are_taught(window):
    def shown():
        return plain(" ".join([window.readouts.headline, *(name for name, _ in window.readouts.readings)]), LIN)

    go(window, "overfitting", "A fit that tries too hard")
    assert not [word for word in ("aug", "Ω", "eff", "λ") if word in shown()]
    go(window, "overfitting", "Reading the first screen")
    assert "Ω" in shown()
    assert "aug" not in shown()
    click(window, "leave")
    assert all(word in shown() for word in ("aug", "Ω", "eff"))


@pytest.mark.parametrize("term", ["hat matrix", "condition number", "standard error"])
def test_a_panels_term_is_explained_in_a_lesson_and_a_tooltip(term):
    assert any(f"**{term}**" in step.text["en"] for lesson in lessons().values() for step in lesson.step)
    assert term in explain(f"the {term}", LIN)


def test_progress_is_remembered_resumed_ticked_and_forgotten(launch):
    first, count = launch(), len(lessons()["vc"].step)
    choose(first, "lesson-vc")
    click(first, "back")  # onto the last step of the lesson before
    for _ in range(3):
        click(first, "next")
    first.close()
    window = launch()
    assert entry(window, "legendre") == (False, "")
    assert entry(window, "vc") == (False, f"(3 / {count})")
    choose(window, "lesson-vc")
    assert window.course.index == 2
    for _ in range(count - 3):
        click(window, "next")
    assert entry(window, "vc") == (True, "")
    choose(window, "lesson-vc")
    assert window.course.index == 0
    assert entry(window, "vc") == (True, "")
    choose(window, "forget-progress")
    assert entry(window, "vc") == (False, "")


@pytest.mark.parametrize(
    "content",
    [
        bytes(range(256)) * 4,
        b"[General]\nprogress=vc, 3\n",
        b"[General]\nprogress=vc -1\\nvc x\\ngone 2\\nvc " + b"9" * 5000,
        b"[General]\nprogress=@ByteArray(\\xff)\n",
        b"[General]\nprogress=@Variant(\\0\\0\\0\\x7f\\0\\0",
        b"[General\nprogress",
    ],
    ids=range(6),
)
def test_damaged_preferences_only_lose_the_progress(launch, content):
    home().mkdir(parents=True, exist_ok=True)
    (home() / "preferences.ini").write_bytes(content)
    window = launch()
    choose(window, "lesson-vc")
    assert window.course.index == 0
    click(window, "next")
    assert entry(window, "vc")[1].startswith("(2 / ")
