"""What a drag leaves behind, and what a long call holds at once."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest

import regviz
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.studies.paths import sweep


def test_old_problems_are_freed_without_the_garbage_collector():
    problems = weakref.WeakSet()
    gc.disable()
    try:
        for step in range(20):
            analysis = Analysis(preset("moons").replace(degree=2, noise=0.03 + step / 1000))
            sweep(analysis, analysis.penalty)
            problems.add(analysis.prepared)
        assert len(problems) <= 8
    finally:
        gc.enable()


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_a_long_descent_takes_little_more_memory_than_its_result(penalty):
    random = np.random.default_rng(0)
    Z, y = random.normal(size=(200, 100)), random.normal(size=200)
    descend = regviz.descend  # which imports its module
    tracemalloc.start()
    try:
        rows = descend(Z, y, rate=0.2, steps=30_000, lam=1, penalty=penalty)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.4 * rows.nbytes
    assert rows[-1] == pytest.approx(regviz.solve(Z, y, lam=1, penalty=penalty).w, abs=1e-9)
