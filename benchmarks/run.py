"""Measure every line of docs/performance.md beside its peer, and print them as Markdown.

.venv/bin/python benchmarks/run.py [SECTION…]      (after scripts/test has set things up; it starts its own Xvfb)
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import goals
import numpy as np
import solvers

HERE = Path(__file__).parent


def python(script, *arguments, **environment):
    command = [sys.executable, str(HERE / script), *arguments]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"REGVIZ_HOME": home, "QT_QPA_PLATFORM": "xcb", **environment}
        return json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)


def launch_time(script, *arguments, **environment):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"REGVIZ_HOME": home, "QT_QPA_PLATFORM": "xcb", **environment}
        start = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, HERE / script, *arguments], env=environment, stdout=subprocess.PIPE
        ) as child:
            assert child.stdout.readline() == b"painted\n"
            elapsed = 1000 * (time.perf_counter() - start)
            child.communicate()
        return elapsed


def line(work, ours, peer, theirs, inverted=False, goal=None):
    ratio = np.median(theirs) / np.median(ours)
    cells = [
        " / ".join(f"{value:.3g}" if value < 100 else f"{value:,.0f}" for value in np.percentile(times, [50, 95]))
        for times in (ours, theirs)
    ]
    verdict = f"{1 / ratio:.2f}× the time" if inverted else f"{ratio:.2f}×" if ratio < 10 else f"{ratio:,.0f}×"
    if goal is not None:
        verdict = goals.judged(ratio, goal)
    print(f"| {work} | {cells[0]} | {peer} | {cells[1]} | {verdict} |", flush=True)


def heading(title):
    print(f"\n### {title}\n\n| Work | regviz, ms | Peer | Peer, ms | Ratio of medians |\n|---|---|---|---|---|")


def window_lines(ratio):
    heading(f"The window at pixel ratio {ratio}")
    frames = python("frames.py", QT_SCALE_FACTOR=ratio)
    line("λ moved → pixels", frames["lambda"], "the usual demo", frames["peer"], goal=goals.FIRST_SCREEN)
    line("C moved → pixels", frames["C"], "the usual demo", frames["peer"], goal=goals.FIRST_SCREEN)
    line("noise moved → pixels", frames["noise"], "the usual demo", frames["peer noise"], goal=goals.FIRST_SCREEN_NOISE)
    line("λ moved → pixels", frames["lambda"], "that demo with blitting", frames["blit"])
    line("λ moved, 11 weights", frames["fold lambda"], "the usual demo", frames["peer"], goal=goals.ANY_DRAG)
    line("noise moved, 11 weights", frames["fold noise"], "the usual demo", frames["peer noise"], goal=goals.ANY_DRAG)
    line("λ moved, an experiment running", frames["experiment"], "11 weights", frames["fold lambda"], True)
    line("λ moved, a million rows", frames["million rows"], "100 rows", frames["100 rows"], True)


def launch_lines():
    heading("Launch")
    commands = ("footprint.py", "launch"), ("usual_demo.py",)
    launches = [[launch_time(*command) for command in commands] for _ in range(8)]
    ours, theirs = np.array(launches[1:]).T
    line("launch → first painted window", ours, "the usual demo", theirs, goal=goals.ANY_WAIT)


def footprint(work, measured):
    parts = [f"{measured['memory']:.0f} MB peak"]
    forms = {"seconds": "{:.1f} s", "pause": "longest pause {:.2f} s", "cpu": "{:.2f}% of a core when idle"}
    parts += [form.format(measured[name]) for name, form in forms.items() if name in measured]
    print(f"| {work} | {'; '.join(parts)} |", flush=True)


def footprints():
    print("\n### Memory and waiting\n\n| Work | Measured |\n|---|---|")
    for ratio in "12":
        footprint(f"the first screen at pixel ratio {ratio}", python("footprint.py", "idle", QT_SCALE_FACTOR=ratio))
    footprint("the lecture's noise figures, all 2,000 trials", python("footprint.py", "noise"))
    for rows in (250_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            x = np.random.default_rng(0).uniform(0, 10, rows)
            noisy = np.sin(x) + np.random.default_rng(1).normal(0, 0.3, rows)
            np.savetxt(f"{folder}/points.csv", np.column_stack([x, noisy]), "%.8g", ",", header="x,y", comments="")
            measured = python("footprint.py", "table", f"{folder}/points.csv")
        footprint(f"open {rows:,} CSV rows at Q = 10, validate and draw", measured)


def solver_lines():
    heading("The solvers")
    with warnings.catch_warnings(action="ignore"):  # scikit-learn's complaints about convergence
        times = solvers.measure()
    line("`path.at(lam=…)`, L2", times["l2"][0], "a `Ridge` refit", times["l2"][1])
    line("`path.at(lam=…)`, L1", times["l1"][0], "a `Lasso` refit", times["l1"][1])
    line("the whole exact L1 path", times["path"][0], "`lars_path`", times["path"][1])
    line(
        f"the noise figures, {solvers.NOISE_TRIALS} trials", times["noise"][0], "a loop over `Ridge`", times["noise"][1]
    )


def script(name):
    subprocess.run([sys.executable, HERE / name], env=os.environ | {"QT_QPA_PLATFORM": "xcb"}, check=True)


SECTIONS = {
    "window": lambda: [window_lines(ratio) for ratio in "12"],
    "launch": launch_lines,
    "drags": lambda: script("drags.py"),
    "profiles": lambda: script("profiles.py"),
    "classification": lambda: script("classification.py"),
    "solvers": solver_lines,
    "choosing": lambda: script("choosing.py"),
    "calls": lambda: script("calls.py"),
    "memory": footprints,
}

if __name__ == "__main__":
    if "REGVIZ_INSIDE_XVFB" not in os.environ:
        command = ["xvfb-run", "-a", "-s", "-screen 0 2880x1800x24 -noreset", sys.executable, *sys.argv]
        sys.exit(subprocess.call(command, env=os.environ | {"REGVIZ_INSIDE_XVFB": "yes"}))
    compileall.compile_dir(HERE.parent / "regviz", quiet=1)  # as an installed package is, the peers included
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
