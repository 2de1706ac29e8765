"""Sequences of scenes: a sweep of one control, and the probe's slide to the optimum."""

import numpy as np

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.curves import sweep
from regviz.model.edits import changed
from regviz.model.geometry import Slice
from regviz.model.scene import Scene

SWEEPS = ("lambda", "C", "noise")
MAX_FRAMES = 300


def sweep_scenes(analysis: Analysis, control: str, frames: int) -> list[Scene]:
    """λ and C cover the stretch of the path where the fit really changes."""
    if not 2 <= frames <= MAX_FRAMES:
        raise InputError(tr("A sweep needs from 2 to {limit} frames.", limit=MAX_FRAMES))
    if control == "noise":
        most = max(analysis.noise_limit / 2, analysis.scene.noise)
        field, values = "noise", most * np.linspace(0, 1, frames) ** 2
    else:
        curve = sweep(analysis)
        lost = (curve.e_in - curve.e_in[0]) / (curve.e_in[-1] - curve.e_in[0] or 1.0)
        first, last = max(int(np.argmax(lost > 3e-3)) - 1, 0), int(np.argmax(lost > 0.85)) or -1
        field, values = "lam", np.geomspace(curve.lambdas[first], curve.lambdas[last], frames)
        if control == "C":
            field, values = "C", np.interp(values[::-1], curve.lambdas, curve.budgets)
    scenes = [changed(analysis, **{field: float(f"{value:.3g}")}) for value in values]
    plane = next((scene.plane for scene in scenes if scene.plane), None)
    return [scene.replace(plane=plane) for scene in scenes]


def slide_scenes(analysis: Analysis, penalty: str, frames: int) -> list[Scene]:
    """Without a probe away from the optimum, one starts a good way round the boundary."""
    scene, plane = analysis.scene, Slice(analysis, penalty)
    start = plane.place_probe(np.array(scene.probe)) if scene.probe and scene.probe_on == penalty else plane.optimum
    if np.allclose(start, plane.optimum, rtol=1e-6, atol=0):
        start = plane.region.onto_boundary(plane.optimum @ np.array([(0.3, 0.95), (-0.95, 0.3)]))
    way = plane.slide(start, 400)
    easing = 1 - np.linspace(1, 0, frames) ** 1.8  # it slows as the tangential arrow shrinks
    points = way[np.round(easing * (len(way) - 1)).astype(int)]
    return [changed(analysis, probe=tuple(point), probe_on=penalty) for point in points.tolist()]
