"""The tests' random walk at length, reporting memory as it goes: `long_walk.py [STEPS] [SEED]`."""

import faulthandler
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parent.parent))

from PySide6.QtWidgets import QApplication

from tests.view.walk import Walk

LEAP = 25  # MB; a step that takes more is reported with its scene


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def describe(step, walk):
    settings = walk.window.store.scene.model_dump(exclude_defaults=True, exclude={"data"})
    return f"step {step}, {walk.last_action}: {settings}"


def main(steps=100_000, seed=0):
    app, start, failures, places = QApplication([]), time.monotonic(), 0, set()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REGVIZ_HOME"] = folder
        with Walk(seed, Path(folder)) as walk:
            for step in range(1, steps + 1):
                before = resident_megabytes()
                try:
                    walk.step()
                except Exception as error:  # carry on, to find every fault in one run
                    failures += 1
                    if (place := traceback.format_tb(error.__traceback__)[-1]) not in places:
                        places.add(place)
                        print(describe(step, walk), traceback.format_exc(-5), sep="\n")
                if (growth := resident_megabytes() - before) > LEAP:
                    print(f"{growth:.0f} MB more at {describe(step, walk)}", flush=True)
                if step % max(steps // 20, 1) == 0:
                    elapsed, widgets = time.monotonic() - start, len(app.allWidgets())
                    print(
                        f"{step:,} steps, {elapsed:.0f} s, {resident_megabytes():.0f} MB, {widgets} widgets", flush=True
                    )
    print(f"{failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    faulthandler.enable()
    sys.exit(main(*map(int, sys.argv[1:])))
