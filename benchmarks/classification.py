"""A step of λ for 120 points: the solver beside a scikit-learn refit, and a frame beside the first screen's.
A drag of the noise is timed beside the usual demo.

xvfb-run -a -s "-screen 0 1600x1000x24" .venv/bin/python benchmarks/classification.py
"""

import os
import tempfile
import warnings

import numpy as np
from frames import ROUNDS, drag, peer, rest
from run import heading, line
from sklearn.linear_model import LogisticRegression
from solvers import in_turns
from threadpoolctl import threadpool_limits
from usual_demo import UsualDemo

from regviz.files.presets import preset
from regviz.model.analysis import Analysis
from regviz.view.launch import open_window

DEGREES = {28: 6, 45: 8}  # by the number of features
ACCURACY = 1e-6  # of the largest weight; regviz's own weights are closer than this
STEPS = np.geomspace(3, 0.03, 24).tolist()


def refit(Z, y, lam, ratio, solver, tolerance):
    """liblinear cannot leave the intercept free, so both sides penalize it."""
    strength = 1 / (lam * (2 - ratio))
    model = LogisticRegression(
        C=strength, l1_ratio=ratio, solver=solver, tol=tolerance, max_iter=1000, fit_intercept=False, random_state=0
    )
    return model.fit(Z, y).coef_[0]


def loosest_tolerance(analysis, ratio, solver):
    """The one that lets this solver stop soonest, while it reaches the accuracy at the median step."""
    problem, exact = analysis.prepared.problem, [analysis.variant(lam=lam).fit.w for lam in STEPS[::4]]
    for tolerance in 10.0 ** -np.arange(3, 13):
        found = [refit(problem.Z, problem.y, lam, ratio, solver, tolerance) for lam in STEPS[::4]]
        if np.median([np.abs(one - w).max() / np.abs(w).max() for one, w in zip(found, exact, strict=True)]) < ACCURACY:
            return tolerance
    return None


def solver_lines(features, penalty, solvers):
    analysis = Analysis(preset("moons").replace(degree=DEGREES[features], penalty=penalty, intercept="penalized"))
    problem, ratio, races = analysis.prepared.problem, analysis.penalty.l1_share, {}
    for solver in solvers:
        if (tolerance := loosest_tolerance(analysis, ratio, solver)) is not None:
            path = problem.path(analysis.penalty)  # a fresh one, which has solved none of the steps
            races[solver] = in_turns(
                lambda lam, path=path: path.checked_at(lam=lam),
                lambda lam, settings=(ratio, solver, tolerance): refit(problem.Z, problem.y, lam, *settings),
                STEPS,
            )
    fastest = min(races, key=lambda solver: np.median(races[solver][1]))
    ours, theirs = races[fastest]
    line(f"a step of λ, {analysis.penalty.symbol}, {features} features", ours, f"a refit by {fastest}", theirs)


def frame_lines():
    first = preset("two-terms")
    window = open_window(first, "en")
    window.resize(1440, 900)
    rest(0.3)
    scenes = {
        f"{name}, {features} features": preset("moons").replace(degree=degree, **settings)
        for name, settings in (
            ("`moons`", {}),
            ("`moons` with L1", {"penalty": "l1"}),
            ("Geometry", {"panels": first.panels}),
            ("Geometry on a slice", {"panels": first.panels, "space": "slice"}),
        )
        for features, degree in DEGREES.items()
    }
    times = {name: [] for name in ("first", *scenes)}
    for round_ in range(ROUNDS):
        for name, scene in {"first": first, **scenes}.items():
            times[name] += drag(window, scene, "lambda", count=41 + 2 * round_)  # other values of λ in each round
    window.close()
    for name in scenes:
        line(f"λ moved → pixels, {name}", times[name], "the first screen", times["first"], inverted=True)


def noise_lines():
    moons = preset("moons")
    scenes = {
        "`moons`": moons,
        "`moons` with L1": moons.replace(penalty="l1"),
        "`blobs`": preset("blobs"),
        "Geometry, 28 features": moons.replace(panels=preset("two-terms").panels),
    }
    window, demo, usual = open_window(moons, "en"), UsualDemo(), []
    window.resize(1440, 900)
    times = {name: [] for name in scenes}
    for round_ in range(ROUNDS):
        window.show()
        rest(0.3)
        for name, scene in scenes.items():
            times[name] += drag(window, scene, "noise", count=21 + 2 * round_)
        window.hide()
        usual += peer(demo, True, 12)
    window.close()
    for name in scenes:
        line(f"noise moved → pixels, {name}", times[name], "the usual demo", usual)


def main():
    heading("Classification")
    for features in DEGREES:
        solver_lines(features, "l2", ("newton-cholesky", "lbfgs", "liblinear"))
        solver_lines(features, "l1", ("liblinear",))  # saga takes seconds a fit
    frame_lines()
    noise_lines()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as home, threadpool_limits(1):
        os.environ["REGVIZ_HOME"] = home
        main()
