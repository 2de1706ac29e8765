"""The settings that change when a scene goes from fitting a curve to classifying, or back."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from regviz.model.losses import FOR_CLASSES, FOR_CURVES, LOSSES
from regviz.model.penalties.l2 import L2
from regviz.model.samples.classes import FIRST_SHAPE, SHAPES
from regviz.model.samples.targets import tidy_target

if TYPE_CHECKING:
    from regviz.model.scene import Scene

_FRESH_START = {"terms": None, "factors": "uniform", "plane": None, "across": None, "probe": None, "C": None}
_CLASSES = {"loss": FOR_CLASSES, "n": 120, "noise": 0.04, "degree": 6, "intercept": "free", "scale": "none"}
_CURVES = {"loss": FOR_CURVES, "n": 15, "noise": 0.1, "degree": 10, "intercept": "penalized", "scale": "auto"}


def for_task(scene: "Scene | None", changes: Mapping[str, Any]) -> dict[str, Any]:
    """What these changes imply for a scene, or for a new one. Settings that they name themselves are kept."""
    implied: dict[str, Any] = {}
    had_classes, loss = scene is not None and scene.generates_classes, LOSSES.get(str(changes.get("loss")))
    has_points = changes.get("data", scene and scene.data) is not None
    if loss is not None and loss.classifies and not (had_classes or has_points or "target" in changes):
        implied["target"] = FIRST_SHAPE
    target = {**implied, **changes}.get("target")
    if isinstance(target, str) and (has_classes := tidy_target(target) in SHAPES) != had_classes:
        implied |= _FRESH_START | (_CLASSES | {"lam": 0.1} if has_classes else _CURVES | {"lam": 1.0})
    loss = LOSSES.get(str({**implied, **changes}.get("loss")))
    if scene is None or loss is None:
        return implied
    if scene.imported and loss.classifies and not scene.error_measure.classifies:
        implied["noise"] = 0.0
        if scene.inputs == 1 and scene.terms is None:  # a table starts at degree 10, which is no sigmoid
            implied["degree"] = 1
    if not loss.takes(scene.regularizer):
        implied = {"penalty": L2.name, "lam": 1.0, "C": None} | implied
    return implied
