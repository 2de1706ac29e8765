"""A sweep is a sequence of scenes in which one control moves from end to end."""

import numpy as np

from regviz.charts.on_show import is_read
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.actions.animation import MAX_FRAMES, steps_to_the_end
from regviz.model.actions.edits import changed
from regviz.model.actions.leading import with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.travel import travel


def sweep_scenes(analysis: Analysis, control: str, frames: int) -> list[Scene]:
    """Return the frames of a sweep, in which the leading penalty is selected.

    λ and C move as their sliders do under a steady hand, short of the ends where nothing more happens.
    """
    if not 2 <= frames <= MAX_FRAMES:
        raise InputError(tr("A sweep needs from 2 to {limit} frames.", limit=MAX_FRAMES))
    analysis = with_leading_penalty(analysis)
    if control == "step":
        if not is_read("step", analysis.scene):
            raise InputError(tr("A sweep of the step needs the panel descent."))
        return [changed(analysis, step=step) for step in steps_to_the_end(analysis, frames)]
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
