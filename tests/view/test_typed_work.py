"""Figure edits and typed words: nothing is lost without a question, and no title outlives its picture."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from regviz.files.lesson_writing import with_step
from regviz.files.lessons import lessons
from regviz.files.presets import preset
from regviz.view.dialogs.add_step import AddStepDialog
from regviz.view.dialogs.export import ExportDialog
from tests.view.driving import child, click, command, drag, press, settle, type_into, wait_until, when_dialog_opens

Button = QMessageBox.StandardButton
WAYS_OUT = {
    "Esc": lambda dialog: press(dialog.focusWidget(), Qt.Key.Key_Escape),
    "the window's button": lambda dialog: dialog.windowHandle().close(),
    "Cancel": lambda dialog: click(dialog, "cancel"),
}


def answering(button, action):
    """Does `action`, presses `button` in the question that it must raise, and returns the question."""
    asked = []
    when_dialog_opens(lambda box: (asked.append(box.text()), box.button(button).click()))
    action()
    settle()
    return asked[0]


def type_a_title(dialog, words):
    dialog.title.selectAll()
    QTest.keyClicks(dialog.title, words)
    wait_until(child(dialog, "undo-edit").isEnabled)


def give_title(window, words, leave_by="keep-edits", panel=None):
    when_dialog_opens(lambda dialog: (type_a_title(dialog, words), click(dialog, leave_by)))
    window.exports.figure(panel)
    settle()


def test_kept_edits_are_unsaved_work_and_a_step_of_undo(launch):
    window = launch(topic="geometry")
    give_title(window, "Mine")
    assert window.windowTitle() == "*regviz"
    for action in (window.close, lambda: command(window, "preset-symmetry")):
        assert "edits to the figure" in answering(Button.Cancel, action)
        assert window.isVisible() and window.store.scene.title == "Mine"
    command(window, "undo")
    assert (window.store.scene.title, window.windowTitle()) == (None, "regviz")
    command(window, "redo")
    answering(Button.Discard, lambda: command(window, "preset-symmetry"))
    assert (window.store.scene.title, window.windowTitle()) == (None, "regviz")
    command(window, "undo")
    assert (window.store.scene.title, window.windowTitle()) == ("Mine", "*regviz")


def test_edits_are_safe_in_an_exported_figure_but_not_on_the_clipboard(window, tmp_path, choose_file):
    give_title(window, "Mine", "copy")
    assert window.windowTitle() == "*regviz"
    choose_file(tmp_path / "mine.svg")
    give_title(window, "Mine too", "save")
    assert window.windowTitle() == "regviz"


def test_a_lesson_does_not_offer_to_keep_edits_that_its_next_step_would_drop(window):
    window.course.go_to(next(iter(lessons().values())))
    offers = []
    when_dialog_opens(lambda dialog: (offers.append(dialog._keep.isVisible()), press(dialog, Qt.Key.Key_Escape)))
    command(window, "export")
    assert offers == [False]


@pytest.mark.parametrize("way", WAYS_OUT)
@pytest.mark.parametrize("field", ["figure-title", "step-title", "step-text"])
def test_a_dialog_asks_before_it_discards_typed_work(window, field, way):
    if field == "figure-title":
        dialog = ExportDialog(window.store.scene, window.exports.options, window.store.worker, window)
    else:
        dialog = AddStepDialog(window.store.scene, window.preferences, window)

    def leave():
        child(dialog, field).setFocus()
        WAYS_OUT[way](dialog)

    dialog.show()
    leave()
    assert not dialog.isVisible() and QApplication.activeModalWidget() is None
    dialog.show()
    QTest.keyClicks(child(dialog, field), "Mine")
    answering(Button.Cancel, leave)
    assert dialog.isVisible()
    answering(Button.Discard, leave)
    assert not dialog.isVisible() and dialog.result() == 0


@pytest.mark.parametrize(
    "change", [{"penalty": "l1"}, {"seed": 5}, {"target": "sin"}, {"degree": 3}, {"noise": 0.5}, {"panels": ("path",)}]
)
def test_a_title_goes_with_its_picture_and_undo_brings_both_back(window, change):
    give_title(window, "Ridge")
    titled = window.store.scene
    window.store.edit(**change)
    assert window.store.scene.title is None
    assert "Ridge" in window.notice.label.text() and window.notice.isVisible()
    command(window, "undo")
    assert window.store.scene == titled and not window.notice.isVisible()


def test_rewritten_titles_go_too_and_can_be_put_back_while_other_edits_stay(launch):
    window = launch(preset().replace(title="Ridge", titles={"fit.title": "Smooth"}, hide=["fit.key"]))
    command(window, "resample")
    scene = window.store.scene
    assert (scene.title, scene.titles, scene.hide) == (None, (), ("fit.key",))
    click(window, "notice-action")
    assert window.store.scene == scene.replace(title="Ridge", titles={"fit.title": "Smooth"})


def test_only_a_title_that_quotes_a_number_goes_with_the_strength(launch):
    window = launch(preset().replace(title="L2 shrinks", titles={"fit.title": "λ = 1"}))
    slider, seen = child(window, "lambda"), []
    start = QPointF(slider.rect().center())
    drag(slider, start, start + QPointF(40, 0), during=lambda: seen.append(window.store.scene.titles))
    assert all(seen)  # the notice would move the panels under the hand
    assert (window.store.scene.title, window.store.scene.titles) == ("L2 shrinks", ())
    type_into(window, "lambda-entry", "7")
    assert window.store.scene.title == "L2 shrinks"


def test_the_title_of_one_panel_and_that_of_the_whole_figure_stay_apart(window):
    give_title(window, "All of them")
    assert window.exports._scene("l1").title is None
    give_title(window, "The diamond", panel="l1")
    assert (window.store.scene.title, window.store.scene.titles) == ("All of them", (("l1.title", "The diamond"),))


def test_a_lesson_step_takes_no_titles_from_the_figure(tmp_path):
    scene = preset().replace(title="Ridge", titles={"fit.title": "Smooth"}, hide=["fit.key"])
    (step,) = with_step(tmp_path / "mine.toml", scene, "One", "Look.", []).lesson.step
    assert step.opening() == preset().replace(hide=["fit.key"])
