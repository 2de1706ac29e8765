"""A panel fills a Chart with a title, a status line, a key and some plots. It is laid out here, and painted later."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from regviz.charts.axes import Axis, Ticks, from_log, natural_log_ticks, placed_ticks, ticks, ticks_between
from regviz.charts.camera import Motion, Viewports, is_drawable
from regviz.charts.company import Company
from regviz.charts.date_ticks import date_ticks
from regviz.charts.marks import Handle, KeyEntry, Label, Mark, Role
from regviz.charts.style.theme import EM, SMALL, TITLE, Style
from regviz.charts.typesetting import Typesetter
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Box, Span
from regviz.model.fitting.penalty import Penalty
from regviz.model.scene import Scene

PAD = 10.0
LINE = 18.0
SWATCH = 22.0
TITLE_OVERHANG = 36.0  # by which a title may be wider than its plot
LN_LAMBDA = "ln $λ$"
_Y_TITLE = 16.0  # the room that it takes
Point = Array | tuple[float, float]
Key = tuple[float, float, str, Style]  # an entry of a chart's key, with its place
Column = tuple[str, list[float] | list[str]]


def _floats(point: Point) -> tuple[float, float]:
    x, y = point.tolist() if isinstance(point, np.ndarray) else point
    return float(x), float(y)


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def united(self, other: "Rect") -> "Rect":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Rect(left, top, max(self.right, other.right) - left, max(self.bottom, other.bottom) - top)


class Pointing(NamedTuple):
    """This is what the pointer is on, in any panel."""

    weight: int | None = None
    hypothesis: tuple[float, ...] | None = None


# What a picture may show of a table whose inputs it does not plot: each row under any weights, each row under a single
# set of weights, or only the means of groups of rows.
Disclosure = Literal["rows", "one fit", "groups"]


class AxisLimits(NamedTuple):
    """These are the limits that a user gave an axis, in the data's units."""

    plot: int | None  # None: every plot of the chart
    axis: str  # "x" or "y"
    span: Span


class Layout(NamedTuple):
    """This is what a chart's surroundings decide about it."""

    top: float | None = None  # of the body, if not just below the chart's own words
    left: float = 0.0  # the least for the axis of a plot in the first column
    has_ghost: bool = False  # a line is set aside for its label
    is_figure: bool = False
    disclosure: Disclosure = "rows"
    in_ln_lambda: bool = False  # λ is given by its natural logarithm
    limits: tuple[AxisLimits, ...] = ()  # the last that applies to an axis wins
    shown_plots: tuple[int, ...] | None = None  # if some are hidden, those that share the body


ON_SCREEN = Layout()


class Frame(NamedTuple):
    """A frame holds all that decides how a plot's axes look."""

    rect: Rect
    box: Box
    x_label: str
    y_label: str
    x_ticks: Ticks
    y_ticks: Ticks
    grid: bool
    bare: bool
    used: Span  # from left to right on the page, without the room that is set aside for names


def _ticks_of(axis: Axis, low: float, high: float, most: int) -> Ticks:
    if axis.origin is not None:
        return date_ticks(low, high, most, axis.origin)
    if axis.is_ticked_in_ln:
        return natural_log_ticks(low, high, most)
    if axis.names is not None and axis.places is not None:
        return placed_ticks(low, high, axis.places, axis.names)
    return ticks(low, high, most, axis.log, axis.names)


