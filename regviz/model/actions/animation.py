"""Sequences of scenes: the steps of a descent, and the probe's slide to the optimum."""

import numpy as np

from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.space import WeightSpace
from regviz.model.penalties import REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_STEPS
from regviz.model.studies.descent import Descent

SWEEPS = ("lambda", "C", "noise", "step")
MAX_FRAMES = 300


def steps_to_the_end(analysis: Analysis, count: int) -> list[int]:
    """Return `count` steps from 0 until the weights arrive, even in the logarithm, so that the first steps linger."""
    return np.expm1(np.linspace(0, np.log1p(Descent(analysis).arrival), count)).round().astype(int).tolist()


def descent_scenes(analysis: Analysis, frames: int) -> list[Scene]:
    """Return the descent's frames from the scene's step onwards, or from 0 if it has ended."""
    steps = steps_to_the_end(analysis, frames)
    scenes = {step: changed(analysis, step=step) for step in {*steps}}
    return [scenes[step] for step in [step for step in steps if step > analysis.scene.step] or steps]


def stepped(analysis: Analysis, way: int) -> Scene:
    return changed(analysis, step=min(max(analysis.scene.step + way, 0), MAX_STEPS))


def probed_penalty(scene: Scene) -> Penalty:
    """Return the penalty whose region the probe moves on: the one it is on, else the selected one, else any on show."""
    preferred = [*([] if scene.probe is None else [scene.probe_on]), scene.penalty, *REGIONS]
    return scene.penalty_named(next((name for name in preferred if name in scene.regions), REGIONS[0]))


def slide_scenes(analysis: Analysis, penalty: Penalty, frames: int) -> list[Scene]:
    """Return the probe's frames down to the optimum. From the optimum, it starts a good way round the boundary."""
    space = WeightSpace(analysis, penalty)
    start = space.optimum if space.probe is None else space.probe
    if np.allclose(start, space.optimum, rtol=1e-6, atol=0):
        turn = -0.95 if space.landscape.is_half and start[0] < 0 else 0.95
        start = space.region.onto_boundary(space.optimum @ np.array([(0.3, turn), (-turn, 0.3)]))
    way = space.slide(start, 400)
    easing = 1 - np.linspace(1, 0, frames) ** 1.8  # it slows as the tangential arrow shrinks
    points = way[np.round(easing * (len(way) - 1)).astype(int)]
    return [changed(analysis, probe=tuple(point), probe_on=penalty.name) for point in points.tolist()]
