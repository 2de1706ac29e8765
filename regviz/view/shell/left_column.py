"""The left column: the topic's question, or a lesson's step, above the controls."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from regviz.charts.style.notation import notation_of
from regviz.charts.style.theme import Theme
from regviz.files.lessons import wording
from regviz.model.samples.targets import TWINS
from regviz.view.controls.base import rich_label, set_markup
from regviz.view.controls.catalogue import Kit
from regviz.view.controls.sidebar import Sidebar
from regviz.view.lessons.course import Course
from regviz.view.lessons.held_keys import HeldKeys
from regviz.view.lessons.pane import StepBar, StepPane
from regviz.view.lessons.prose import converted
from regviz.view.qt import configured
from regviz.view.shell.tabs import Tabs


class LeftColumn(QWidget):
    def __init__(
        self, kit: Kit, course: Course, tabs: Tabs, theme: Theme, is_presenting: bool, is_unfolded: bool
    ) -> None:
        super().__init__()
        self._store, self._course, self._theme, self._is_presenting = kit.store, course, theme, is_presenting
        self.sidebar, self._bar = Sidebar(kit, is_unfolded), StepBar(course, is_presenting)
        self.arrowed = self._bar.arrowed
        HeldKeys(self.sidebar).changed.connect(course.hold_key)
        self._title = rich_label("", notation_of(kit.store.scene), "muted", wraps=True)
        self._tabs, self._topic_shown = tabs, ""
        self._question = rich_label("", notation_of(kit.store.scene), "question", wraps=True)
        self._advice = rich_label("", notation_of(kit.store.scene), "muted", wraps=True)
        self._question.setObjectName("topic-question")
        self.pane: StepPane | None = None
        self._scroll = configured(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._scrolled = configured(QVBoxLayout(content), spacing=2)
        self._scrolled.setContentsMargins(12, 8, 10, 4)
        for label in (self._title, self._question, self._advice):
            self._scrolled.addWidget(label)
        self._advice.setContentsMargins(0, 0, 0, 8)
        self._scrolled.addStretch(1)
        self._scroll.setWidget(content)
        self._foot = configured(QVBoxLayout(), spacing=6)
        self._foot.setContentsMargins(12, 0, 10, 6)
        self._foot.addWidget(self._bar)
        layout = configured(QVBoxLayout(self), spacing=4)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._scroll, 1)
        layout.addLayout(self._foot)
        self.show_step()
        course.answered.connect(self._reveal)

    def show_step(self) -> None:
        """In a lesson the text scrolls and its few controls stay in reach. Otherwise the controls scroll."""
        lesson = self._course.lesson
        if self.pane is not None:
            self.pane.hide()
            self.pane.deleteLater()
        self.pane = None if lesson is None else StepPane(self._course, self._theme)
        if self.pane is not None:
            self.pane.focus_freed.connect(self._bar.take_focus)
        self._scrolled.insertWidget(3, self.pane or self.sidebar)
        self.sync()  # only the scroll area may hold all the controls: in the foot they would stretch the window
        if lesson is not None:
            self._foot.insertWidget(0, self.sidebar)
            set_markup(self._title, wording(lesson.title), notation_of(self._store.scene))
        for widget in (self.sidebar, self.pane or self.sidebar):
            widget.show()
        self._title.setVisible(lesson is not None)
        self._bar.setVisible(lesson is not None)
        self._question.setVisible(lesson is None)
        self._advice.setVisible(lesson is None and not self._is_presenting)
        self._bar.sync()
        self._scroll.verticalScrollBar().setValue(0)
        ems = 20 if lesson is None else 27.5 if self._is_presenting else 30
        self.setFixedWidth(round(ems * self.font().pixelSize()))

    def take_focus(self) -> None:
        """A lesson may hide λ, and a hidden slider would still answer the keys."""
        if self._course.lesson is None:
            self.sidebar.in_tab_order()[0].setFocus()
        else:
            self._bar.take_focus()

    def in_tab_order(self) -> list[QWidget]:
        return [*([self.pane] if self.pane else []), *self.sidebar.in_tab_order(), self._bar]

    def _show_topic(self) -> None:
        if self._tabs.name != self._topic_shown:
            self._topic_shown, topic, notation = self._tabs.name, self._tabs.topic, notation_of(self._store.scene)
            set_markup(self._question, wording(topic.asks), notation)
            set_markup(self._advice, converted(wording(topic.text), []), notation)

    def _topics_controls(self) -> list[str]:
        """Some data bring controls of their own."""
        scene, controls = self._store.scene, self._tabs.topic.controls
        if scene.target == TWINS:
            return [*controls, "correlation", "units", "scale"]
        return [*controls, "task", "validate"] if scene.imported and not self._tabs.topic.classifies else controls

    def _reveal(self) -> None:
        bar = self._scroll.verticalScrollBar()
        QTimer.singleShot(60, self, lambda: bar.setValue(bar.maximum()))  # once the answer is laid out

    def sync(self) -> None:
        step = self._course.step
        if step is None:
            self._show_topic()
            self.sidebar.sync(self._store.analysis, self._topics_controls(), not self._is_presenting, has_details=False)
        else:
            self.sidebar.sync(self._store.analysis, step.controls, can_unfold=False, has_details=True)
        if self.pane is not None:
            self.pane.sync()