class Plot:
    def __init__(self, rect: Rect, box: Box, x: Axis, y: Axis, title: str, kind: str, typesetter: Typesetter) -> None:
        self.typesetter = typesetter
        self.rect, self.box, self.x, self.y, self.title, self.kind = rect, box, x, y, title, kind
        self.still: list[Mark] = []  # under the others, and kept as pixels while they do not change
        self.settled: int | None = None  # how many of those go in the backdrop, if not all
        self.marks: list[Mark] = []
        self.labels: list[Label] = []  # the most important first
        self.handles: list[Handle] = []  # likewise
        self.obstacles: list[Array] = []  # lines that labels should keep off, besides the bold ones
        self.has_ghost = False  # its lines may pass anywhere, so every name gets a plate
        self.pointers: list[Array] = []  # the tips of those at the edge, on the page
        self.cursor: float | None = None  # where it stands along x
        self.cursor_value = 0.0  # what it stands for, which may be off the axis
        # What labels do about thin lines and points: a figure can take the time to avoid them, or drop a minor label.
        self.crowding: Literal["none", "avoid", "drop"] = "none"
        self.placed: list[tuple[Label, Rect]] = []  # where the labels were last painted
        self.add: Callable[[Analysis, Array], Scene] | None = None  # what a double click does
        self.weight_at: Callable[[Array], int | None] | None = None  # which weight the pointer is on
        self.hypothesis_at: Callable[[Array], Array] | None = None  # the weights that a point stands for
        self._across, self._down = rect.width / (box[1] - box[0]), -rect.height / (box[3] - box[2])
        self._offset = complex(rect.left - box[0] * self._across, rect.top - box[3] * self._down)
        self.pixel = 1 / self._across  # the width of one, in the plot's coordinates
        self._logs = [x.log, y.log]
        self.seen = box  # the view in data units
        if x.log or y.log:
            logs = x.log, x.log, y.log, y.log
            ends = (from_log(end) if log else end for end, log in zip(box, logs, strict=True))
            left, right, bottom, top = ends
            self.seen = left, right, bottom, top

    @property
    def outline(self) -> object:
        """Return all that decides its frame."""
        x, y = self.x, self.y
        return self.rect, self.box, self.kind, x.meaning, x.origin, x.floor, x.ceiling, y.meaning, y.origin, y.floor

    @cached_property
    def frame(self) -> Frame:
        x, y, rect = self.x, self.y, self.rect
        room = 44.0 if x.log else 66.0  # powers of ten are short
        if x.names is not None:
            room = max(self.typesetter.width(name, SMALL) for name in x.names) + 7
        fewest = 2 if x.origin is not None else 3 if x.names is None else 1
        x_ticks = _ticks_of(x, *self.box[:2], max(int(rect.width / room), fewest))
        most = max(int(rect.height / (38 if y.names is None else 13)), 5 if rect.height > 95 else 3)
        y_ticks = _ticks_of(y, *self.box[2:], most)
        x_ticks, y_ticks = ticks_between(x_ticks, x.floor, x.ceiling), ticks_between(y_ticks, y.floor, y.ceiling)
        left, right = (
            min(max(end, self.box[0]), self.box[1]) * self._across + self._offset.real for end in (x.floor, x.ceiling)
        )
        has_grid, is_bare = self.kind == "graph", self.kind == "bare"
        return Frame(rect, self.box, x.label, y.label, x_ticks, y_ticks, has_grid, is_bare, (left, right))

    def to_page(self, points: Array) -> Array:
        if self.x.log or self.y.log:
            points = np.where(self._logs, np.log10(np.maximum(points, 1e-308)), points)
        # This and complex addition are numpy's quickest ways with rows of two.
        page = points.dot(np.array((self._across, 0.0, 0.0, self._down)).reshape(2, 2))
        page.view(complex)[...] += self._offset
        return page

    def page_point(self, x: float, y: float) -> tuple[float, float]:
        """Return one point's place on the page, which is several times quicker than `to_page`."""
        if self.x.log:
            x = math.log10(max(x, 1e-308))
        if self.y.log:
            y = math.log10(max(y, 1e-308))
        return x * self._across + self._offset.real, y * self._down + self._offset.imag

    def from_page(self, x: float, y: float) -> Array:
        point = np.array([x - self._offset.real, y - self._offset.imag]) / (self._across, self._down)
        if self.x.log or self.y.log:
            return np.where(self._logs, 10.0 ** point.clip(-300, 300), point)
        return point

    def shows(self, point: Point) -> bool:
        left, right, bottom, top = self.seen
        x, y = _floats(point)
        return left <= x <= right and bottom <= y <= top

    def label(
        self,
        text: str,
        at: Point,
        ink: str = "text",
        toward: Point = (1, 1),
        size: int = EM,
        optional: bool = False,
        *,
        id: str,
        role: Role = Role.NAME,
    ) -> None:
        """Add words that name the marks with this ID, unless they are given another role."""
        self.labels.append(Label(text, _floats(at), id, role, ink, _floats(toward), size, optional))

    def note(self, text: str, at: Point, ink: str, toward: Point, size: int = SMALL + 1, *, id: str) -> None:
        """Add words that belong to no mark."""
        self.label(text, at, ink, toward, size, id=id, role=Role.NOTE)

    @property
    def top_middle(self) -> tuple[float, float]:
        """Return the middle of the view's upper edge, where a note about the whole plot hangs."""
        left, right, _, top = self.seen
        return (left + right) / 2, top


