"""The plain style shows what a textbook's figure would, without the explanations that regviz adds."""

from regviz.charts.figures.parts import Part
from regviz.model.penalties import REGIONS

_EXPLAINING = {"status", "explanation", "current"}
_OF_A_REGION = {"region", "contours", "tangent-contour", "guides", "w-lin", "w-reg", "ghost", "x-title", "y-title"}
_OF_ANY_PANEL = {"title", "plot"}
_EXTRAS = {  # by the panel's ID
    "fit": {"unregularized"},
    "shrinkage": {"key"},
    "error": {"e-aug", "overfit", "underfit"},
}


def is_plain(part: Part) -> bool:
    """Say whether the plain style draws this part."""
    names = {part.name, *part.groups}
    if part.panel_id in REGIONS:
        return not names.isdisjoint(_OF_A_REGION | _OF_ANY_PANEL)
    return names.isdisjoint(_EXPLAINING | _EXTRAS.get(part.panel_id, set()))
