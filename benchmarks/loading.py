"""Time and peak memory of loading a two-column table: python benchmarks/loading.py [FORM...]

The form "scene" saves and opens 200,000 × 100 in the window instead, off screen.
Each table is loaded in a fresh process, so the peak includes Python and numpy. Needs Linux or macOS.
"""

import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from regviz.files import tables

ROWS = (100_000, 1_000_000)
SCENE_SHAPE = 200_000, 100
TEXT_FORMS = {"commas": (",", "."), "decimal-commas": (";", ","), "spaces": (" ", ".")}


def write(path: Path, form: str, rows: int) -> None:
    points = np.random.default_rng(0).normal(size=(rows, 2)).tolist()
    if form == "xlsx":
        from openpyxl import Workbook

        workbook = Workbook(write_only=True)
        sheet = workbook.create_sheet()
        for row in [["x", "y"], *points]:
            sheet.append(row)
        workbook.save(path)
        return
    separator, mark = TEXT_FORMS[form]
    with path.open("w") as file:
        file.write(f"x{separator}y\n")
        file.writelines(f"{x!r}{separator}{y!r}\n".replace(".", mark) for x, y in points)


def measure(path: Path) -> tuple[float, float, float]:
    """Seconds, peak megabytes, and the longest wait between two reports of progress."""
    moments = [time.perf_counter()]
    tables.load(path, report=lambda _: moments.append(time.perf_counter()))
    moments.append(time.perf_counter())
    return _summary(moments)


def _summary(moments: list[float]) -> tuple[float, float, float]:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return moments[-1] - moments[0], peak / 1e6, float(np.diff(moments).max())


def measure_scene(path: Path, action: str) -> tuple[float, float, float]:
    """As `measure`, with the longest time in which the window answered nothing. Opening ends with the fit drawn."""
    os.environ.update(QT_QPA_PLATFORM="offscreen", REGVIZ_HOME=str(path.parent / action))
    from PySide6.QtCore import QEventLoop, QTimer

    from regviz.files.arrays import data_from_arrays
    from regviz.model.actions.edits import with_data
    from regviz.model.scene import Scene
    from regviz.view.launch import open_window

    def wait_until_drawn() -> None:
        quiet = 0
        while quiet < 3:  # one job's result may ask for another
            loop = QEventLoop()
            QTimer.singleShot(50, loop.quit)
            loop.exec()
            quiet = quiet + 1 if window.store.worker.fraction is None else 0

    scene = Scene()
    if action == "save":
        x = np.random.default_rng(0).normal(size=SCENE_SHAPE)
        scene = with_data(scene, data_from_arrays(x, x[:, 0]))
        del x
    window = open_window(scene, "en")
    wait_until_drawn()
    moments = [time.perf_counter()]
    pulse = QTimer(interval=5)
    pulse.timeout.connect(lambda: moments.append(time.perf_counter()))
    pulse.start()
    if action == "save":
        window.documents.current.path = path
        window.documents.save()
    else:
        assert window.documents.open(path)
    wait_until_drawn()
    figures = _summary(moments)
    window.recovery.close()
    return figures


def _print(form: str, rows: int, path: Path, seconds: float, peak: float, wait: float) -> None:
    size = path.stat().st_size / 1e6
    print(f"{form:16}{rows:10,}{size:9.1f}{seconds:9.2f}{peak:9.0f}{wait * 1000:17.0f}", flush=True)


def main() -> None:
    print(f"{'form':16}{'rows':>10}{'file MB':>9}{'seconds':>9}{'peak MB':>9}{'longest wait ms':>17}")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        path = Path(folder) / "table"
        for form in sys.argv[1:] or [*TEXT_FORMS, "xlsx", "scene"]:
            if form == "scene":
                for action in ("save", "open"):
                    figures = fresh.submit(measure_scene, path.with_suffix(".json"), action).result()
                    _print(f"scene, {action}", SCENE_SHAPE[0], path.with_suffix(".json"), *figures)
                continue
            for rows in ROWS:
                fresh.submit(write, path, form, rows).result()
                _print(form, rows, path, *fresh.submit(measure, path).result())


if __name__ == "__main__":
    main()
