"""Choosing λ for L1 and the elastic net: beside scikit-learn in Python, and either side of 5,000 rows in a shell."""

import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import ElasticNetCV, LassoCV
from threadpoolctl import threadpool_limits

from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.jobs import InlineWorker
from regviz.model.samples.streams import stream
from regviz.model.scene import Scene
from regviz.model.scene.data import Data, Source
from regviz.model.studies.validation import validate

TALL = (60, 8, 0.3), (400, 30, 0.8), (5000, 20, 0.0), (5000, 100, 0.5), (100_000, 40, 0.5)
WIDE = (30, 80, 0.3), (60, 90, 0.3), (100, 100, 0.3)
SHAPES = *TALL, *WIDE
PENALTIES = "l1", "elastic"
FOLDS = 10


def table(rows, inputs, correlation, seed):
    """A third of the inputs matter, and each is correlated with the last."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, inputs))
    for column in range(1, inputs):
        x[:, column] = correlation * x[:, column - 1] + np.sqrt(1 - correlation**2) * x[:, column]
    return x, x[:, ::3] @ rng.normal(size=len(x.T[::3])) + 2 * rng.normal(size=rows)


def timed(work):
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def choose(x, y, penalty):
    """From the raw table to the fit at the chosen λ."""
    names = tuple(f"x{column}" for column in range(x.shape[1]))
    scene = with_data(Scene(), Data(x, y, x_names=names, source=Source(fingerprint="")))
    analysis = Analysis(scene.replace(penalty=penalty, folds=FOLDS), InlineWorker())
    validation = validate(analysis).result
    return analysis, validation, analysis.variant(**validation.choice()).fit


def beside_scikit_learn(shape, penalty, repeats):
    """It gets the same standardised columns, folds and grid, and keeps its default tolerance, so it is less exact."""
    ours, theirs = [], []
    for seed in range(repeats):
        x, y = table(*shape, seed)
        elapsed, (analysis, validation, _) = timed(partial(choose, x, y, penalty))
        ours.append(elapsed)
        rows, share = analysis.sample.train, analysis.penalty.l1_share
        folds = np.array_split(stream(analysis.scene.seed, "folds").permutation(rows), FOLDS)
        options = {
            "alphas": validation.strengths * (2 - share) / (2 * (len(rows) - len(folds[0]))),
            "cv": [(np.setdiff1d(rows, fold), fold) for fold in folds],
        }
        peer = LassoCV(**options) if share == 1 else ElasticNetCV(l1_ratio=share / (2 - share), **options)
        with warnings.catch_warnings(action="ignore"):  # its complaints about convergence
            theirs.append(timed(partial(peer.fit, analysis.prepared.basis.features(x)[:, 1:], y))[0])
    return ours, theirs


def either_side_of_the_limit(inputs, penalty, repeats):
    """`regviz fit` leaves out each of 5,000 rows, but takes 10 folds of 5,001."""
    times = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        header = ",".join([*(f"x{column}" for column in range(inputs)), "y"])
        command = [sys.executable, "-m", "regviz", "fit", file, "--y", "y", "--all-inputs", "--penalty", penalty]
        for seed in range(repeats):
            cells = np.column_stack(table(5001, inputs, 0.5, seed))
            for record, rows in zip(times, (5000, 5001), strict=True):
                np.savetxt(file, cells[:rows], "%.8g", ",", header=header, comments="")
                record.append(timed(partial(subprocess.run, command, check=True, capture_output=True))[0])
    return times


def measure(repeats=3):
    """For each line: the work, its times in milliseconds, the peer, and the peer's times."""
    lines = []
    for penalty in PENALTIES:
        for shape in SHAPES:
            with threadpool_limits(1):
                ours, theirs = beside_scikit_learn(shape, penalty, repeats)
            peer = "`LassoCV`" if penalty == "l1" else "`ElasticNetCV`"
            lines.append((f"choosing λ, `{penalty}`, {shape[0]:,} × {shape[1]}", ours, peer, theirs))
    for penalty in PENALTIES:
        for inputs in (20, 100):
            ours, theirs = either_side_of_the_limit(inputs, penalty, repeats)
            lines.append((f"`regviz fit`, `{penalty}`, 5,000 × {inputs}", ours, "5,001 rows", theirs))
    return lines


if __name__ == "__main__":
    for work, ours, peer, theirs in measure():
        print(f"{work}: {np.median(ours):,.0f} ms; {peer}: {np.median(theirs):,.0f} ms")
