"""Painting a Chart, in layers: a backdrop that seldom changes, the status line, and the plots' moving marks."""

from functools import partial
from itertools import groupby, takewhile

import numpy as np

from regviz.language import tr
from regviz.model.arrays import Array
from regviz.view.plot.chart import LINE, PAD, SWATCH, Chart, Frame, Plot, Rect
from regviz.view.plot.clipping import clipped
from regviz.view.plot.labels import place
from regviz.view.plot.marks import Area, Arrows, Density, Dots, Line, Mark, joined
from regviz.view.plot.renderer import Renderer
from regviz.view.plot.text import shorten, typeset, wrap
from regviz.view.style.theme import EM, GHOST, GUIDE, HAIRLINE, SMALL, TITLE, Marker, Pen, Style, Wash, is_shade

_TINY = 9  # a figure has no tooltip to complete a title that is cut short, so it first tries smaller type
Texts = list[tuple[Rect, str]]  # where each piece of text went, for tooltips


def _size_to_fit(text: str, room: float, least: int) -> int:
    return next((size for size in (EM, SMALL) if typeset(text, size).width <= room), least)


def _note(chart: Chart, texts: Texts, name: str, rect: Rect, text: str, plot: int | None = None) -> None:
    """Remember where words went. In a figure, the lines of one name make one place to click."""
    texts.append((rect, text))
    if chart.layout.is_figure:
        chart.places[plot, name] = rect.united(chart.places.get((plot, name), rect))


def backdrop_layout(chart: Chart) -> object:
    """With the plots' settled marks, all that `paint_backdrop` depends on."""
    words = chart.title, chart.explanation, chart.keys, chart.ghost, chart.refusal
    return chart.width, chart.height, words, [plot.frame for plot in chart.plots]


@np.errstate(all="ignore")
def paint_backdrop(renderer: Renderer, chart: Chart) -> Texts:
    texts: Texts = []
    note = partial(_note, chart, texts)
    for row, line in enumerate(chart.title_lines):
        note("title", renderer.text(line, PAD, PAD - 2 + row * LINE, "text", TITLE, bold=True), line)
    for row, line in enumerate(chart.explanation):
        note("explanation", renderer.text(line, PAD, chart.explanation_top + row * (LINE - 2), "text", SMALL + 1), line)
    for x, y, text, style in chart.keys:
        _swatch(renderer, x, y + 8, style)
        note("key", renderer.text(text, x + SWATCH, y + 1, "text", SMALL), text)
    if chart.ghost:
        _swatch(renderer, PAD, chart.ghost_top + 8, GHOST)
        line = shorten(chart.ghost, chart.width - 2 * PAD - SWATCH, SMALL)
        note("ghost-label", renderer.text(line, PAD + SWATCH, chart.ghost_top + 1, "text", SMALL), chart.ghost)
    for index, plot in enumerate(chart.plots):
        if plot.kind != "bare":
            for name, (rect, text) in zip(("x-title", "y-title"), _axes(renderer, plot.frame), strict=True):
                note(name, rect, text, index)
        renderer.clip(plot.rect)
        _still_marks(renderer, plot, plot.still[: plot.settled])
        renderer.clip(None)
    return texts


