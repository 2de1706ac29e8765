"""Scenes saved in older formats, as scenes of today with the same numbers and the same picture."""

from typing import Any

from regviz.model.samples.sample import Origin, sample_of
from regviz.model.scene import Scene
from regviz.model.scene.data import Data


def scene_from_version_1(settings: dict[str, Any], data: Data | None) -> Scene:
    """Format 1 drew slices, ignored the degree of several inputs, and mapped x by its training rows alone."""
    linear = {"degree": 1} if data is not None and data.x.shape[1] > 1 else {}
    scene = Scene.checked({**settings, **linear, "space": "slice", "data": data})
    if not (scene.imported and scene.inputs == 1 and scene.scale == "auto"):
        return scene
    sample = sample_of(Origin.of(scene))
    low, high = float(sample.x[sample.train].min()), float(sample.x[sample.train].max())
    if (low, high) == sample.x_span:
        return scene
    if low == high:  # a single value was shifted and not scaled
        reach = max(1.0, abs(low) * 1e-15)
        low, high = low - reach, high + reach
    return scene.replace(x_range=(low, high))
