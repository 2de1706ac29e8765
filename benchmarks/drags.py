"""A frame of λ and of noise in every workspace, under each penalty and loss, beside the usual demo's frame."""

import os
import tempfile
import time

import numpy as np
from frames import peer, rest, swing
from threadpoolctl import threadpool_limits
from usual_demo import UsualDemo

from regviz.charts.workspaces import WORKSPACES
from regviz.files.presets import preset
from regviz.view.launch import open_window

SMALL = preset().replace(seed=71, degree=6, n=20)
LARGE = preset().replace(seed=72, degree=20, n=200)
CLASSES = preset("moons").replace(seed=73)
SCENES = {
    "Q = 6, N = 20": {name: SMALL.replace(penalty=name, lam=0.5) for name in ("l2", "l1", "elastic", "lp")},
    "Q = 20, N = 200": {name: LARGE.replace(penalty=name, lam=0.5) for name in ("l2", "l1", "elastic", "lp")},
    "logistic, 28 weights, N = 120": {name: CLASSES.replace(penalty=name, lam=0.1) for name in ("l2", "l1", "elastic")},
}
SCENES["Q = 6, N = 20"]["l0"] = SMALL.replace(penalty="l0", C=3)
LONGEST_WAIT = 0.6  # seconds for a workspace's jobs, after which the drag starts beside them


def frames_of(window, scene):
    window.documents.adopt(scene)
    rest(0.05)
    deadline = time.monotonic() + LONGEST_WAIT
    while window.store.worker.fraction is not None and time.monotonic() < deadline:
        rest(0.05)
    strength = "C" if scene.regularizer.counts_weights else "lambda"
    return [np.median(swing(window, name, 7)) for name in (strength, "noise")]


def main():
    window, demo = open_window(SMALL, "en"), UsualDemo()
    window.resize(1440, 900)
    for title, scenes in SCENES.items():
        usual = peer(demo, True, 8)
        rest(0.3)
        rows = [
            [
                space,
                *(
                    "{:.0f} / {:.0f}".format(*frames_of(window, scene.replace(panels=panels)))
                    for scene in scenes.values()
                ),
            ]
            for space, panels in WORKSPACES.items()
        ]
        usual += peer(demo, True, 8)
        print(
            f"\n| {title}; the usual demo takes {np.median(usual):.0f} | "
            + " | ".join(f"`{name}`" for name in scenes)
            + " |"
        )
        print("|---" * (len(scenes) + 1) + "|")
        print("\n".join("| " + " | ".join(row) + " |" for row in rows), flush=True)
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, threadpool_limits(1):
        os.environ["REGVIZ_HOME"] = home
        main()
