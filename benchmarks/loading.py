"""Time and peak memory of loading a two-column table: python benchmarks/loading.py [FORM...]

Each table is loaded in a fresh process, so the peak includes Python and numpy. Needs Linux or macOS.
"""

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
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return moments[-1] - moments[0], peak / 1e6, float(np.diff(moments).max())


def main() -> None:
    print(f"{'form':16}{'rows':>10}{'file MB':>9}{'seconds':>9}{'peak MB':>9}{'longest wait ms':>17}")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        path = Path(folder) / "table"
        for form in sys.argv[1:] or [*TEXT_FORMS, "xlsx"]:
            for rows in ROWS:
                fresh.submit(write, path, form, rows).result()
                seconds, peak, wait = fresh.submit(measure, path).result()
                size = path.stat().st_size / 1e6
                print(f"{form:16}{rows:10,}{size:9.1f}{seconds:9.2f}{peak:9.0f}{wait * 1000:17.0f}", flush=True)


if __name__ == "__main__":
    main()