def paint_status(renderer: Renderer, chart: Chart) -> Texts:
    """All the words that are neither in the backdrop nor inside a plot."""
    texts: Texts = []
    width, note = chart.width - 2 * PAD, partial(_note, chart, texts)
    if chart.refusal:
        lines = wrap(chart.refusal, min(width - 30, 440))
        for row, line in enumerate(lines):
            top = chart.height / 2 + (row - len(lines) / 2) * (LINE + 2)
            texts.append((renderer.text(line, chart.width / 2, top, "muted", EM, align=0.5), line))
        return texts
    status = chart.status
    if chart.fraction < 1:
        status = tr("Rough estimate, {share:.0%} done.", share=chart.fraction) + " " + status
        renderer.plate(Rect(0, 0, chart.width * chart.fraction, 2), Wash("hand", 1.0))
    lines = wrap(status, width, SMALL + 1)
    last = max(chart.status_lines - 1, 0)
    for row, line in enumerate([*lines[:last], shorten(" ".join(lines[last:]), width, SMALL + 1)]):
        note("status", renderer.text(line, PAD, chart.status_top + row * (LINE - 2), "muted", SMALL + 1), status)
    for index, plot in enumerate(chart.plots):
        if plot.title:
            rect, room = plot.rect, plot.rect.width + 36
            size = _size_to_fit(plot.title, room, _TINY if chart.layout.is_figure else SMALL)
            line, middle = shorten(plot.title, room, size), rect.left + rect.width / 2
            shift = max(typeset(line, size).width - rect.width - 16, 0) / 2  # a long title spreads over the y axis
            note(
                "plot-title",
                renderer.text(line, middle - shift, rect.top - LINE - 1, "text", size, 0.5),
                plot.title,
                index,
            )
    return texts


@np.errstate(all="ignore")  # a mark far out of view may overflow, and is then clipped
def paint_marks(renderer: Renderer, chart: Chart) -> Texts:
    """Only inside the plots' rectangles."""
    return [text for plot in chart.plots for text in _plot(renderer, plot)]


def _plot(renderer: Renderer, plot: Plot) -> Texts:
    texts = []
    renderer.clip(plot.rect)
    if plot.settled is not None:
        _still_marks(renderer, plot, plot.still[plot.settled :])
    shading = list(takewhile(_is_shading, plot.marks))  # a slice's, which moves
    _still_marks(renderer, plot, shading)
    bold = [avoided for mark in plot.marks[len(shading) :] if (avoided := _mark(renderer, plot, mark)) is not None]
    if plot.crowding == "none":
        placed = place(plot, bold + [plot.to_page(points) for points in plot.obstacles])
    else:
        placed = place(plot, _all_ink(plot))
    plot.placed = [(label, box) for label, box, _ in placed]
    for label, box, leader in placed:
        if leader is not None:
            x, y = min(max(leader[0], box.left), box.right), min(max(leader[1], box.top), box.bottom)
            renderer.segments([(*leader, x, y)], Pen(label.ink, HAIRLINE, opacity=0.6))
        renderer.label(label.text, box, label.ink, label.size, is_plated=label.toward != (0, 0))
        texts.append((box, label.text))
    renderer.clip(None)
    return texts


def _all_ink(plot: Plot) -> list[Array]:
    """Every line, arrow and point that a label would spoil. Each point is a line of its own."""
    lines = []
    for mark in (*plot.still, *plot.marks):
        if isinstance(mark, Dots) and len(mark.points) <= 60:
            lines += list(plot.to_page(mark.points)[:, None])
        elif isinstance(mark, Line | Arrows) and mark.style.width >= 1 and mark.style.opacity > 0.7:
            points = plot.to_page(mark.points)
            lines.append(
                clipped(points if isinstance(mark, Line) else joined(points.reshape(-1, 2, 2)), plot.rect, near=0.0)
            )
    return lines + [clipped(plot.to_page(points), plot.rect, near=0.0) for points in plot.obstacles]


def _is_shading(mark: Mark) -> bool:
    return isinstance(mark, Area) and is_shade(mark.style)


def _still_marks(renderer: Renderer, plot: Plot, marks: list[Mark]) -> None:
    for is_shading, run in groupby(marks, _is_shading):
        if is_shading:
            areas = [mark for mark in run if isinstance(mark, Area)]
            outlines = [clipped(plot.to_page(area.points), plot.rect, is_polygon=True) for area in areas]
            renderer.nested_areas(outlines, [area.style for area in areas])
        else:
            for mark in run:
                _mark(renderer, plot, mark)


