"""Playing a sequence of scenes in the window, as one step of undo."""

from collections.abc import Iterator
from itertools import cycle

from PySide6.QtCore import QObject, Signal

from regviz.charts.sweeps import sweep_scenes
from regviz.errors import InputError
from regviz.model.actions.animation import descent_scenes, probed_penalty, slide_scenes
from regviz.model.scene import Scene
from regviz.view.qt import timer
from regviz.view.state.store import Store


class Player(QObject):
    stopped = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._scenes: Iterator[Scene] = iter(())
        self._timer = timer(self, interval=30, timeout=self._advance)
        self.is_sweeping = self.is_descending = False
        self.control = "lambda"
        store.interrupted.connect(self.stop)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def toggle_sweep(self, control: str | None = None) -> None:
        if self.is_sweeping:
            self.stop()
            return
        try:
            scenes = sweep_scenes(self._store.analysis, control or self.control, 120)
        except InputError as error:
            self._store.refused.emit(str(error))
            return
        self._play(cycle([*scenes, *scenes[-2:0:-1]]))
        self.is_sweeping = True

    def toggle_descent(self) -> None:
        if self.is_descending:
            self.stop()
            return
        try:
            self._play(iter(descent_scenes(self._store.analysis, 180)))
            self.is_descending = True
        except InputError as error:
            self._store.refused.emit(str(error))

    def slide_down(self) -> None:
        try:
            self._play(iter(slide_scenes(self._store.analysis, probed_penalty(self._store.scene), 60)))
        except InputError as error:
            self._store.refused.emit(str(error))

    def _play(self, scenes: Iterator[Scene]) -> None:
        self._store.begin_gesture()
        self._scenes = scenes
        self._timer.start()

    def _advance(self) -> None:
        scene = next(self._scenes, None)
        if scene is None:
            self.stop()
        else:
            self._store.show(scene)

    def stop(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self.is_sweeping = self.is_descending = False
            self._store.end_gesture()
            self.stopped.emit()
