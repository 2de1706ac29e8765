"""A Figure as short pieces of SVG, one for each mark, holding nothing that the picture does not show.

What lies outside a plot is cut away, positions are rounded to a tenth of a pixel, and points lose their order.
"""

import re
from collections.abc import Iterator, Mapping
from html import escape
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform

from regviz.charts.chart import Rect
from regviz.charts.clipping import clipped
from regviz.charts.figures.figure import Figure
from regviz.charts.style.markup import MATH
from regviz.model.arrays import Array
from regviz.view.export.formats import svg_drawing

_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?")
_PLACES = ("x", "y", "cx", "cy", "width", "height")
_IMPLIED = {  # by SVG itself, or by the page's style sheet
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "font-style": "normal",
    "font-weight": "400",
    "stroke": "none",
    "stroke-dashoffset": "0",
    "stroke-linecap": "butt",
    "stroke-opacity": "1",
    "transform": "matrix(1,0,0,1,0,0)",
    "vector-effect": "none",
}


class Shapes:
    """Splits figures. A mark that it has met before costs only a look-up."""

    def __init__(self) -> None:
        self._known: dict[object, str] = {}

    def of(self, figure: Figure) -> list[str]:
        """Joined, they are the content of an <svg> of the figure's logical size."""
        root = fromstring(svg_drawing(figure, as_outlines=False))
        clips = {
            f"url(#{clip.get('id')})": _bounds(_points(clip[0].attrib["d"])) for clip in root.iter(f"{_SVG}clipPath")
        }
        return list(filter(None, self._within(root, Rect(0, 0, figure.width, figure.height), clips)))

    def _within(self, parent: Element, view: Rect, clips: Mapping[str, Rect]) -> Iterator[str]:
        for group in parent.findall(f"{_SVG}g"):
            if clip := clips.get(group.get("clip-path", "")):
                left, top, width, height = map(_tenth, clip)
                box = f"{left} {top} {width} {height}"
                yield f'<svg x="{left}" y="{top}" width="{width}" height="{height}" viewBox="{box}">'
                yield from self._within(group, clip, clips)
                yield "</svg>"
            elif "transform" not in group.attrib:
                yield from self._within(group, view, clips)
            elif len(group):
                key = view, *((element.tag, element.text, *element.attrib.values()) for element in group.iter())
                if key not in self._known:
                    self._known[key] = _mark(group, view)
                yield self._known[key]


def _mark(group: Element, view: Rect) -> str:
    """Qt starts a group whenever the pen, the brush or the transform changes."""
    to_local, _ = QTransform(*map(float, _NUMBER.findall(group.attrib["transform"]))).inverted()
    seen = to_local.mapRect(QRectF(*view))
    local = Rect(seen.x(), seen.y(), seen.width(), seen.height())
    reach = float(group.get("stroke-width", 0)) / 2
    drawn = [_element(element, local, reach) for element in group]
    content = "".join(sorted(drawn, key=lambda shape: shape if shape.startswith(("<path", "<circle")) else ""))
    style = {name: value for name, value in group.attrib.items() if not name.startswith("font")}
    if all(element.tag == f"{_SVG}text" for element in group):
        style = {"transform": style["transform"]}
    return content and f"<g{_attributes(style)}>{content}</g>"


def _element(element: Element, view: Rect, reach: float) -> str:
    """`reach` is how far its stroke spreads beyond its outline."""
    kind, given = element.tag.removeprefix(_SVG), element.attrib
    if kind in ("polyline", "polygon"):
        outline = _outline(_points(given["points"]), view, reach, is_closed=kind == "polygon")
        return outline and f"<path{_attributes(given, 'points', d=outline)}/>"
    if kind == "path":
        outline = _NUMBER.sub(lambda number: _tenth(float(number[0])), given["d"])
        is_seen = outline and _meets(_bounds(_points(given["d"])), view, reach)
        return f"<path{_attributes(given, d=outline)}/>" if is_seen else ""
    if not _meets(_extent(element), view, reach):
        return ""
    changed = {name: _tenth(float(given[name])) for name in _PLACES if name in given}
    if given.get("font-family", "").startswith(MATH):
        changed["class"] = "math"
    if _LINK in given:
        changed["href"] = given[_LINK]
    return f"<{kind}{_attributes(given, 'font-family', **changed)}>{escape(element.text or '')}</{kind}>"


def _extent(element: Element) -> Rect:
    """Of a circle, an ellipse, a rectangle or an image, and a generous one of text."""
    x, y, width, height, size, cx, cy, r, rx, ry = (
        float(element.get(name, 0)) for name in ("x", "y", "width", "height", "font-size", "cx", "cy", "r", "rx", "ry")
    )
    if element.text:
        return Rect(x, y - size, size * len(element.text), 1.3 * size)
    if "cx" in element.attrib:
        return Rect(cx - r - rx, cy - r - ry, 2 * (r + rx), 2 * (r + ry))
    return Rect(x, y, width, height)


def _outline(points: Array, view: Rect, reach: float, is_closed: bool) -> str:
    if not len(points) or not _meets(_bounds(points), view, reach):
        return ""
    if not (view.holds(*points.min(axis=0)) and view.holds(*points.max(axis=0))):
        points = clipped(points, view, is_polygon=is_closed, near=0.0)
    stretches = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    pieces = [stretch[~np.isnan(stretch[:, 0])] for stretch in stretches]
    seen = [piece for piece in pieces if len(piece) > 1 and _meets(_bounds(piece), view, reach)]
    return "".join(_steps(piece) + ("z" if is_closed else "") for piece in seen)


def _steps(points: Array) -> str:
    """Path data, as a start and the moves from it. A point on the way straight between its neighbours is left out."""
    tenths = np.rint(points * 10).astype(np.int64)
    moves = np.diff(tenths, axis=0)
    moves = moves[moves.any(axis=1)]
    if len(moves):
        before, after = moves[:-1], moves[1:]
        turns = (before[:, 0] * after[:, 1] != before[:, 1] * after[:, 0]) | ((before * after).sum(axis=1) < 0)
        moves = np.add.reduceat(moves, np.flatnonzero(np.concatenate([[True], turns])))
    x, y = (tenths[0] / 10).tolist()
    return f"M{x} {y}l" + (" ".join(map(str, (moves.ravel() / 10).tolist())) or "0 0")


def _attributes(given: Mapping[str, str], *dropped: str, **changed: str) -> str:
    return "".join(
        f' {name}="{escape(value)}"'
        for name, value in {**given, **changed}.items()
        if name not in dropped and not name.startswith("{") and _IMPLIED.get(name) != value
    )


def _points(text: str) -> Array:
    return np.array(_NUMBER.findall(text), float).reshape(-1, 2)


def _bounds(points: Array) -> Rect:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return Rect(left, top, right - left, bottom - top)


def _meets(box: Rect, view: Rect, reach: float) -> bool:
    across = box.left - reach <= view.right and box.right + reach >= view.left
    return across and box.top - reach <= view.bottom and box.bottom + reach >= view.top


def _tenth(value: float) -> str:
    return f"{round(value, 1) + 0.0:g}"
