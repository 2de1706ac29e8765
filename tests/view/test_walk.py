import threading

import pytest

from tests.view.walk import Walk


@pytest.mark.parametrize("seed", range(3))
def test_a_short_walk_breaks_nothing(qapp, tmp_path, seed):
    with Walk(seed, tmp_path) as walk:
        for _ in range(300):
            walk.step()
    assert not walk.faults
    assert not [thread for thread in threading.enumerate() if thread.name == "regviz job"]
