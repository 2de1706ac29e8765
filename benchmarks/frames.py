"""Slider-to-pixels time in a real window, beside the usual demo. `run.py` calls it once for each pixel ratio."""

import json
import math
import os
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QSlider
from threadpoolctl import threadpool_limits
from usual_demo import UsualDemo

from regviz.files.presets import preset
from regviz.files.topics import FIRST_TOPIC, OWN_TOPIC, topics
from regviz.model.actions.edits import with_data
from regviz.model.samples.data import Data, Source
from regviz.view.launch import open_window

ROUNDS = 4  # the contestants take turns, so that a busy spell on the machine hits them alike


def rest(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def timed(step, count):
    """Each frame ends when the X server has answered, and so has the pixels."""
    times = []
    for index in range(count + 3):
        start = time.perf_counter()
        step(math.sin(2 * math.pi * (index + 0.13) / count))  # the way back meets no value that is still cached
        QApplication.sync()
        times.append(1000 * (time.perf_counter() - start))
    return times[3:]


def swing(window, name, count):
    """The slider's handle swings a fifth of its track each way."""
    slider = window.findChild(QSlider, name)
    middle = min(max(slider.value(), 210), 790)

    def step(share):
        slider.setValue(round(middle + 200 * share))
        QApplication.processEvents()

    slider.setSliderDown(True)
    times = timed(step, count)
    slider.setSliderDown(False)
    return times


def drag(window, scene, name, panels=None, count=60):
    """With `panels`, their jobs are left running."""
    window.documents.adopt(scene.replace(panels=panels or scene.panels))
    rest(0.05)
    while panels is None and window.store.worker.fraction is not None:
        rest(0.1)
    times = swing(window, name, count)
    assert panels is None or window.store.worker.fraction is not None, "the experiment ended too soon"
    return times


def table(rows):
    x = np.random.default_rng(0).uniform(0, 10, rows)
    y = np.sin(x) + np.random.default_rng(1).normal(0, 0.3, rows)
    return with_data(preset(), Data(x[:, None], y, source=Source(fingerprint=""))).replace(lam=rows / 50)


def peer(demo, moves_noise, count):
    demo.show()
    rest(0.3)
    times = timed(lambda s: demo.move_to(2, 0.1 + 0.09 * s) if moves_noise else demo.move_to(2 * 60**s, 0.1), count)
    demo.hide()
    return times


def main():
    first, scene = topics()[FIRST_TOPIC].opening(), preset()
    window = open_window(first, "en", FIRST_TOPIC)
    window.resize(1440, 900)
    plain, blitting, small, large = UsualDemo(), UsualDemo(blits=True), table(100), table(1_000_000)
    results = {}
    for round_ in range(ROUNDS):
        window.tabs.choose(FIRST_TOPIC)
        window.show()
        rest(0.3)
        experiment = scene.replace(noise_curves="own", penalty="l1", seed=round_)
        times = {name: drag(window, first, name) for name in ("lambda", "C", "noise")}
        window.tabs.choose(OWN_TOPIC)  # it offers every panel and control
        times |= {f"fold {name}": drag(window, scene, name, count=30) for name in ("lambda", "noise")}
        times["experiment"] = drag(window, experiment, "lambda", ("noise-curves", "fit", "l2", "l1"))
        times["100 rows"], times["million rows"] = drag(window, small, "lambda"), drag(window, large, "lambda")
        window.hide()
        times |= {
            "peer": peer(plain, False, 16),
            "peer noise": peer(plain, True, 16),
            "blit": peer(blitting, False, 60),
        }
        for name, values in times.items():
            results.setdefault(name, []).extend(values)
    window.close()
    print(json.dumps(results))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, threadpool_limits(1):  # one thread, as in the window's own event loop
        os.environ["REGVIZ_HOME"] = home  # so that More settings is folded, whatever the user prefers
        main()
