"""Nothing is left untranslated, and the bundled fonts can show all of it."""

import ast
import re
import string
from functools import cache
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget

import regviz
from regviz.bundled import RESOURCES
from regviz.charts.panels import PANELS
from regviz.charts.style.markup import runs
from regviz.charts.style.notation import LIN
from regviz.files.presets import presets
from regviz.language import catalogue, environment_language
from tests.view.driving import command, finish_jobs, labels, settle

NAMES = {"sin", "cos", "sign", "eff", "aug", "out", "test", "regviz", "Python", "Lasso", "Language", "English"}


@cache
def source_nodes():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in Path(regviz.__file__).parent.rglob("*.py")]
    return [node for tree in trees for node in ast.walk(tree)]


def messages():
    calls = [
        node
        for node in source_nodes()
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "later")
    ]
    assert not [call for call in calls if isinstance(call.args[0], ast.JoinedStr)]
    texts = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    return texts | {preset.title for preset in presets().values()}


def test_every_message_has_a_translation_and_no_translation_is_left_over():
    assert set(catalogue("zh")) == messages()


def test_translations_keep_their_fields_and_mathematics():
    def fields(text):
        return sorted(re.findall(r"(?<![{_^])\{[a-zA-Z_]+[^{}]*\}", text))

    for english, chinese in catalogue("zh").items():
        assert fields(english) == fields(chinese), english
        assert chinese.count("$") % 2 == 0, english


def test_no_glyph_is_missing():
    nodes, glyphs = source_nodes(), set()
    for path in (RESOURCES / "fonts").glob("*.?tf"):
        with TTFont(path) as font:
            glyphs |= set(font.getBestCmap())
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    texts = [value for value in constants if isinstance(value, str)]
    texts = [text for text in texts if not re.search(r"\[.*[\u2e80-\uffff]", text)]  # patterns are never shown
    texts += catalogue("zh").values()
    texts += [line for path in RESOURCES.rglob("*.toml") for line in path.read_text(encoding="utf-8").splitlines()]
    letters = {letter for text in texts for run in runs(text, LIN) for letter in run.text}
    assert not {
        letter for letter in letters - set(string.whitespace) if letter.isprintable() and ord(letter) not in glyphs
    }


@pytest.mark.usefixtures("few_trials")
def test_switching_language_leaves_no_english_in_the_window(window):
    scene = window.store.scene
    command(window, "language-zh")
    assert window.store.scene == scene
    texts = [action.text() for action in window.menus.commands.values()]
    for name in PANELS:
        window.store.edit(panels=(name,))
        finish_jobs(window)
        settle()
        texts += [*labels(window.grid.shown()[0]), window.readouts.headline]
    for widget in window.findChildren(QWidget):
        if isinstance(widget, QComboBox):
            texts += [widget.itemText(index) for index in range(widget.count())]
        elif isinstance(widget, QAbstractButton | QLabel) and not window.notice.isAncestorOf(widget):
            texts.append(re.sub("<.*?>|&.*?;", "", widget.text()))
    words = {word for text in texts for word in re.findall(r"\b[A-Za-z][a-z]{2,}", text)}
    assert words - NAMES - {"Engel", "Longley"} == set()


def test_the_terminals_language(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN:en")
    assert environment_language() == "zh"
