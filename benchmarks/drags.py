"""Every drag on each tab, and a change to that tab, beside the usual demo's frame."""

import os
import tempfile
import time

import goals
import numpy as np
from frames import peer, rest, swing
from PySide6.QtWidgets import QApplication, QSlider
from threadpoolctl import threadpool_limits
from usual_demo import UsualDemo

from regviz.files.presets import preset
from regviz.files.topics import OWN_TOPIC, topics
from regviz.view.launch import open_window

LONGEST_WAIT = 1.5  # seconds for a tab's jobs, after which the drag starts beside them
FRAMES = 9


def wait_for_jobs(window):
    deadline = time.monotonic() + LONGEST_WAIT
    rest(0.05)
    while window.store.worker.fraction is not None and time.monotonic() < deadline:
        rest(0.05)


def time_to_show(window, name):
    """Milliseconds until every panel has a picture, though a rough one may still sharpen."""
    start = time.perf_counter()
    window.tabs.choose(name)
    QApplication.processEvents()
    while not all(view.chart.plots for view in window.grid.shown()):
        rest(0.002)
    QApplication.processEvents()
    QApplication.sync()
    return 1000 * (time.perf_counter() - start)


def drags(window):
    """The median frame of each slider of the tab in front, under each penalty that it offers, on other points."""
    sliders, opening = window.left_column.findChildren(QSlider), window.store.scene
    for penalty in window.tabs.topic.penalties:
        window.store.edit(penalty=penalty, seed=opening.seed + 71)
        wait_for_jobs(window)
        start = window.store.scene
        for name in [slider.objectName() for slider in sliders if slider.isVisible() and slider.isEnabled()]:
            yield np.median(swing(window, name, FRAMES)), f"{name} under `{penalty}`"
            window.store.show(start)
            wait_for_jobs(window)
    window.store.show(opening)


def main():
    window, demo = open_window(preset(), "en", OWN_TOPIC), UsualDemo()
    window.resize(1440, 900)
    print("\n| Tab | Shown, ms | Again | Lead when first shown | Lead in the slowest drag | Every drag, ms |")
    print("|---" * 6 + "|")
    for name in [name for name in topics() if name != OWN_TOPIC]:
        usual = np.median(peer(demo, True, 6))
        window.tabs.choose(OWN_TOPIC)
        wait_for_jobs(window)
        first = time_to_show(window, name)
        wait_for_jobs(window)
        window.tabs.choose(OWN_TOPIC)
        wait_for_jobs(window)
        again = time_to_show(window, name)
        frames = sorted(drags(window), reverse=True)
        leads = goals.judged(usual / first, goals.TAB_CHANGE), goals.judged(usual / frames[0][0], goals.ANY_DRAG)
        every = "; ".join(f"{what} {frame:.0f}" for frame, what in frames)
        print(f"| {name} | {first:.0f} | {again:.0f} | {leads[0]} | {leads[1]} | {every} |", flush=True)
    print(f"\nThe usual demo's frame took {usual:.0f} ms.", flush=True)
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, threadpool_limits(1):
        os.environ["REGVIZ_HOME"] = home
        main()
