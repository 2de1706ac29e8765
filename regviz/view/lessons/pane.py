"""One step of a lesson in the sidebar, and the buttons that turn its pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from regviz.charts.style.markup import plain, rich
from regviz.charts.style.notation import LIN, notation_of
from regviz.charts.style.respelling import respelled_latex
from regviz.charts.style.theme import Theme
from regviz.files.lessons import Question, Task, Text, wording
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.view.controls.base import button, rich_label, row
from regviz.view.lessons.course import Course
from regviz.view.lessons.formulas import FormulaView
from regviz.view.lessons.prose import filled, paragraphs
from regviz.view.qt import configured
from regviz.view.screen_readers import announce, set_tip

LETTERS = "ABCDEF"
_WAYS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class _Passage(QLabel):
    """Text whose numbers are filled in once for each scene, or again until a background job has supplied them."""

    def __init__(self, size: int, name: str = "") -> None:
        super().__init__()
        configured(self, textFormat=Qt.TextFormat.RichText, wordWrap=True, objectName=name)
        self._size, self._markup = size, "…"
        self._filled_from: Analysis | None = None
        self._lead = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_text(self, text: Text, now: Analysis, start: Analysis, lead: str = "") -> None:
        is_stale = "…" in self._markup or now is not self._filled_from or lead != self._lead
        self._filled_from, self._lead = now, lead
        if is_stale and (markup := lead + filled(text, now, start)) != self._markup:
            self._markup, notation = markup, notation_of(now.scene)
            self.setText(f"<div style='font-size:{self._size}px'>{paragraphs(markup, notation, self._size)}</div>")
            self.setAccessibleName(plain(markup, notation).replace("**", ""))
            set_tip(self, markup, notation)

    def reveal(self, is_shown: bool) -> None:
        """Show or hide it. It is announced when it appears, because the focus is on a control or a button."""
        if is_shown and self.isHidden():
            announce(self, self.accessibleName())
        self.setVisible(is_shown)


def _show_me(action: Callable[[], None], name: str) -> QPushButton:
    result = button(tr("Show me"), action, name)
    result.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return result


class StepPane(QWidget):
    focus_freed = Signal()  # the button that has the focus is about to go

    def __init__(self, course: Course, theme: Theme) -> None:
        super().__init__()
        configured(self, objectName="lesson")
        step = course.step
        assert step is not None
        self._course, self._step, self._theme = course, step, theme
        self._size = self.font().pixelSize() + 1
        layout = configured(QVBoxLayout(self), spacing=8)
        layout.setContentsMargins(0, 0, 0, 4)
        notation = notation_of(course.opening.scene)
        title = rich_label("", notation, wraps=True)
        heading = filled(step.title, course.opening, course.opening)
        title.setText(f"<b style='font-size:{self._size + 4}px'>{rich(heading, notation, self._size + 4)}</b>")
        title.setAccessibleName(plain(heading, notation))
        self.setAccessibleName(title.accessibleName())
        self._is_announced = False
        self._text = _Passage(self._size, "lesson-text")
        for widget in (
            title,
            self._text,
            *(FormulaView(respelled_latex(tex, notation), theme["text"], self._size) for tex in step.formulas),
        ):
            layout.addWidget(widget)
        if step.task is not None:
            layout.addWidget(self._task_card())
        if step.question is not None:
            layout.addWidget(self._question_card(step.question))

    def _card(self, *widgets: QWidget) -> QFrame:
        card = QFrame()
        card.setProperty("role", "card")
        layout = configured(QVBoxLayout(card), spacing=5)
        layout.setContentsMargins(10, 8, 10, 8)
        for widget in widgets:
            layout.addWidget(widget)
        return card

    def _task_card(self) -> QFrame:
        self._task, self._success = _Passage(self._size), _Passage(self._size, "task-done")
        self._success.setStyleSheet(f"color: {self._theme['l1']}")
        self._solve = _show_me(self._course.show_solution, "show-me")
        return self._card(self._task, self._success, self._solve)

    def _question_card(self, question: Question) -> QFrame:
        self._question, self.explanation = _Passage(self._size), _Passage(self._size, "explanation")
        self._choices: list[tuple[QWidget, QPushButton, _Passage]] = []
        for index in range(len(question.choices)):
            line, text = QWidget(), _Passage(self._size)
            pick = button(LETTERS[index], partial(self._course.answer, index + 1), f"choice-{index + 1}")
            pick.setFixedWidth(round(2.4 * self._size))
            row(pick, text, parent=line).setStretch(1, 1)
            self._choices.append((line, pick, text))
        self._retry, self._misses_told = _Passage(self._size, "retry"), 0
        self._give_up = _show_me(partial(self._course.answer, None), "show-answer")
        lines = (line for line, _, _ in self._choices)
        return self._card(self._question, *lines, self._retry, self._give_up, self.explanation)

    def sync(self) -> None:
        step, start = self._step, self._course.opening
        self._text.show_text(step.text, self._course.now if step.live else start, start)
        if not self._is_announced:  # the focus stays on Next as the pages turn
            self._is_announced = True
            announce(self, f"{self.accessibleName()}. {self._text.accessibleName()}")
        if step.task is not None:
            self._sync_task(step.task, start)
        if step.question is not None:
            self._sync_question(step.question, start)

    def _sync_task(self, task: Task, start: Analysis) -> None:
        self._course.check_task()
        solved = self._course.solved_at
        self._task.show_text(task.text, start, start, f"**{tr('Try it.')}** ")
        if solved is not None:
            self._success.show_text(task.success, solved, start, f"**✓ {tr('Done.')}** ")
            if self._solve.hasFocus():
                self.focus_freed.emit()
        self._success.reveal(solved is not None)
        self._solve.setVisible(solved is None)

    def _sync_question(self, question: Question, start: Analysis) -> None:
        misses, shown = self._course.misses, self._course.demonstration
        if shown is not None and self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.focus_freed.emit()
        self._question.show_text(question.text, start, start, f"**{tr('Question.')}** ")
        for number, ((line, pick, text), choice) in enumerate(zip(self._choices, question.choices, strict=True), 1):
            text.show_text(choice, start, start)
            pick.setAccessibleName(f"{LETTERS[number - 1]}: {text.accessibleName()}")
            if number in misses:  # it stays enabled, so that it keeps the focus
                pick.setText("×")
                pick.setAccessibleName(f"{pick.accessibleName()}. {tr('Not quite.')}")
            if shown is not None:  # the other choices make room for the explanation
                line.setVisible(number == question.answer)
                pick.setText("✓")
                pick.setEnabled(False)
        if misses:
            self._retry.show_text("", start, start, f"**{tr('Not quite.')}** {tr('Try another choice.')}")
        self._retry.setVisible(bool(misses) and shown is None)
        self._give_up.setVisible(bool(misses) and shown is None)
        if len(misses) > self._misses_told and shown is None:
            announce(self._retry, self._retry.accessibleName())
        self._misses_told = len(misses)
        if shown is not None:
            given = tr("Answer: {letter}.", letter=LETTERS[question.answer - 1]) if misses else ""
            verdict = given if self._course.guess is None else tr("Right.")
            self.explanation.show_text(question.explanation, shown, start, verdict and f"**{verdict}** ")
        self.explanation.reveal(shown is not None)


class StepBar(QWidget):
    arrowed = Signal(int)

    def __init__(self, course: Course, is_presenting: bool) -> None:
        super().__init__()
        self._course = course
        self._place = rich_label("", LIN, "muted")
        self._place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._back = button(tr("Back"), partial(course.turn, -1), "back", "PageUp")
        self._next = button(tr("Next"), partial(course.turn, 1), "next", "PageDown")
        self._next.setProperty("primary", True)
        leave = button(tr("Leave"), course.leave, "leave", tr("Leave the lesson and go back to your own work."))
        row(leave, self._place, self._back, self._next, parent=self).setStretch(1, 1)
        if is_presenting:
            for widget in (self, leave, self._back, self._next):
                widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Some clickers send Left and Right."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _WAYS:
            self.arrowed.emit(_WAYS[event.key()])
            return True
        return False

    def take_focus(self) -> None:
        """Space then goes on or, at the very end, does nothing."""
        (self._next if self._next.isEnabled() else self).setFocus()

    def sync(self) -> None:
        course = self._course
        if course.lesson is not None:
            self._place.setText(f"<center>{course.index + 1} / {len(course.lesson.step)}</center>")
            title = plain(wording(course.lesson.title), notation_of(course.now.scene))
            self._place.setAccessibleName(f"{title}, {course.index + 1} / {len(course.lesson.step)}")
            self._back.setEnabled(course.neighbour(-1) is not None)
            self._next.setEnabled(course.neighbour(1) is not None)
