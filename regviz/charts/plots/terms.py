"""A term card is a thumbnail of the curve that a weight multiplies. It stands beside that weight's axis or bar."""

import numpy as np

from regviz.charts.chart import Plot, Rect
from regviz.charts.marks import Bars, Line, Mark, Role, joined
from regviz.charts.style.theme import HAIRLINE, Pen, Wash
from regviz.model.analysis import Analysis
from regviz.model.studies.summaries import term_shapes

ID = "terms"
_MARGIN = 3.0  # pixels between a curve and its card's edge
_PAPER, _EDGE, _CURVE = Wash("paper", 1.0), Pen("muted", HAIRLINE, opacity=0.45), Pen("text", 1.2)


def has_term_cards(analysis: Analysis) -> bool:
    return analysis.scene.show_terms and analysis.scene.inputs == 1


def term_cards(analysis: Analysis, plot: Plot, places: dict[int, Rect], indent: float = 0.0) -> list[Mark]:
    """Return a card for each weight, at its place on the page. `indent` pixels at the left stay free for words."""
    left, top, width, height = np.array(list(places.values())).T[..., None]
    shapes = term_shapes(analysis)[list(places)]
    across = left + indent + _MARGIN + np.linspace(0, 1, shapes.shape[1]) * (width - indent - 2 * _MARGIN)
    down = top + _MARGIN + (1 - shapes) * (height - 2 * _MARGIN)
    edges = np.stack([left + width * (0, 1, 1, 0, 0), top + height * (0, 0, 1, 1, 0)], axis=-1)
    origin, scale = plot.from_page(0, 0), plot.from_page(1, 1) - plot.from_page(0, 0)
    edges, curves = origin + edges * scale, origin + np.stack([across, down], axis=-1) * scale
    return [
        Bars(edges[:, (0, 2)].reshape(-1, 2), _PAPER, ID, Role.CONTEXT),
        Line(joined(edges), _EDGE, ID, Role.CONTEXT),
        Line(joined(curves), _CURVE, ID, Role.CONTEXT),
    ]
