"""Choosing λ: by ten folds beside R's `cv.glmnet` where that is installed, and by default as the rows grow.

Times are CPU seconds with one BLAS thread. Each is the median over a few tables, on which the two sides take turns.
"""

import os
import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import goals
import numpy as np
from threadpoolctl import threadpool_limits

from regviz.files.arrays import data_from_arrays
from regviz.files.requests import requested_scene
from regviz.model.analysis import Analysis

PENALTIES = "l2", "l1", "elastic"  # in the R script's order
SHAPES = {  # rows, inputs, and the correlation of neighbouring inputs
    "logistic": ((150, 250, 0.4), (600, 60, 0.7), (3000, 40, 0.2), (2500, 150, 0.6), (30_000, 15, 0.5)),
    "squared": ((120, 260, 0.4), (280, 280, 0.2), (2000, 300, 0.6), (8000, 120, 0.7), (80_000, 25, 0.3)),
}
FAMILIES = {"logistic": "binomial", "squared": "gaussian"}
SEEDS = range(101, 104)
GROWING_ROWS = 100, 300, 400, 1000
GROWING_INPUTS = 23  # which make 300 weights at degree 2


def table(rows, inputs, correlation, seed):
    """A third of the inputs matter, and each is correlated with the last."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs))
    for column in range(1, inputs):
        x[:, column] = correlation * x[:, column - 1] + np.sqrt(1 - correlation**2) * x[:, column]
    return x, x[:, ::3] @ rng.normal(size=len(x.T[::3])) + 2 * rng.normal(size=rows)


def choosing_time(x, y, **settings):
    """From the raw table to the fit at the chosen λ."""
    start = time.process_time()
    assert Analysis(requested_scene(data_from_arrays(x, y), settings, "fit")).fit.reliable
    return time.process_time() - start


def has_glmnet():
    command = ["Rscript", "-e", "library(glmnet)"]
    return shutil.which("Rscript") and subprocess.run(command, capture_output=True, check=False).returncode == 0


def glmnet_times(x, y, loss):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table")
        np.column_stack([x, y]).tofile(file)
        command = ["Rscript", Path(__file__).with_name("cv_glmnet.R"), file, str(len(y)), FAMILIES[loss]]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return list(
            map(float, subprocess.run(command, env=environment, check=True, capture_output=True).stdout.split())
        )


def race(loss, shape, has_peer):
    """Return a cell for each penalty."""
    ours, theirs = [], []
    for seed in SEEDS:
        x, y = table(*shape, seed)
        y = np.sign(y) if loss == "logistic" else y
        ours.append([choosing_time(x, y, loss=loss, penalty=penalty, folds=10) for penalty in PENALTIES])
        if has_peer:
            theirs.append(glmnet_times(x, y, loss))
    if not has_peer:
        return [f"{own:.2f}" for own in np.median(ours, axis=0)]
    medians = np.median([ours, theirs], axis=1).T
    return [f"{own:.2f} / {peer:.2f} = {goals.judged(peer / own, goals.ANY_WAIT)}" for own, peer in medians]


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def main():
    has_peer = has_glmnet()
    choosing_time(*table(60, 3, 0.0, 0), penalty="elastic")  # so that loading the code is not timed
    title = "Ten folds, s: regviz / `cv.glmnet` = lead" if has_peer else "Ten folds, s (glmnet is not installed)"
    print_heading(title, *(f"`{penalty}`" for penalty in PENALTIES))
    for loss, shapes in SHAPES.items():
        for shape in shapes:
            print_row(f"{loss}, {shape[0]:,} × {shape[1]}", *race(loss, shape, has_peer))

    print_heading(f"{GROWING_INPUTS} inputs at degree 2, s", *(f"{rows:,} rows" for rows in GROWING_ROWS))
    for penalty in PENALTIES:
        time_of = partial(choosing_time, degree=2, penalty=penalty)
        tables = (table(rows, GROWING_INPUTS, 0.5, SEEDS[0]) for rows in GROWING_ROWS)
        print_row(f"`{penalty}`", *(f"{time_of(x, y):.2f}" for x, y in tables))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
