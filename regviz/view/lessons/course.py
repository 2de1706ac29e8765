"""Where the user is in a lesson, and what they have solved and answered."""

from PySide6.QtCore import QObject, Signal

from regviz.errors import InputError
from regviz.files.lessons import Lesson, Step, lessons
from regviz.model.analysis import Analysis
from regviz.model.expressions.lessons import holds
from regviz.model.jobs import FinishedOnly
from regviz.view.state.store import Store


class Course(QObject):
    entering = Signal()  # before a lesson takes the window
    moved = Signal()  # to another step, or out of the lesson
    answered = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, self._worker = store, FinishedOnly(store.worker)
        self.lesson: Lesson | None = None
        self.index = 0
        self.opening = Analysis(store.scene)
        self.solved_at: Analysis | None = None
        self.guess: int | None = None
        self.demonstration: Analysis | None = None  # set while the answer is revealed

    @property
    def step(self) -> Step | None:
        return None if self.lesson is None else self.lesson.step[self.index]

    def go_to(self, lesson: Lesson, index: int = 0) -> None:
        if self.lesson is None:
            self.entering.emit()
        self.lesson, self.index = lesson, index
        self.solved_at = self.guess = self.demonstration = None
        self.opening = Analysis(lesson.step[index].opening(), self._worker)
        self._store.borrow(self.opening.scene)
        self.moved.emit()

    def neighbour(self, way: int) -> tuple[Lesson, int] | None:
        """The next or previous step. The bundled lessons run on into one another."""
        if self.lesson is None:
            return None
        series = list(lessons().values())
        series = series if any(lesson is self.lesson for lesson in series) else [self.lesson]
        places = [(lesson, index) for lesson in series for index in range(len(lesson.step))]
        here = next(i for i, (lesson, index) in enumerate(places) if lesson is self.lesson and index == self.index)
        return places[here + way] if 0 <= here + way < len(places) else None

    def turn(self, way: int) -> None:
        if place := self.neighbour(way):
            self.go_to(*place)

    def restart_step(self) -> None:
        if self.lesson is not None:
            self.go_to(self.lesson, self.index)

    def leave(self) -> None:
        if self.lesson is not None:
            self.lesson = None
            self._store.give_back()
            self.moved.emit()

    def check_task(self) -> None:
        step = self.step
        if step is not None and step.task is not None and self.solved_at is None:
            now = Analysis(self._store.scene, self._worker)
            try:
                self.solved_at = now if holds(step.task.check, now, self.opening) else None
            except InputError:  # a check may stop making sense once the user changes the problem
                return

    def show_solution(self) -> None:
        if (step := self.step) is not None:
            self._store.apply(lambda _: step.solved())

    def answer(self, guess: int | None) -> None:
        """Reveal the answer and demonstrate it. `guess` counts from 1."""
        step = self.step
        if step is not None and step.question is not None:
            self.guess, self.demonstration = guess, Analysis(step.demonstrated(), self._worker)
            self._store.apply(lambda _: step.demonstrated())
            self.answered.emit()

    def toggle_answer(self) -> None:
        """For a class: hide or reveal the question's answer, or else the task's solution."""
        step = self.step
        if self.demonstration is not None or (step and not step.question and self.solved_at is not None):
            self.restart_step()
        elif step is not None and step.question is not None:
            self.answer(None)
        else:
            self.show_solution()
