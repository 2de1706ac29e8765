import threading
from fnmatch import fnmatch

import pytest

from regviz.files.lessons import load_lesson
from tests.view.walk import ACTIONS, Walk, files
from tests.view.walk.commands import COMMANDS, NAMED_ELSEWHERE


@pytest.mark.parametrize("seed", range(3))
def test_a_short_walk_breaks_nothing(qapp, tmp_path, seed):
    with Walk(seed, tmp_path) as walk:
        for _ in range(300):
            walk.step()
    assert not walk.faults
    assert not [thread for thread in threading.enumerate() if thread.name == "regviz job"]


def test_the_rare_actions_run_and_write_their_files(qapp, tmp_path):
    with Walk(0, tmp_path) as walk:
        for action in (files.export_page, files.add_step, files.export_lesson):
            walk.step(action)
        assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")
        assert len(load_lesson(tmp_path / "my-lesson.toml").step) == 1
        assert list(tmp_path.glob("lesson.*"))
        for action in (action for action, weight in ACTIONS.items() if 0.5 < weight < 5):
            walk.step(action)
    assert not walk.faults


def test_the_walk_knows_every_command(window):
    unweighted = {name for name in window.menus.commands if not any(fnmatch(name, pattern) for pattern in COMMANDS)}
    assert unweighted == NAMED_ELSEWHERE
