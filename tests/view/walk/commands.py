"""The walk's use of the menus, and of the window as a whole."""

from fnmatch import filter as matching

from regviz.files.copies import write_copy
from regviz.files.lessons import lessons
from tests.view import driving

# By the weights of their patterns. With the commands of `NAMED_ELSEWHERE`, they are all that the menus have.
COMMANDS = {
    **dict.fromkeys(
        ["resample", "reset", "reset-view", "target", "slide", "play", "pin", "next", "back", "answer"], 2.4
    ),
    **{"probe-*": 7, "unpin": 5, "leave": 6, "copy-python": 2, "panel-*": 8},
    **{"topic-geometry": 3, "topic-my-panels": 3, "topic-*": 7, "share": 1.5},
    **{"preset-*": 12, "example-*": 2, "lesson-*": 1, "forget-progress": 0.2, "open-lesson": 0.3},
    **{"open": 1.5, "import": 1, "save": 1, "copy": 0.3, "code": 0.5, "shortcuts": 0.2, "about": 0.1},
    **{"theme-*": 0.3, "language-*": 0.3, "notation-*": 0.5, "present": 0.15, "unpresent": 0.5},
}
NAMED_ELSEWHERE = {"undo", "redo", "paste", "save-as", "export", "add-step", "deck", "quit"}


def menu(walk):
    (pattern,) = walk.random.choices(list(COMMANDS), list(COMMANDS.values()))
    name = walk.random.choice(matching(walk.window.menus.commands, pattern))
    walk.last_action = name
    if not (name == "copy" and walk.is_slow_to_export):
        driving.command(walk.window, name)


def open_a_submenu(walk):
    """Some are filled or ticked only as they open. The recent files and the numbers have no other way in."""
    menus = [action.menu() for action in walk.window.menus.actions()]
    submenus = [action.menu() for each in menus for action in each.actions() if action.menu()]
    chosen = walk.random.choice(menus + submenus)
    chosen.aboutToShow.emit()
    if not any(action.objectName() for action in chosen.actions()):
        walk.choose_from(chosen)


def undo_and_redo(walk):
    walk.window.player.stop()
    store = walk.window.store
    before, had_past = store.scene, bool(store.history.past)
    driving.command(walk.window, "undo")
    if had_past and walk.random.random() < 0.5:
        driving.command(walk.window, "redo")
        assert store.scene == before


def go_to_a_step(walk):
    lesson = walk.random.choice(list(lessons().values()))
    walk.window.course.go_to(lesson, walk.random.randrange(len(lesson.step)))


def resize(walk):
    walk.window.resize(walk.random.randrange(700, 1200), walk.random.randrange(450, 760))


def quit_and_reopen(walk):
    """During a job, and sometimes leaving what a crash would."""
    scene, copy = walk.window.store.own_scene, walk.window.recovery.path
    walk.window.store.edit(panels=("noise-curves", "bias-variance"))
    driving.settle()
    walk.close()
    if walk.random.random() < 0.4:
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_copy(scene, copy, None)
    walk.open()
    if walk.window.notice.isVisible():
        driving.click(walk.window, walk.random.choice(["notice-action", "notice-close"]))


ACTIONS = {
    menu: sum(COMMANDS.values()),
    open_a_submenu: 3,
    undo_and_redo: 50,
    go_to_a_step: 5,
    resize: 2,
    quit_and_reopen: 0.7,
}
