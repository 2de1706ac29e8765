"""Painting a Chart, in layers: a backdrop that seldom changes, the status line, and the plots' moving marks."""

from functools import partial

import numpy as np

from regviz.charts.backend import Backend
from regviz.charts.chart import LINE, PAD, SWATCH, TITLE_OVERHANG, Chart, Frame, Rect
from regviz.charts.marks import Area, Arrows, Density, Dots, Line, Mark, Role
from regviz.charts.shapes import open_arrows
from regviz.charts.sketch import OnPage, Sketch, on_page
from regviz.charts.style.theme import EM, GHOST, GUIDE, HAIRLINE, SMALL, TITLE, Marker, Pen, Style, Wash
from regviz.charts.typesetting import TextLine, Typesetter
from regviz.language import tr
from regviz.model.arrays import Array

_TINY = 9  # a figure has no tooltip to complete a title that is cut short, so it first tries smaller type
_DOT_REACH = 6  # pixels: a marker this far outside its plot may still show
Texts = list[tuple[Rect, str]]  # where each piece of text went, for tooltips


def _fitted(typesetter: Typesetter, text: str, room: float, least_size: int) -> TextLine:
    """Return the text in the largest type that fits, and cut short if even the least does not."""
    size = next((size for size in (EM, SMALL) if typesetter.width(text, size) <= room), least_size)
    return typesetter.line(typesetter.shorten(text, room, size), size)


def _write(backend: Backend, line: TextLine, x: float, top: float, ink: str, align: float = 0.0) -> Rect:
    """Draw a line and return its place. `align` runs from 0, where `x` is its left end, to 1, its right end."""
    left = x - align * line.width
    backend.text(line, left, top, ink)
    return Rect(left, top, line.width, line.height)


def fill(backend: Backend, rect: Rect, wash: Wash) -> None:
    backend.bars(np.array([(rect.left, rect.top), (rect.right, rect.bottom)], float), wash)


def _note(chart: Chart, texts: Texts, name: str, rect: Rect, text: str, plot: int | None = None) -> None:
    """Remember where words went. In a figure, the lines of one name make one place to click."""
    texts.append((rect, text))
    if chart.layout.is_figure:
        chart.places[plot, name] = rect.united(chart.places.get((plot, name), rect))


def backdrop_layout(chart: Chart) -> object:
    """Return all that `paint_backdrop` depends on, apart from the plots' settled marks."""
    words = chart.title, chart.explanation, chart.keys, chart.ghost, chart.refusal
    return chart.width, chart.height, words, [plot.outline for plot in chart.plots]


@np.errstate(all="ignore")
def paint_backdrop(backend: Backend, chart: Chart) -> Texts:
    """Paint the title, the key, the axes and the marks that hold still."""
    texts: Texts = []
    note, typeset = partial(_note, chart, texts), chart.typesetter.line
    for row, line in enumerate(chart.title_lines):
        note("title", _write(backend, typeset(line, TITLE, True), PAD, PAD - 2 + row * LINE, "text"), line)
    for row, line in enumerate(chart.explanation):
        top = chart.explanation_top + row * (LINE - 2)
        note("explanation", _write(backend, typeset(line, SMALL + 1), PAD, top, "text"), line)
    for x, y, text, style in chart.keys:
        _swatch(backend, x, y + 8, style)
        note("key", _write(backend, typeset(text, SMALL), x + SWATCH, y + 1, "text"), text)
    if chart.ghost:
        _swatch(backend, PAD, chart.ghost_top + 8, GHOST)
        line = chart.typesetter.shorten(chart.ghost, chart.width - 2 * PAD - SWATCH, SMALL)
        note(
            "ghost-label", _write(backend, typeset(line, SMALL), PAD + SWATCH, chart.ghost_top + 1, "text"), chart.ghost
        )
    for index, plot in enumerate(chart.plots):
        if plot.kind != "bare":
            titles = _axes(backend, chart.typesetter, plot.frame)
            for name, (rect, text) in zip(("x-title", "y-title"), titles, strict=True):
                note(name, rect, text, index)
        with backend.clipped_to(plot.rect):
            _paint_marks(backend, plot.rect, on_page(plot, plot.still[: plot.settled], chart.layout.is_figure))
    return texts


def paint_status(backend: Backend, chart: Chart) -> Texts:
    """Paint the words that are neither in the backdrop nor inside a plot."""
    texts: Texts = []
    width, note = chart.width - 2 * PAD, partial(_note, chart, texts)
    typesetter = chart.typesetter
    if chart.refusal:
        lines = typesetter.wrap(chart.refusal, min(width - 30, 440))
        for row, line in enumerate(lines):
            top = chart.height / 2 + (row - len(lines) / 2) * (LINE + 2)
            texts.append((_write(backend, typesetter.line(line), chart.width / 2, top, "muted", align=0.5), line))
        return texts
    status = chart.status
    if chart.fraction < 1:
        status = tr("Rough estimate, {share:.0%} done.", share=chart.fraction) + " " + status
        fill(backend, Rect(0, 0, chart.width * chart.fraction, 2), Wash("hand", 1.0))
    lines = typesetter.wrap(status, width, SMALL + 1)
    last = max(chart.status_lines - 1, 0)
    for row, line in enumerate([*lines[:last], typesetter.shorten(" ".join(lines[last:]), width, SMALL + 1)]):
        top = chart.status_top + row * (LINE - 2)
        note("status", _write(backend, typesetter.line(line, SMALL + 1), PAD, top, "muted"), status)
    for index, plot in enumerate(chart.plots):
        if plot.title:
            rect = plot.rect
            title = _fitted(
                typesetter, plot.title, rect.width + TITLE_OVERHANG, _TINY if chart.layout.is_figure else SMALL
            )
            shift = max(title.width - rect.width - 16, 0) / 2  # a long title spreads over the y axis
            drawn = _write(backend, title, rect.left + rect.width / 2 - shift, rect.top - LINE - 1, "text", align=0.5)
            note("plot-title", drawn, plot.title, index)
    return texts


