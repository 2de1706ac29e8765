"""Where the user is in a lesson, and what they have solved and answered."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from regviz.errors import InputError
from regviz.files.lessons import Lesson, Readout, Step, lessons
from regviz.model.analysis import Analysis
from regviz.model.jobs import FinishedOnly
from regviz.model.quantities.expressions import holds
from regviz.view.state.store import Store


class Course(QObject):
    entering = Signal()  # before a lesson takes the window
    moved = Signal()  # to another step, or out of the lesson
    answered = Signal()  # rightly or wrongly

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, self._worker = store, FinishedOnly(store.worker)
        self.lesson: Lesson | None = None
        self.index = 0
        self.opening = self._now = Analysis(store.scene, self._worker)
        self.solved_at: Analysis | None = None
        self._is_key_held = False
        self.guess: int | None = None
        self.misses: list[int] = []
        self.demonstration: Analysis | None = None  # set while the answer is revealed

    @property
    def step(self) -> Step | None:
        return None if self.lesson is None else self.lesson.step[self.index]

    @property
    def now(self) -> Analysis:
        """The scene on show. It is the same object until the scene changes, so that its numbers are kept."""
        if self._now.scene is not self._store.scene:
            self._now = Analysis(self._store.scene, self._worker)
        return self._now

    @property
    def readouts(self) -> list[Readout] | None:
        """Those taught so far, or None for all."""
        if self.lesson is None:
            return None
        own = self.lesson.step[self.index].readouts
        return self.lesson.readouts if own is None else own

    def go_to(self, lesson: Lesson, index: int = 0) -> None:
        if self.lesson is None:
            self.entering.emit()
        self.lesson, self.index = lesson, index
        self.solved_at = self.guess = self.demonstration = None
        self.misses = []
        self.opening = Analysis(lesson.step[index].in_notation(self._store.own_scene.notation).opening(), self._worker)
        self._store.borrow(self.opening.scene)
        self.moved.emit()

    def choose_notation(self, name: str) -> None:
        """The step keeps its state."""
        if self.lesson is not None:
            self.opening = self.opening.variant(notation=name)
            self.solved_at = self.solved_at and self.solved_at.variant(notation=name)
            self.demonstration = self.demonstration and self.demonstration.variant(notation=name)
        self._store.choose_notation(name)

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

    def hold_key(self, is_held: bool) -> None:
        self._is_key_held = is_held
        self._store.redraw_wanted.emit()

    def check_task(self) -> None:
        """Only a scene at rest counts, so that sweeping past the answer earns nothing."""
        step, is_moving = self.step, self._store.is_in_gesture or self._is_key_held
        if step is not None and step.task is not None and not is_moving and self.solved_at is not self.now:
            with suppress(InputError):  # a check may stop making sense once the user changes the problem
                if holds(step.task.check, self.now, self.opening):
                    self.solved_at = self.now

    def show_solution(self) -> None:
        if (step := self.step) is not None:
            self._store.apply(lambda now: step.solved().replace(notation=now.scene.notation))

    def answer(self, guess: int | None) -> None:
        """The right guess, or None, reveals the answer and demonstrates it. `guess` counts from 1."""
        step = self.step
        if step is None or step.question is None:
            return
        if guess is None or guess == step.question.answer:
            shown = step.demonstrated().replace(notation=self._store.scene.notation)
            self.guess, self.demonstration = guess, Analysis(shown, self._worker)
            self._store.apply(lambda _: shown)
        else:
            self.misses.append(guess)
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
