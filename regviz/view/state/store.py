"""The current Scene and its history. Every edit comes through here."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Signal

from regviz.errors import Cancelled, InputError
from regviz.model.actions.edits import changed
from regviz.model.actions.titles import stale_titles, typed_titles, without_titles
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.state.jobs import BackgroundWorker

_DEPTH = 200


@dataclass(frozen=True)
class Look:
    """A Look records a pan or a zoom as a step of undo."""

    viewport: object
    swap: Callable[[], None]  # exchanges the view before it and the view after it


@dataclass
class History:
    scene: Scene
    past: deque[Scene | Look] = field(default_factory=lambda: deque(maxlen=_DEPTH))
    future: list[Scene | Look] = field(default_factory=list)


class Store(QObject):
    changed = Signal()
    redraw_wanted = Signal()  # the scene is the same, but a camera has moved or been let go
    refused = Signal(str)
    titles_removed = Signal(list)  # the user's own, which an edit has made stale
    interrupted = Signal()  # the user took over from an animation

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = BackgroundWorker(self)
        self.history = History(scene)
        self.analysis = Analysis(scene, self.worker)
        self._set_aside: History | None = None
        self._gesture_start: Scene | None = None
        self._refusal = ""  # of a gesture's latest edit; its notice would push the panels about, so it waits
        self.allows: Callable[[Scene], bool] = lambda _: True  # asked before each edit

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def own_scene(self) -> Scene:
        """This is the user's work, even while a lesson has the window."""
        return (self._set_aside or self.history).scene

    @property
    def is_in_gesture(self) -> bool:
        """This is true while a slider, a handle or Play is moving."""
        return self._gesture_start is not None

    def redraw(self) -> None:
        self.worker.note_edit()
        self.redraw_wanted.emit()

    def record_look(self, viewport: object, swap: Callable[[], None]) -> None:
        """Undo takes back a pan or a zoom before it takes back the edit that came earlier."""
        past = self.history.past
        if not (past and isinstance(past[-1], Look) and past[-1].viewport is viewport):
            past.append(Look(viewport, swap))

    def choose_notation(self, name: str) -> None:
        """Change the notation of every scene in the history, and of work that a lesson set aside. Undo leaves it."""

        def respelled(step: Scene | Look) -> Any:
            return step if isinstance(step, Look) else step.model_copy(update={"notation": name})

        self._settle()
        for history in filter(None, (self.history, self._set_aside)):
            history.scene = respelled(history.scene)
            history.past = deque(map(respelled, history.past), _DEPTH)
            history.future = list(map(respelled, history.future))
        self._set(self.scene)

    def edit(self, **changes: Any) -> bool:
        return self.apply(lambda analysis: changed(analysis, **changes))

    def apply(self, change: Callable[[Analysis], Scene]) -> bool:
        """Make the change as a step of undo. Return False, having said why, if it is refused."""
        self.interrupted.emit()
        self._refusal = ""
        try:
            scene = change(self.analysis)
        except InputError as error:
            self._refusal = str(error)
            if not self.is_in_gesture:
                self._tell_of_refusal()
            return False
        except Cancelled:
            return False
        if not self.allows(scene):
            return False
        self.worker.note_edit()  # jobs stand aside for a hand, but not for an animation, which may never end
        before = self.scene
        self.show(scene)
        if not self.is_in_gesture:
            self._remove_stale_titles(before)
        return True

    def _tell_of_refusal(self) -> None:
        refusal, self._refusal = self._refusal, ""
        if refusal:
            self.refused.emit(refusal)

    def _remove_stale_titles(self, before: Scene) -> None:
        """This is part of the edit that led from `before`, so one Undo takes back both."""
        if stale := [title for title in stale_titles(before, self.scene) if title in typed_titles(self.scene)]:
            self._set(without_titles(self.scene, stale))
            self.titles_removed.emit(stale)

    def show(self, scene: Scene) -> None:
        if scene != self.scene:
            if self._gesture_start is None:
                self._record(self.scene)
            self._set(scene)

    def begin_gesture(self) -> None:
        """Until the gesture ends, all edits make one step of undo."""
        self.interrupted.emit()
        self.end_gesture()
        self._gesture_start = self.scene

    def end_gesture(self) -> None:
        start, self._gesture_start = self._gesture_start, None
        if start is not None and start != self.scene:
            self._record(start)
            self._remove_stale_titles(start)
            self.changed.emit()
        elif start is not None:
            self.redraw_wanted.emit()
        self._tell_of_refusal()

    def undo(self) -> None:
        self._settle()
        if self.history.past:
            self.history.future.append(self._return_to(self.history.past.pop()))

    def redo(self) -> None:
        self._settle()
        if self.history.future:
            self.history.past.append(self._return_to(self.history.future.pop()))

    def _return_to(self, step: Scene | Look) -> Scene | Look:
        """Go to `step`, and return the step that leads back."""
        if isinstance(step, Look):
            step.swap()
            self.redraw_wanted.emit()
            return step
        left = self.scene
        self._set(step)
        return left

    def borrow(self, scene: Scene) -> None:
        """Show a lesson's scene with a fresh history, keeping the user's own until `give_back`."""
        self._settle()
        self._set_aside = self._set_aside or self.history
        self.history = History(scene)
        self._set(scene)

    def exchange(self, history: History) -> History:
        """Take up another tab's work in the current notation, and return the work that it replaces."""
        self._settle()
        left, self.history = self.history, history
        self.choose_notation(left.scene.notation)
        return left

    def give_back(self) -> None:
        self._settle()
        self.history, self._set_aside = self._set_aside or self.history, None
        self._set(self.history.scene)

    def _settle(self) -> None:
        self.interrupted.emit()
        self.end_gesture()

    def _record(self, scene: Scene) -> None:
        self.history.past.append(scene)
        self.history.future.clear()

    def _set(self, scene: Scene) -> None:
        self.history.scene = scene
        self.analysis = Analysis(scene, self.worker)
        self.changed.emit()