def _mark(renderer: Renderer, plot: Plot, mark: Mark) -> Array | None:
    """Draw it, and return the line that labels should keep off, if any."""
    rect = plot.rect
    if not len(mark.points):
        return None
    if isinstance(mark, Density):
        renderer.density(mark.points, rect, mark.style)
        return None
    points = plot.to_page(mark.points)
    if isinstance(mark, Line):
        # Qt's own clipping shifts the phase of dashes, differently on each device.
        points = clipped(points, rect) if mark.style.dash == "solid" else clipped(points, rect, near=0.0)
        renderer.line(points, mark.style)
        return points if mark.style.width >= 1.8 else None
    if isinstance(mark, Dots):
        left, top, right, bottom = rect.left - 6, rect.top - 6, rect.right + 6, rect.bottom + 6
        renderer.dots([dot for dot in points.tolist() if left < dot[0] < right and top < dot[1] < bottom], mark.style)
        return points if len(points) == 1 else None
    if isinstance(mark, Arrows):
        if mark.style.width < 1:
            renderer.thin_arrows(points, mark.style)
        else:
            renderer.arrows(points.tolist(), mark.style)
        return points if len(points) == 2 else None
    if isinstance(mark, Area):
        renderer.area(clipped(points, rect, is_polygon=True), mark.style)
    else:
        renderer.bars(points.clip((rect.left - 1, rect.top - 1), (rect.right + 1, rect.bottom + 1)), mark.style)
    return None


def _swatch(renderer: Renderer, x: float, y: float, style: Style) -> None:
    if isinstance(style, Pen):
        renderer.segments([(x, y, x + SWATCH - 5, y)], style._replace(width=style.width or 1.0))
    elif isinstance(style, Marker):
        renderer.dots([[x + SWATCH - 10, y]], style)
    else:
        renderer.plate(Rect(x + 5, y - 5, SWATCH - 10, 10), style)


def _axes(renderer: Renderer, frame: Frame) -> Texts:
    rect, (left, right, bottom, top) = frame.rect, frame.box
    xs = [round(rect.left + (x - left) / (right - left) * rect.width) + 0.5 for x in frame.x_ticks.positions]
    ys = [round(rect.bottom - (y - bottom) / (top - bottom) * rect.height) + 0.5 for y in frame.y_ticks.positions]
    if frame.grid:
        grid = [(rect.left, y, rect.right, y) for y in ys] + [(x, rect.top, x, rect.bottom) for x in xs]
        renderer.segments(grid, Pen("grid", HAIRLINE))
    side, base = rect.left - 0.5, rect.bottom + 0.5
    spines = [(side, rect.top, side, base), (side, base, rect.right, base)]
    renderer.segments(spines + [(x, base, x, base + 3) for x in xs] + [(side - 3, y, side, y) for y in ys], GUIDE)
    for x, label in zip(xs, frame.x_ticks.labels, strict=True):
        renderer.text(label, x, base + 3, "muted", SMALL, align=0.5)
    for y, label in zip(ys, frame.y_ticks.labels, strict=True):
        renderer.text(label, side - 5, y - 7, "muted", SMALL, align=1.0)
    x_title, y_title = (
        f"{label}  ({note})" if note else label
        for label, note in ((frame.x_label, frame.x_ticks.note), (frame.y_label, frame.y_ticks.note))
    )
    widest = max((typeset(label, SMALL).width for label in frame.y_ticks.labels), default=0.0)
    x_size, y_size = _size_to_fit(x_title, rect.width + 20, SMALL), _size_to_fit(y_title, rect.height + 30, SMALL)
    x_title, y_title = shorten(x_title, rect.width + 20, x_size), shorten(y_title, rect.height + 30, y_size)
    y_place = max(side - max(widest, 20) - 25, 2), rect.top + rect.height / 2
    return [
        (renderer.text(x_title, rect.left + rect.width / 2, base + 16, "text", x_size, align=0.5), x_title),
        (renderer.upright_text(y_title, *y_place, "text", y_size), y_title),
    ]
