"""One measurement in a fresh process, named by the argument. It prints one JSON value."""

import json
import sys
import time


def peak_megabytes():
    with open("/proc/self/status") as status:  # noqa: PTH123  (getrusage would count the parent's memory too)
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def launch():
    """The real command line, stopped at the first frame in which all four panels have been painted."""
    from PySide6.QtCore import QEvent, QObject, QTimer
    from PySide6.QtWidgets import QApplication

    from regviz.cli import main

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                unpainted.discard(watched)
                if not unpainted:
                    QTimer.singleShot(0, finish)
            return False

    def finish():
        QApplication.sync()
        print("painted", flush=True)
        QApplication.exit()

    def watch_and_run(_app):
        (window,) = (each for each in QApplication.topLevelWidgets() if each.objectName() == "regviz")
        unpainted.update(view.viewport() for view in window.grid.shown())
        for viewport in unpainted:
            viewport.installEventFilter(watcher)
        return run()

    unpainted, watcher, run = set(), Watcher(), QApplication.exec
    QApplication.exec = watch_and_run
    main([])


def idle():
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from regviz.files.presets import preset
    from regviz.view.launch import open_window

    window = open_window(preset("two-terms"), "en")
    for lam in range(1, 200):
        window.store.edit(lam=lam / 50)
        QApplication.processEvents()
    marks = []
    for delay in (2500, 7500):
        QTimer.singleShot(delay, lambda: marks.append(time.process_time()))
    QTimer.singleShot(8000, window.close)
    QApplication.exec()
    return {"cpu": 100 * (marks[1] - marks[0]) / 5, "memory": peak_megabytes()}


def noise():
    from regviz.model.analysis import Analysis
    from regviz.model.jobs import INLINE
    from regviz.model.scene import Scene
    from regviz.model.studies.noise import noise_figures

    start = time.perf_counter()
    INLINE.progress(noise_figures(Analysis(Scene())))
    return {"seconds": time.perf_counter() - start, "memory": peak_megabytes()}


def table():
    """Open a file in the window, as File ▸ Open does, and note the longest wait between events."""
    from itertools import pairwise
    from pathlib import Path

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from regviz.files.presets import preset
    from regviz.view.launch import open_window

    window, beats, heart = open_window(preset(), "en"), [], QTimer(interval=10)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    QApplication.sync()
    heart.start()
    beats.append(time.perf_counter())
    assert window.documents.open(Path(sys.argv[2]))
    while not window.readouts.readings or window.store.worker.fraction is not None:
        QApplication.processEvents()
        time.sleep(0.005)
    QApplication.sync()
    beats.append(time.perf_counter())
    window.close()
    return {
        "seconds": beats[-1] - beats[0],
        "pause": max(b - a for a, b in pairwise(beats)),
        "memory": peak_megabytes(),
    }


if __name__ == "__main__":
    print(json.dumps({"launch": launch, "idle": idle, "noise": noise, "table": table}[sys.argv[1]]()))
