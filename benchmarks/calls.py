"""Each penalty and loss through Python and the command line, on a small and a large table."""

import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from choosing import table
from sklearn.linear_model import BayesianRidge, ElasticNet, Lasso, LogisticRegression, Ridge
from threadpoolctl import threadpool_limits

import regviz

SHAPES = (50, 8), (20_000, 60)
CASES = [
    *(("squared", penalty) for penalty in ("l2", "l1", "elastic", "lp", "l0")),
    *(("logistic", penalty) for penalty in ("l2", "l1", "elastic")),
]
SHARES = {"l2": 0.0, "l1": 1.0, "elastic": 0.5}
TOLERANCE = 1e-8  # scikit-learn's defaults stop at a few digits


def estimator(loss, penalty, lam, rows):
    """scikit-learn's fastest for the same objective, if it has one."""
    if penalty not in SHARES:
        return None
    share = SHARES[penalty]
    ratio, options = share / (2 - share), {"fit_intercept": False, "tol": TOLERANCE}
    if loss == "logistic":
        solver = {"l2": "newton-cholesky", "l1": "liblinear", "elastic": "saga"}[penalty]
        return LogisticRegression(C=1 / (lam * (2 - share)), l1_ratio=ratio, solver=solver, **options)
    if penalty == "l2":
        return Ridge(lam, **options)
    alpha = lam * (2 - share) / (2 * rows)
    return Lasso(alpha, **options) if share == 1 else ElasticNet(alpha, l1_ratio=ratio, **options)


def timed(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def median(work, repeats=5):
    return float(np.median([timed(work) for _ in range(repeats)]))


def command_time(*words):
    return timed(partial(subprocess.run, [sys.executable, "-m", "regviz", *words], check=True, capture_output=True))


def cells(loss, penalty, shape, folder):
    x, y = table(*shape, 0.5, 11)
    y = np.sign(y) if loss == "logistic" else y
    name, strength = ("C", 2) if penalty == "l0" else ("lam", shape[0] / 50)
    ours = median(partial(regviz.solve, x, y, loss=loss, penalty=penalty, **{name: strength}))
    peer = estimator(loss, penalty, strength, len(y))
    file, header = Path(folder, "table.csv"), ",".join([*(f"x{column}" for column in range(shape[1])), "y"])
    np.savetxt(file, np.column_stack([x, y]), "%.8g", ",", header=header, comments="")
    options = "--loss", loss, "--penalty", penalty, "--C" if name == "C" else "--lambda", str(strength)
    return (
        f"{ours:.3g}",
        "—" if peer is None else f"{median(partial(peer.fit, x, y), 3) / ours:.1f}×",
        f"{command_time('fit', file, '--y', 'y', '--all-inputs', *options):,.0f}",
    )


def plain_descent(x, y, rate, steps):
    rows = [np.zeros(x.shape[1])]
    for _ in range(steps):
        rows.append((1 - 2 * rate / len(y)) * rows[-1] - 2 * rate / len(y) * (x @ rows[-1] - y) @ x)
    return rows


def study_cells(shape):
    x, y = table(*shape, 0.5, 12)
    races = (
        (partial(regviz.descend, x, y, rate=0.05, steps=1000, lam=1), partial(plain_descent, x, y, 0.05, 1000)),
        (
            partial(regviz.posterior, x, y, lam=1, noise=4),
            partial(BayesianRidge(max_iter=1, fit_intercept=False).fit, x, y),
        ),
    )
    times = [(median(ours), median(theirs, 3)) for ours, theirs in races]
    return [(f"{ours:.3g}", f"{theirs / ours:.1f}×", "—") for ours, theirs in times]


def main():
    headings = (f"{rows:,} × {inputs}: Python, ms | ahead by | `regviz fit`, ms" for rows, inputs in SHAPES)
    print("\n| Work | " + " | ".join(headings) + " |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for loss, penalty in CASES:
            row = [cell for shape in SHAPES for cell in cells(loss, penalty, shape, folder)]
            print(f"| `solve`, {loss}, `{penalty}` | " + " | ".join(row) + " |", flush=True)
        names = "`descend`, 1,000 steps", "`posterior`"
        for name, small, large in zip(names, *map(study_cells, SHAPES), strict=True):
            print(f"| {name} | " + " | ".join([*small, *large]) + " |")
        print("\n| `regviz export --preset two-terms` | ms |\n|---|---|")
        for suffix in ("png", "svg", "pdf", "gif", "html"):
            elapsed = command_time("export", "--preset", "two-terms", "-o", f"{folder}/a.{suffix}")
            print(f"| `.{suffix}` | {elapsed:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
