"""The plain style shows what a textbook's figure would, without the explanations that regviz adds."""

from regviz.charts.figures.parts import Part
from regviz.charts.marks import Role
from regviz.model.penalties import REGIONS
from regviz.model.scene import Scene
from regviz.model.scene.typed import panel_kind

_FRAME = {"title", "plot", "x-title", "y-title", "ghost"}
_OF_A_REGION = {"region", "contours", "tangent-contour", "guides", "w-lin", "w-reg"}
_EXPLAINING = {"status", "explanation", "current", "grid"}
_EXTRAS = {  # by the panel's ID
    "fit": {"unregularized"},
    "error": {"e-aug", "overfit", "underfit", "one-se"},
}


def is_plain(part: Part, scene: Scene) -> bool:
    """Say whether the plain style draws this part."""
    names = {part.name, *part.groups}
    if part.panel_id in REGIONS:
        return not names.isdisjoint(_FRAME | _OF_A_REGION)
    left_out = _EXPLAINING | _EXTRAS.get(part.panel_id, set())
    if part.panel_id == "error":
        left_out |= _other_errors(scene) | ({"e-cv"} if part.role is Role.CONTEXT else set())  # its error bars
    return names.isdisjoint(left_out)


def _other_errors(scene: Scene) -> set[str]:
    """Return the errors that the plain style leaves out.

    A book shows either the validation curve, where λ is being chosen, or the training error beside the true one.
    """
    is_choosing = scene.imported or not scene.show_target or "path" in map(panel_kind, scene.panels)
    return {"e-in"} if is_choosing else {"e-cv", "least-e-cv", "chosen"}
