"""Background work: rough first, never stale, and stoppable."""

import threading
import time
from dataclasses import dataclass, field
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from regviz.errors import Pending
from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.model.studies.validation import validate
from regviz.view.state.jobs import BackgroundWorker
from regviz.view.state.waiting import PatientWorker
from tests.view.driving import child, click, finish_jobs, settle, wait_until

SLOW = preset().replace(penalty="elastic", noise_curves="own", panels=("noise-curves",))


@dataclass(frozen=True)
class Gated:
    """Gives a rough answer, then waits to be let through."""

    answer: int
    gate: threading.Event = field(default_factory=threading.Event, compare=False)

    def run(self, report):
        while not self.gate.wait(0.005):
            report(0.5, -self.answer)
        return self.answer


def ready(worker, job):
    try:
        return worker.progress(job)
    except Pending:
        return None


def test_a_late_answer_is_dropped(qapp):
    worker, old, new = BackgroundWorker(), Gated(1), Gated(2)
    wait_until(lambda: ready(worker, old))
    worker.drop_unwanted()
    wait_until(lambda: ready(worker, new))
    worker.drop_unwanted()
    old.gate.set()
    assert (worker.progress(new).result, worker.progress(new).fraction) == (-2, 0.5)
    assert worker.finished(old) is worker.finished(new) is None
    new.gate.set()
    wait_until(lambda: worker.finished(new))
    assert worker.progress(new).result == 2
    worker.close()


def test_a_rough_curve_appears_and_can_be_cancelled_and_resumed(launch):
    window = launch(SLOW)
    view = child(window, "noise-curves")
    wait_until(lambda: view.chart.plots)
    assert view.chart.fraction < 1
    wait_until(window.findChild(QWidget, "progress").isVisible)  # the first curve may come before the bar does
    click(window, "cancel")
    wait_until(lambda: "regviz job" not in [thread.name for thread in threading.enumerate()])
    assert view.chart.fraction < 1
    click(window, "resume")
    assert window.store.worker.fraction is not None


def test_the_background_gives_the_same_numbers_and_exports_wait_for_them(launch):
    window = launch(preset().replace(penalty="l1", n=150, panels=("error",)))
    exact = validate(Analysis(window.store.scene)).result.mean
    waited = validate(Analysis(window.store.scene, PatientWorker(window.store.worker, window)))
    assert waited.fraction == 1
    assert np.array_equal(waited.result.mean, exact)
    finish_jobs(window)
    assert np.array_equal(validate(window.store.analysis).result.mean, exact)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"panels": ("l2",), "degree": 0}, "single weight"),
        ({"panels": ("l1",), "penalty": "l0", "C": 2}, "no region and no path"),
        ({"panels": ("matrices",)}, "up to 5 weights"),
    ],
)
def test_a_view_that_does_not_apply_says_why(launch, settings, reason):
    window = launch(preset().replace(**settings))
    assert reason in window.grid.shown()[0].chart.refusal


def test_imported_data_have_no_bias_or_variance(window):
    window.documents.open_example("engel")
    window.store.edit(panels=("bias-variance",))
    settle()
    assert "known target" in child(window, "bias-variance").chart.refusal


def test_a_drag_stops_waiting_for_jobs_that_are_never_ready(qapp):
    @dataclass(frozen=True)
    class Mute(Gated):
        def run(self, report):
            while True:
                time.sleep(0.002)
                report(0.0)

    worker, waits, wait = BackgroundWorker(), [], threading.Event.wait

    def noted(event, timeout=None):
        if timeout is not None and threading.current_thread() is threading.main_thread():
            waits.append(timeout > 0)
        return wait(event, timeout)

    with patch("regviz.view.state.jobs.time", monotonic=lambda: 1.0), patch.object(threading.Event, "wait", noted):
        worker.note_edit()
        assert not any(ready(worker, Mute(answer)) for answer in range(4))
    worker.close()
    assert waits == [True, True, False, False]
