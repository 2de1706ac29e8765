"""The walk's opening, saving and exporting. What is slow is rare and small."""

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from regviz.errors import Unavailable
from regviz.files.lessons import lessons
from regviz.model.samples.data import TableChoices
from tests.view import driving
from tests.view.walk.inputs import TABLES


def open_table(walk):
    name = walk.random.choice(list(TABLES))
    path, way = walk.folder / f"{name}.csv", walk.random.random()
    if name == "twins":
        walk.window.documents.open(path, choices=TableChoices(x=("a", "twin", "flat", "$b$"), y="y"))
    elif name in ("classes", "soils"):
        *inputs, output = TABLES[name].partition("\n")[0].split(",")
        walk.window.documents.open(path, choices=TableChoices(x=tuple(inputs), y=output))
    elif way < 0.3:
        QApplication.clipboard().setText(TABLES[name])
        driving.command(walk.window, "paste")
    elif way < 0.6:
        _drop(walk.window, path)
    else:
        walk.window.documents.open(path)


def _drop(window, path):
    content, place = QMimeData(), QPointF(400, 300)
    content.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, content, driving.LEFT, driving.PLAIN
    window.dropEvent(QDropEvent(place, *rest))
    driving.settle()


def save_and_reopen(walk):
    walk.window.player.stop()
    path, scene = walk.folder / "scene.json", walk.window.store.scene
    with walk.user.intending(path):
        driving.command(walk.window, "save-as")
        assert walk.window.documents.open(path)
    assert walk.window.store.scene == scene.replace(views=())  # only a lesson's step keeps its views there


def export_figure(walk):
    driving.command(walk.window, "export")


def export_page(walk):
    if not walk.is_slow_to_export:
        with walk.user.intending(walk.folder / "page.html"):
            driving.command(walk.window, "export")


def export_lesson(walk):
    """The open lesson if it has one step, as a new one of the walk's own does. Otherwise one bundled step."""
    course = walk.window.course
    if course.lesson is None or len(course.lesson.step) > 1:
        lesson = walk.random.choice(list(lessons().values()))
        course.go_to(lesson.model_copy(update={"step": [walk.random.choice(lesson.step)]}))
    if not walk.is_slow_to_export:
        with walk.user.intending(walk.folder / f"lesson.{walk.random.choice(['pdf', 'html'])}"):
            driving.command(walk.window, "deck")


def add_step(walk):
    """The step that is written opens with the weights that were on show."""
    window = walk.window
    if walk.random.random() < 0.5:  # every step is checked again when one is added, so the lesson is kept short
        for path in walk.folder.glob("my-lesson*"):
            path.unlink()
    window.player.stop()
    window.notice.hide()
    before = _weights(window)
    with walk.user.intending(walk.folder / "my-lesson.toml"):
        driving.command(window, "add-step")
    if window.notice.isVisible():
        driving.click(window, "notice-action")
        assert window.course.index == len(window.course.lesson.step) - 1
        after = _weights(window)
        assert before is None or after is None or np.allclose(after, before, atol=1e-6 * np.abs(before).max())


def _weights(window):
    try:
        return window.store.analysis.fit.w
    except Unavailable:
        return None


ACTIONS = {open_table: 8, save_and_reopen: 3, export_figure: 2, export_page: 0.6, export_lesson: 0.3, add_step: 1}
