"""A term card is a thumbnail of the curve that a weight multiplies. It stands beside that weight's axis or bar."""

from functools import lru_cache

import numpy as np

from regviz.charts.chart import Plot, Rect
from regviz.charts.marks import Bars, Line, Mark, Role, joined
from regviz.charts.style.theme import HAIRLINE, Pen, Wash
from regviz.model.analysis import Analysis
from regviz.model.arrays import Span
from regviz.model.bases.base import Basis
from regviz.model.studies.summaries import term_shapes

ID = "terms"
_MARGIN = 3.0  # pixels between a curve and its card's edge
_PAPER, _EDGE, _CURVE = Wash("paper", 1.0), Pen("muted", HAIRLINE, opacity=0.45), Pen("text", 1.2)


def has_term_cards(analysis: Analysis) -> bool:
    return analysis.scene.show_terms and analysis.scene.inputs == 1


def term_cards(analysis: Analysis, plot: Plot, places: dict[int, Rect], indent: float = 0.0) -> list[Mark]:
    """Return a card for each weight, at its place on the page. `indent` pixels at the left stay free for words."""
    origin = plot.from_page(0, 0)
    scale = plot.from_page(1, 1) - origin
    cards = _cards_on_page(analysis.prepared.basis, analysis.x_span, tuple(places.items()), indent)
    return [card._replace(points=origin + card.points * scale) for card in cards]


@lru_cache(maxsize=8)
def _cards_on_page(basis: Basis, x_span: Span, places: tuple[tuple[int, Rect], ...], indent: float) -> list[Mark]:
    weights, rects = zip(*places, strict=True)
    left, top, width, height = np.array(rects).T[..., None]
    shapes = term_shapes(basis, x_span)[list(weights)]
    across = left + indent + _MARGIN + np.linspace(0, 1, shapes.shape[1]) * (width - indent - 2 * _MARGIN)
    down = top + _MARGIN + (1 - shapes) * (height - 2 * _MARGIN)
    edges = np.stack([left + width * (0, 1, 1, 0, 0), top + height * (0, 0, 1, 1, 0)], axis=-1)
    curves = np.stack([across, down], axis=-1)
    return [
        Bars(edges[:, (0, 2)].reshape(-1, 2), _PAPER, ID, Role.CONTEXT),
        Line(joined(edges), _EDGE, ID, Role.CONTEXT),
        Line(joined(curves), _CURVE, ID, Role.CONTEXT),
    ]
