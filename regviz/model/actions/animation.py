"""Sequences of scenes: a sweep of one control, and the probe's slide to the optimum."""

import numpy as np

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.actions.edits import changed
from regviz.model.actions.leading import with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.space import WeightSpace
from regviz.model.penalties import REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_STEPS
from regviz.model.studies.descent import Descent
from regviz.model.studies.travel import travel

SWEEPS = ("lambda", "C", "noise", "step")
MAX_FRAMES = 300


def sweep_scenes(analysis: Analysis, control: str, frames: int) -> list[Scene]:
    """Return the frames of a sweep, in which the leading penalty is selected.

    λ and C move as their sliders do under a steady hand, short of the ends where nothing more happens.
    """
    if not 2 <= frames <= MAX_FRAMES:
        raise InputError(tr("A sweep needs from 2 to {limit} frames.", limit=MAX_FRAMES))
    analysis = with_leading_penalty(analysis)
    if control == "step":
        if "descent" not in analysis.scene.panels:
            raise InputError(tr("A sweep of the step needs the panel descent."))
        return [changed(analysis, step=step) for step in _steps_to_the_end(analysis, frames)]
    if control == "noise":
        most = max(analysis.noise_limit / 2, analysis.scene.noise)
        field, values = "noise", (most * np.linspace(0, 1, frames) ** 2).tolist()
    elif control == "C":
        field, values = "C", list(map(travel(analysis).budget_at, np.linspace(0.08, 1, frames).tolist()))
    else:
        field, values = "lam", list(map(travel(analysis).lambda_at, np.linspace(0.005, 0.9, frames).tolist()))
    scenes = [changed(analysis, **{field: float(f"{value:.3g}")}) for value in values]
    pinned = next((scene for scene in scenes if scene != analysis.scene), analysis.scene)
    return [scene.replace(plane=pinned.plane, across=pinned.across) for scene in scenes]


def _steps_to_the_end(analysis: Analysis, count: int) -> list[int]:
    """Return `count` steps from 0 until the weights arrive, even in the logarithm, so that the first steps linger."""
    return np.expm1(np.linspace(0, np.log1p(Descent(analysis).arrival), count)).round().astype(int).tolist()


def descent_scenes(analysis: Analysis, frames: int) -> list[Scene]:
    """Return the descent's frames from the scene's step onwards, or from 0 if it has ended."""
    steps = _steps_to_the_end(analysis, frames)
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