@np.errstate(all="ignore")
def paint_sketch(backend: Backend, sketch: Sketch) -> None:
    """Paint a plot's moving marks and its labels, inside its rectangle."""
    plot = sketch.plot
    with backend.clipped_to(plot.rect):
        _paint_marks(backend, plot.rect, sketch.marks)
        for label, box, leader in sketch.labels:
            if leader is not None:
                x, y = min(max(leader[0], box.left), box.right), min(max(leader[1], box.top), box.bottom)
                backend.segments(np.array([(*leader, x, y)], float), Pen(label.ink, HAIRLINE, opacity=0.6))
            is_plated = label.toward != (0, 0) or (plot.has_ghost and label.role is Role.NAME)
            backend.label(plot.typesetter.line(label.text, label.size), box, label.ink, is_plated)


def _paint_marks(backend: Backend, rect: Rect, marks: OnPage) -> None:
    for mark, points in marks:
        _mark(backend, rect, mark, points)


def _mark(backend: Backend, rect: Rect, mark: Mark, points: Array) -> None:
    if isinstance(mark, Line):
        backend.line(points, mark.style)
    elif isinstance(mark, Dots):
        lows = rect.left - _DOT_REACH, rect.top - _DOT_REACH
        highs = rect.right + _DOT_REACH, rect.bottom + _DOT_REACH
        backend.dots(points[((lows < points) & (points < highs)).all(axis=1)], mark.style)
    elif isinstance(mark, Arrows) and mark.style.width < 1:
        backend.segments(open_arrows(points), mark.style)
    elif isinstance(mark, Arrows):
        backend.arrows(points, mark.style)
    elif isinstance(mark, Area):
        backend.area(points, mark.style)
    elif isinstance(mark, Density):
        backend.density(points, rect, mark.style)
    else:
        backend.bars(points.clip((rect.left - 1, rect.top - 1), (rect.right + 1, rect.bottom + 1)), mark.style)


def _swatch(backend: Backend, x: float, y: float, style: Style) -> None:
    if isinstance(style, Pen):
        backend.segments(np.array([(x, y, x + SWATCH - 5, y)], float), style._replace(width=style.width or 1.0))
    elif isinstance(style, Marker):
        backend.dots(np.array([(x + SWATCH - 10, y)], float), style)
    else:
        fill(backend, Rect(x + 5, y - 5, SWATCH - 10, 10), style)


def _axes(backend: Backend, typesetter: Typesetter, frame: Frame) -> Texts:
    """Paint a plot's grid, axes and ticks, and return where the titles of x and of y went."""
    rect, (left, right, bottom, top) = frame.rect, frame.box
    xs = [round(rect.left + (x - left) / (right - left) * rect.width) + 0.5 for x in frame.x_ticks.positions]
    ys = [round(rect.bottom - (y - bottom) / (top - bottom) * rect.height) + 0.5 for y in frame.y_ticks.positions]
    if frame.grid:
        grid = [(frame.used[0], y, frame.used[1], y) for y in ys] + [(x, rect.top, x, rect.bottom) for x in xs]
        backend.segments(np.array(grid, float).reshape(-1, 4), Pen("grid", HAIRLINE))
    side, base = rect.left - 0.5, rect.bottom + 0.5
    start = frame.used[0] - 0.5  # the axis stops short of any room for names, which has no values
    spines = [(side, rect.top, side, base), (start, base, frame.used[1], base)]
    ticks = [(x, base, x, base + 3) for x in xs] + [(side - 3, y, side, y) for y in ys]
    backend.segments(np.array(spines + ticks, float), GUIDE)
    for x, label in zip(xs, frame.x_ticks.labels, strict=True):
        _write(backend, typesetter.line(label, SMALL), x, base + 3, "muted", align=0.5)
    for y, label in zip(ys, frame.y_ticks.labels, strict=True):
        _write(backend, typesetter.line(label, SMALL), side - 5, y - 7, "muted", align=1.0)
    x_title, y_title = (
        f"{label}  ({note})" if note else label
        for label, note in ((frame.x_label, frame.x_ticks.note), (frame.y_label, frame.y_ticks.note))
    )
    widest = max((typesetter.width(label, SMALL) for label in frame.y_ticks.labels), default=0.0)
    x_line = _fitted(typesetter, x_title, rect.width + 20, SMALL)
    y_line = _fitted(typesetter, y_title, rect.height + 22, SMALL)
    middle = sum(frame.used) / 2 if x_line.width < frame.used[1] - frame.used[0] else rect.left + rect.width / 2
    x_place = _write(backend, x_line, middle, base + 19, "text", align=0.5)  # so that a hat clears the ticks
    y_top = rect.top + (rect.height - y_line.width) / 2
    y_place = Rect(max(side - max(widest, 20) - 25, 2), y_top, y_line.height, y_line.width)
    backend.upright_text(y_line, y_place.left, y_place.bottom, "text")
    return [(x_place, x_line.markup), (y_place, y_line.markup)]
