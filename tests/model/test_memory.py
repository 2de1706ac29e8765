"""What a drag leaves behind."""

import gc
import weakref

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
