"""Which tab is in front, and the work of the others.

With generated data each tab has a desk of its own. A table, or generated points that the user shares, has a single
desk, and a change of tab only changes how it is shown.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from regviz.charts.panels import check_panels
from regviz.charts.topic_rules import (
    drawing_settings,
    on_these_data,
    topic_for,
    topic_for_model,
    why_not,
    with_topics_panels,
)
from regviz.errors import InputError
from regviz.files.presets import preset
from regviz.files.topics import OWN_TOPIC, Topic, topics
from regviz.model.actions.edits import with_lambda_held
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.settings import STRENGTHS, View
from regviz.view.canvas.grid import PanelGrid
from regviz.view.shell.documents import Documents
from regviz.view.shell.origins import Document
from regviz.view.state.preferences import Preferences
from regviz.view.state.store import History, Store
from regviz.view.state.waiting import PatientWorker

_MODEL_SETTINGS = ("p", "penalty", *STRENGTHS)


class Place(NamedTuple):
    """A tab, and for one that has both, whether it is on its two weights or its many."""

    topic: str
    has_many_weights: bool = False

    @classmethod
    def of(cls, topic: str, scene: Scene) -> "Place":
        return cls(topic, topics()[topic].many_weights is not None and scene.size > 2)


class Desk(NamedTuple):
    history: History
    document: Document
    views: tuple[View, ...] = ()

    @property
    def is_unsaved(self) -> bool:
        return self.document.origins.is_unsaved(self.history.scene)


class Tabs(QObject):
    moved = Signal()

    def __init__(
        self, window: QWidget, store: Store, documents: Documents, grid: PanelGrid, preferences: Preferences, name: str
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._documents, self._grid = window, store, documents, grid
        self._preferences = preferences
        self._place = Place.of(name, store.scene)
        self._behind: dict[Place, Desk] = {}  # in the order in which they were left
        self._shares_points = False
        self._panels: dict[str, tuple[str, ...]] = {}  # that each tab last showed of the shared data
        self._lent: dict[str, Any] = {}  # the shared scene's own values of the settings that this tab has replaced
        documents.make_room = self._make_room
        documents.keeps_panels = lambda: self.is_shared or self.name == OWN_TOPIC
        store.changed.connect(self._follow_undo)

    @property
    def name(self) -> str:
        return self._place.topic

    @property
    def topic(self) -> Topic:
        return topics()[self.name]

    @property
    def is_shared(self) -> bool:
        return self._shares_points or self._store.own_scene.imported

    def why_disabled(self, name: str) -> str:
        if name == self.name or not self.is_shared:
            return ""
        return why_not(topics()[name], self._returned(self._store.own_scene))

    def choose(self, name: str) -> None:
        if name != self.name and not self._documents.is_in_lesson:
            if self.is_shared:
                self._show_shared(name)
            else:
                self._go_to(next((place for place in reversed(self._behind) if place.topic == name), Place(name)))
        self.moved.emit()

    def turn(self, way: int) -> None:
        """Go to the next or the previous tab that is enabled."""
        names = [name for name in topics() if not self.why_disabled(name)]
        self.choose(names[(names.index(self.name) + way) % len(names)])

    def choose_weights(self, are_many: bool) -> bool:
        """Go to this tab's other scene, and return False if there is none to go to."""
        is_apart = self.is_shared or self._documents.is_in_lesson or self.topic.many_weights is None
        if is_apart or are_many == self._place.has_many_weights:
            return False
        self._go_to(self._place._replace(has_many_weights=are_many))
        return True

    def share(self, is_shared: bool) -> None:
        """Use these data in every tab, or stop doing so. A table is then closed."""
        if is_shared and self._may_discard_behind():
            self._shares_points = True
        elif not is_shared and self._store.own_scene.imported:
            if self._documents.may_discard():
                self._shares_points, self._place = False, Place(self.name)
                self._documents.adopt(self._opening(self._place))
        elif not is_shared:
            self._shares_points = False
        self._forget_shared()
        if self._shares_points:  # this tab's way of drawing does not go with the points
            self._lent = {setting: Scene.model_fields[setting].default for setting in drawing_settings(self.topic)}
        self.moved.emit()

    def _opening(self, place: Place) -> Scene:
        topic = topics()[place.topic]
        scene = topic.opening()
        if place.has_many_weights and topic.many_weights:
            scene = preset(topic.many_weights).replace(panels=scene.panels, **drawing_settings(topic))
        if place.topic == OWN_TOPIC:
            scene = scene.replace(panels=self._own_panels() or scene.panels)
        return scene.replace(notation=self._store.own_scene.notation)

    def _own_panels(self) -> tuple[str, ...]:
        panels = tuple(self._preferences.lines("panels"))
        with suppress(InputError):
            check_panels(panels)
            return panels
        return ()

    def remember_own_panels(self) -> None:
        if self.name == OWN_TOPIC:
            self._preferences.set("panels", "\n".join(self._store.own_scene.panels))

    def _go_to(self, place: Place) -> None:
        if place == self._place:
            return
        self.remember_own_panels()
        if (desk := self._behind.pop(place, None)) is None:
            scene = self._opening(place)
            desk = Desk(History(scene), Document(scene))
        left, views = self._documents.current, self._grid.current_views()
        left_place, self._place, self._documents.current = self._place, place, desk.document
        self._behind[left_place] = Desk(self._store.exchange(desk.history), left, views)
        self._grid.set_views(desk.views)
        self.moved.emit()

    def _returned(self, scene: Scene) -> Scene:
        with suppress(InputError):  # the loss may have changed since, and take that penalty no longer
            return scene.replace(**self._lent)
        return scene

    def _show_shared(self, name: str) -> None:
        topic, own = topics()[name], self._returned(self._store.scene)
        panels = self._panels.get(name) or (self._own_panels() if name == OWN_TOPIC else None)
        self.remember_own_panels()
        with self._documents.explaining():
            analysis = Analysis(own, PatientWorker(self._store.worker, self._window))
            shown = on_these_data(topic, analysis, panels)
            has_other_lambda = shown.lam not in (None, with_lambda_held(analysis).lam)
            has_other_model = shown.loss == own.loss and (shown.penalty != own.penalty or has_other_lambda)
            replaced = [*drawing_settings(topic), *(_MODEL_SETTINGS if has_other_model else ())]
            if shown.test_share != own.test_share:
                replaced.append("test_share")
            self._panels[self.name] = self._store.scene.panels
            self._place, self._panels[name] = Place.of(name, shown), shown.panels
            self._lent = {setting: getattr(own, setting) for setting in replaced}
            self._store.interrupted.emit()
            self._store.show(shown)
            self._grid.set_views()

    def _follow_undo(self) -> None:
        """With shared data a change of tab is a step of undo, so the tab follows the panels that come back."""
        scene = self._store.own_scene
        if self.is_shared and self._panels.get(self.name) != scene.panels:
            if earlier := next((name for name, panels in self._panels.items() if panels == scene.panels), None):
                self._place, self._lent = Place.of(earlier, scene), {}
            self._panels[self.name] = scene.panels

    def _forget_shared(self) -> None:
        self._panels, self._lent = {}, {}

    def work(self) -> dict[str, Scene]:
        """Return the scene in front, and any unsaved one behind, each under a name that `topic_of_work` understands."""
        scenes = {place: desk.history.scene for place, desk in self._behind.items() if desk.is_unsaved}
        scenes[self._place] = self._store.own_scene
        return {place.topic + "+" * place.has_many_weights: scene for place, scene in scenes.items()}

    @staticmethod
    def topic_of_work(name: str) -> str | None:
        return topic if (topic := name.removesuffix("+")) in topics() else None

    @property
    def has_unsaved_work(self) -> bool:
        return self._documents.has_unsaved_work or any(desk.is_unsaved for desk in self._behind.values())

    def may_discard_all(self) -> bool:
        return self._documents.may_discard() and self._may_discard_behind()

    def _may_discard_behind(self) -> bool:
        """Show each tab that has unsaved work and ask about it. If the user agrees, all the tabs behind are cleared."""
        front = self._place
        for place in [place for place, desk in self._behind.items() if desk.is_unsaved]:
            self._documents.leave_lesson()
            self._go_to(place)
            if not self._documents.may_discard():
                return False
        self._go_to(front)
        self._behind.clear()
        return True

    def _make_room(self, scene: Scene, has_own_panels: bool, topic: str | None, has_asked: bool) -> Scene | None:
        """Go to the tab for a scene that is about to be opened. Return what to show, or None if the user refuses."""
        name = topic or (topic_for(scene) if has_own_panels else topic_for_model(scene, self.name))
        place, front = Place.of(name, scene), self._place
        if scene.imported or self.is_shared:
            if not ((has_asked or self._documents.may_discard()) and self._may_discard_behind()):
                return None
        elif not (has_asked and place == front):
            if place != front:
                self._documents.leave_lesson()
                self._go_to(place)
            if not self._documents.may_discard():
                self._go_to(front)
                return None
        self._place, self._shares_points = place, False
        self._forget_shared()
        self.moved.emit()
        return scene if has_own_panels or name == OWN_TOPIC else with_topics_panels(topics()[name], scene)
