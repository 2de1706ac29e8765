"""The walk's use of the sidebar, the tabs and the buttons around the panels."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QSlider, QSpinBox, QToolButton

from tests.view import driving
from tests.view.walk.checks import drag_with_still_axes
from tests.view.walk.inputs import FORMULAS, LISTS, TYPED

Key = Qt.Key


def slide(walk):
    if slider := walk.pick(QSlider):
        if walk.random.random() < 0.3:
            driving.press(slider, walk.random.choice([Key.Key_Home, Key.Key_End, Key.Key_Left, Key.Key_Right]))
        else:
            start, end = (QPointF(walk.random.uniform(0, slider.width()), 10) for _ in range(2))
            drag_with_still_axes(walk, slider, start, end, int(walk.random.random() < 0.4))


def type_number(walk):
    if slider := walk.pick(QSlider):
        driving.type_into(walk.window, f"{slider.objectName()}-entry", walk.random.choice(TYPED))


def type_formula(walk):
    if walk.window.left_column.sidebar.controls["formula"].isVisible():
        driving.type_into(walk.window, "formula-entry", walk.random.choice(FORMULAS))
    elif not walk.window.store.scene.imported:
        walk.window.store.edit(target=walk.random.choice(FORMULAS))


def type_list(walk):
    """Into any entry that has no slider: the terms, the factors, the four fits."""
    sliders = {f"{slider.objectName()}-entry" for slider in walk.window.findChildren(QSlider)}
    names = [entry.objectName() for entry in walk.usable(QLineEdit) if entry.objectName() not in sliders]
    if names := [name for name in names if name.endswith("-entry")]:
        driving.type_into(walk.window, walk.random.choice(names), walk.random.choice(LISTS))


def choose(walk):
    if (box := walk.pick(QComboBox)) and box.count():
        box.setCurrentIndex(walk.random.randrange(box.count()))


def step_a_number(walk):
    if box := walk.pick(QSpinBox):
        ends = [box.minimum(), box.maximum()]
        box.setValue(walk.random.choice([*ends, box.minimum() + 1, *walk.random.choices(range(2, 13), k=9)]))


def tick(walk):
    if box := walk.pick(QCheckBox):
        box.click()


def push(walk):
    if button := walk.pick(QPushButton):
        is_slow = button.objectName() in ("validate", "one-standard-error") and walk.window.store.scene.n > 100
        if not is_slow:
            button.click()


def choose_a_tab(walk):
    bar = walk.window.top_bar
    if bar.isVisible() and walk.random.random() < 0.7:
        driving.click_at(bar.tabs, walk.place_in(bar.tabs))
    elif bar.isVisible():
        walk.choose_from(bar.findChild(QToolButton, "more-workspaces").menu())


def unfold(walk):
    for toggle in walk.usable(QToolButton, walk.window.left_column):
        if not toggle.isChecked() or walk.random.random() < 0.3:
            toggle.click()


ACTIONS = {
    slide: 300,
    type_number: 50,
    type_formula: 12,
    type_list: 10,
    choose: 110,
    step_a_number: 45,
    tick: 40,
    push: 36,
    choose_a_tab: 4,
    unfold: 10,
}
