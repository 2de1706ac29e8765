"""What a screen reader finds in the real tree of accessible objects."""

import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QSlider

from regviz.files.lessons import lessons
from regviz.files.presets import preset
from regviz.files.topics import topic, topics
from regviz.view.lessons.plain_formulas import plain_formula
from tests.view.driving import child, click, command, press, settle, type_into, when_dialog_opens

Role, Text = QAccessible.Role, QAccessible.Text
MARKUP = re.compile(r"</?[a-z]+[ >]|&[a-z]+;|\\[A-Za-z]|\$|\*\*|[_^]\{|[\U0001d400-\U0001d7ff\ue000-\uf8ff]")
NAMED = {Role.Slider, Role.Button, Role.CheckBox, Role.ComboBox, Role.SpinBox, Role.EditableText, Role.List, Role.Table}


def walk(node):
    yield node
    if node.role() not in (Role.ComboBox, Role.SpinBox):  # their parts are Qt's own
        for index in range(node.childCount()):
            if (part := node.child(index)) is not None and not part.state().invisible:
                yield from walk(part)


def faults_in(widget):
    faults = []
    for node in walk(QAccessible.queryAccessibleInterface(widget)):
        words = [node.text(kind) for kind in (Text.Name, Text.Description)]
        faults += [text for text in words if MARKUP.search(text)]
        if node.role() in NAMED and not words[0] and node.object() is not None:
            faults.append(f"{node.role().name} {node.object().objectName()!r} has no name")
    return faults


@pytest.fixture
def announcements(monkeypatch):
    heard, update = [], QAccessible.updateAccessibility

    def listen(event):
        if isinstance(event, QAccessibleAnnouncementEvent):
            heard.append(event.message())
        update(event)

    monkeypatch.setattr(QAccessible, "updateAccessibility", listen)
    return heard


def test_every_tab_has_plain_words_and_its_sliders_give_their_values(launch):
    window, seen = launch(topic("geometry").opening(), topic="geometry"), set()
    for name in topics():
        window.tabs.choose(name)
        settle()
        assert not faults_in(window), name
        for node in walk(QAccessible.queryAccessibleInterface(window)):
            if isinstance(slider := node.object(), QSlider):
                shown = child(window, f"{slider.objectName()}-entry").text()
                assert (node.role(), node.text(Text.Value)) == (Role.Slider, shown)
                assert not shown or node.valueInterface().currentValue() == float(shown.replace("∞", "inf"))
                seen.add(slider.objectName())
    assert seen >= {"lambda", "C", "noise", "prior-width", "step", "rate"}


def test_a_screen_reader_can_move_a_slider(window):
    node = QAccessible.queryAccessibleInterface(child(window, "noise"))
    value = node.valueInterface()
    assert node.textInterface() is node.editableTextInterface() is None  # a screen reader asks for every kind
    assert (value.minimumValue(), value.maximumValue()) == (0, 1)
    value.setCurrentValue(0.25)
    settle()
    assert (window.store.scene.noise, node.text(Text.Value)) == (0.25, "0.25")
    node.actionInterface().doAction(node.actionInterface().increaseAction())
    press(child(window, "noise"), Qt.Key.Key_Right)
    assert value.currentValue() == window.store.scene.noise == 0.27


@pytest.mark.parametrize("name", ["export", "code", "shortcuts", "add-step", "import"])
def test_dialogs_have_plain_words(window, name, choose_file, tmp_path):
    (path := tmp_path / "table.csv").write_text("a,b,y\n1,2,3\n2,1,5\n3,7,4\n4,2,9\n")
    choose_file(path)
    found = []

    def look(dialog):
        settle()
        found.append(faults_in(dialog))
        dialog.reject()

    when_dialog_opens(look)
    command(window, name)
    assert found == [[]]


def test_a_lesson_has_plain_words_and_announces_its_steps_and_verdicts(window, announcements):
    lesson = lessons()["descent"]
    for index, step in enumerate(lesson.step[:2]):
        window.course.go_to(lesson, index)
        settle()
        assert announcements.pop().startswith(step.title["en"])
        if step.task is not None:
            click(window, "show-me")
            assert announcements.pop().startswith("✓ Done.")
        else:
            for choice, verdict in ((1, "Not quite."), (step.question.answer, "Right.")):
                click(window, f"choice-{choice}")
                assert announcements.pop().startswith(verdict)
        assert not announcements
        assert not faults_in(window)


def test_formulas_are_plain():
    formulas = [formula for lesson in lessons().values() for step in lesson.step for formula in step.formulas]
    assert not [text for text in map(plain_formula, formulas) if MARKUP.search(text)]
    assert plain_formula(r"\eta < \frac{N}{s_{max}^2 + \lambda}") == "η < N/(s_max^2 +λ)"
    assert plain_formula(r"e^{-\sqrt{2x}} \mathbf{w}") == "e^(−√(2x)) w"


def test_a_notice_is_announced(launch, announcements):
    window = launch(preset())
    type_into(window, "lambda-entry", "many")
    assert announcements[-1] == child(window, "message").text()
    assert "many" in announcements[-1]


def test_a_process_ends_cleanly_after_its_sliders_have_been_read():
    script = """
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QSlider
from regviz.files.presets import preset
from regviz.view.launch import open_window

windows = [open_window(preset()), open_window(preset())]
QAccessible.setActive(True)
for window in windows:
    print(QAccessible.queryAccessibleInterface(window.findChild(QSlider, "noise")).text(QAccessible.Text.Value))
del windows[0]
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout.split()) == (0, [str(preset().noise)] * 2), ended.stderr
