"""Where a frame's time goes, for the drags that miss their goals. The window's thread is sampled by a timer."""

import os
import signal
import tempfile
import time
from collections import Counter

from drags import wait_for_jobs
from frames import swing
from threadpoolctl import threadpool_limits

from regviz.files.presets import preset
from regviz.files.topics import OWN_TOPIC
from regviz.view.launch import open_window

DRAGS = (("geometry", "l2", "lambda", 600), ("geometry", "l2", "noise", 400), ("classification", "l1", "noise", 100))
PARTS = {  # a sample belongs to the innermost call that is in one of these
    "regviz/model/solvers/": "solvers",
    "regviz/model/": "the rest of the model",
    "regviz/view/painting/": "painting",
    "regviz/charts/painter.py": "painting",
    "regviz/view/canvas/surface.py": "painting",
    "regviz/charts/sketch.py": "placing marks and labels",
    "regviz/charts/labels.py": "placing marks and labels",
    "regviz/charts/": "building charts",
    "regviz/view/": "controls and read-outs",
}
ELSEWHERE = "Qt's widgets and the X server"
INTERVAL = 0.0005  # seconds


def part_of(frame):
    while frame is not None:
        for path, part in PARTS.items():
            if path in frame.f_code.co_filename:
                return part
        frame = frame.f_back
    return ELSEWHERE


def sampled(window, slider, count):
    """Seconds in each part. A signal waits for a call to C to end, so it gets all the time since the last one."""
    seconds, last = Counter(), time.perf_counter()

    def sample(_signal, frame):
        nonlocal last
        seconds[part_of(frame)] += time.perf_counter() - last
        last = time.perf_counter()
        signal.setitimer(signal.ITIMER_REAL, INTERVAL)

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, INTERVAL)
    swing(window, slider, count)
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    return seconds


def main():
    window = open_window(preset(), "en", OWN_TOPIC)
    window.resize(1440, 900)
    print("\n| Drag | Where a frame goes |\n|---|---|")
    for tab, penalty, slider, count in DRAGS:
        window.tabs.choose(tab)
        window.store.edit(penalty=penalty)
        wait_for_jobs(window)
        seconds = sampled(window, slider, count)
        shares = ", ".join(f"{part} {spent / seconds.total():.0%}" for part, spent in seconds.most_common())
        print(f"| {tab}, `{penalty}`, {slider} | {shares} |", flush=True)
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, threadpool_limits(1):
        os.environ["REGVIZ_HOME"] = home
        main()