@lru_cache(maxsize=64)
def _key_places(
    typesetter: Typesetter, entries: tuple[KeyEntry, ...], room: float, title: str | None, below: float
) -> tuple[list[Key], int]:
    """Return the entries with their places, and the number of rows that they take, which is 0 beside the title."""
    widths = [SWATCH + typesetter.width(entry.text, SMALL) + 12 for entry in entries]
    x, y, rows, keys = room - PAD - sum(widths) + 12, PAD, 0, []
    if title is None or x < PAD + typesetter.line(title, TITLE, True).width + 20:
        x, y, rows = PAD, below, 1
    for entry, width in zip(entries, widths, strict=True):
        if x > PAD and x + width - 12 > room - PAD + 1:
            x, y, rows = PAD, y + LINE - 2, rows + 1
        keys.append((x, y, entry.text, entry.style))
        x += width
    return keys, rows


class Chart:
    def __init__(
        self,
        width: float,
        height: float,
        title: str,
        typesetter: Typesetter,
        viewports: Viewports,
        layout: Layout = ON_SCREEN,
    ) -> None:
        self.layout, self.typesetter = layout, typesetter
        self.width, self.height, self.title, self.viewports = width, height, title, viewports
        self.motion: Motion = "jump"
        self.company = Company()
        self.lit: int | None = None  # the weight that is pointed at, here or in another panel
        self.pointed: Array | None = None  # the hypothesis that is pointed at in weight space
        self.explanation: list[str] = []  # how to read the picture, in lines under the title
        self.status = ""
        self.status_lines = 1
        self.refusal = ""  # why there is no picture
        self.is_pending = False  # the picture is still being computed
        self.fraction = 1.0  # below 1 while the result is rough
        self.key_entries: list[KeyEntry] = []
        self.keys: list[Key] = []  # the same entries, laid out
        self.plots: list[Plot] = []
        self.numbers: Callable[[], list[Column]] = list
        self.penalties: tuple[Penalty, ...] = ()  # those that it shows, if not just the selected one
        self.names_penalty = True  # in a figure's title
        self.own_settings: list[str] = []  # those that the panel has in place of the scene's, to follow its title
        self.ghost = ""  # the label of the pinned setting
        self.has_two_cursors = False  # the ghost's stands apart from its own
        self.places: dict[tuple[int | None, str], Rect] = {}  # where its words were last painted, by plot and name
        self.title_lines = [title] if title else []
        if layout.is_figure and title:
            self.title_lines = self.typesetter.wrap(title, (width - 2 * PAD) * 0.94, TITLE)  # bold type is wider
        self._key_rows = 0
        self._hint: str | None = None

    @property
    def description(self) -> str:
        """Return the chart in plain words, for a screen reader."""
        parts = [
            self.refusal or self.status,
            " ".join(self.explanation),
            ", ".join(text for _, _, text, _ in self.keys),
            self.ghost,
        ]
        for plot in self.plots:
            parts += [plot.title, ", ".join(label.text for label in plot.labels)]
        return ". ".join(self.typesetter.plain(part).rstrip(".。") for part in parts if part)

    def key(self, *entries: KeyEntry) -> None:
        """Set the key, before any plot. It shares the title's line if there is room."""
        title = self.title if len(self.title_lines) == 1 else None
        keys, self._key_rows = _key_places(self.typesetter, entries, self.width, title, self._below_status)
        self.key_entries += entries
        self.keys += keys

    def hint(self, text: str) -> None:
        """Set a status that guides the eye and reports no result, so that a figure leaves it out."""
        self.status = self._hint = text

    @property
    def is_hinting(self) -> bool:
        return self.status == self._hint

    @property
    def explanation_top(self) -> float:
        return PAD + LINE * len(self.title_lines)

    @property
    def status_top(self) -> float:
        return self.explanation_top + (LINE - 2) * len(self.explanation)

    @property
    def ghost_top(self) -> float:
        return self._below_status + (LINE - 2) * self._key_rows

    @property
    def body_top(self) -> float:
        return self.layout.top or self.ghost_top + (LINE - 2) * self.layout.has_ghost + 4

    @property
    def _below_status(self) -> float:
        return self.status_top + LINE * self.status_lines

    def explain(self, text: str) -> None:
        """Say how to read the picture, before the key and any plot."""
        self.explanation = self.typesetter.wrap(text, self.width - 2 * PAD, SMALL + 1)[:3]

    def expect_status(self, longest: str) -> None:
        """Reserve the lines that a status like this needs, so that the plots do not jump as it changes."""
        self.status_lines = min(len(self.typesetter.wrap(longest, self.width - 2 * PAD, SMALL + 1)), 2)

    @property
    def _body(self) -> Rect:
        top = self.body_top
        return Rect(PAD / 2, top, self.width - PAD, self.height - top - 4)

    def cells(self, columns: int | list[float], rows: int | list[float] = 1) -> list[Rect]:
        """Return the body divided into a grid, row by row. A list gives relative sizes."""
        left, top, across, down = self._body
        widths, heights = ([1.0] * n if isinstance(n, int) else n for n in (columns, rows))
        across, down = across / sum(widths), down / sum(heights)
        return [
            Rect(
                left + across * sum(widths[:i]),
                top + down * sum(heights[:j]),
                across * width,
                down * height,
            )
            for j, height in enumerate(heights)
            for i, width in enumerate(widths)
        ]

    def tiles(self, count: int, shares_y: bool = False) -> list[Rect]:
        """Return cells for equal plots, side by side or stacked, whichever leaves them least thin.

        With `shares_y`, only the first column has room for a title on its y axis.
        """

        def size(columns: int) -> float:
            return min(self.width / columns / 1.2, (self.height - 50) / (count // columns))

        columns = max((n for n in range(1, count + 1) if count % n == 0), key=size)
        extra = _Y_TITLE if shares_y else 0.0
        width = max(self.width - PAD - extra, 1.0) / columns
        return self.cells([width + extra, *[width] * (columns - 1)], count // columns)

    def is_held(self, x: Axis, y: Axis) -> bool:
        """Say whether the next plot keeps its view under a hand, so that these axes' costly spans are not needed."""
        return self.motion == "hold" and self.viewports[len(self.plots)].shows(x, y)

    def plot(
        self,
        x: Axis,
        y: Axis,
        cell: Rect | None = None,
        title: str | None = None,
        kind: str = "graph",
    ) -> Plot:
        """Add a plot in this cell, or in the whole body, and return it.

        `kind` is "graph", "plane" (round circles, no grid), "table" (no grid) or "bare" (round, no axes).
        """
        index, shown = len(self.plots), self.layout.shown_plots
        cell = self.tiles(len(shown))[shown.index(index)] if shown and index in shown else cell or self._body
        names = 0.0 if y.names is None else max(self.typesetter.width(name, SMALL) for name in y.names) - 28
        left, bottom = (4.0, 2.0) if kind == "bare" else (58.0 + max(names, 0), 36.0)
        if kind != "bare" and not y.label:
            left -= _Y_TITLE
        if kind != "bare" and cell.left < PAD:
            left = max(left, self.layout.left - cell.left)
        top = 2.0 if title is None else LINE + 5
        size = max(cell.width - left - 10, 20), max(cell.height - top - bottom, 20)
        rect = Rect(round(cell.left + left), round(cell.top + top), round(size[0]), round(size[1]))
        aspect = rect.width / rect.height if kind in ("plane", "bare") else None
        box = self.viewports[index].follow(x, y, aspect, self.motion)
        if self.layout.limits:
            rect, box = _limited(rect, box, self._limits(index, "x", x), self._limits(index, "y", y), bool(aspect))
        if self.layout.in_ln_lambda and x.log and x.label == "$λ$":
            x = x._replace(label=LN_LAMBDA, is_ticked_in_ln=True)
        self.plots.append(Plot(rect, box, x, y, title or "", kind, self.typesetter))
        return self.plots[-1]

    def _limits(self, plot: int, name: str, axis: Axis) -> Span | None:
        """Return the limits that the user gave this axis, in the plot's own coordinates, if it can show them."""
        spans = [each.span for each in self.layout.limits if each.axis == name and each.plot in (None, plot)]
        if not spans or (axis.log and spans[-1][0] <= 0):
            return None
        low, high = map(math.log10, spans[-1]) if axis.log else spans[-1]
        return (low, high) if is_drawable((low, high, low, high)) else None


def _limited(rect: Rect, box: Box, across: Span | None, up: Span | None, is_round: bool) -> tuple[Rect, Box]:
    """Return a plot's place and view under these limits. To keep circles round, a free axis or the place gives way."""
    left, right, bottom, top = *(across or box[:2]), *(up or box[2:])
    stretch = (right - left) / (top - bottom) * rect.height / rect.width if is_round else 1.0
    if across and up:
        width, height = rect.width * min(stretch, 1), rect.height / max(stretch, 1)
        rect = Rect(rect.left + (rect.width - width) / 2, rect.top, width, height)
    elif across and is_round:
        middle, half = (bottom + top) / 2, (top - bottom) / 2 * stretch
        bottom, top = middle - half, middle + half
    elif up and is_round:
        middle, half = (left + right) / 2, (right - left) / 2 / stretch
        left, right = middle - half, middle + half
    if is_round and (min(rect.width, rect.height) < 1 or not is_drawable((left, right, bottom, top))):
        raise InputError(tr("Circles must stay round, and these ranges leave no room for that. Change x's or y's."))
    return rect, (left, right, bottom, top)
