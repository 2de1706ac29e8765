"""Naming the parts of a chart, the same in every language and at every λ, so that a figure can hide or move them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np

from regviz.charts.chart import Chart, Plot
from regviz.charts.clipping import distance_to
from regviz.charts.marks import Area, Arrows, Bars, Density, Dots, Label, Line, Mark
from regviz.charts.style.theme import Style

Kind = Literal["title", "text", "mark", "label"]  # a title can be rewritten, and a label moved
CURRENT = "current"  # the dots that ride on a cursor
_SHAPES = {Line: "lines", Area: "area", Dots: "dots", Arrows: "arrows", Bars: "bars", Density: "points"}
_GREEK = re.compile("[α-ω]")


class Part(NamedTuple):
    panel: str
    plot: int | None  # counted from 1, in a panel that has several
    name: str
    kind: Kind
    groups: tuple[str, ...] = ()  # wider names that take it in, such as that of the mark that it labels

    @property
    def address(self) -> str:
        """The name that means this part alone."""
        return ".".join(str(piece) for piece in (self.panel, self.plot, self.name) if piece)

    @property
    def aliases(self) -> set[str]:
        scopes = "", f"{self.panel}.", f"{self.panel}.{self.plot}." if self.plot else ""
        return {scope + name for scope in scopes for name in (self.name, *self.groups)}


def slug(markup: str, english: Mapping[str, str]) -> str:
    """The English words before any value, as in `best-lambda`. `english` is from `language.noting_sources`."""
    for translated in sorted(english, key=len, reverse=True):
        markup = markup.replace(translated, english[translated])
    words = unicodedata.normalize("NFKC", re.split(r"\s=|:", markup)[0]).lower()
    words = _GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1].lower()} ", words)
    name = "-".join(re.findall(r"[^\W_]+", words.replace("lamda", "lambda").replace("'s", "")))[:60]
    return name if any(letter.isalpha() for letter in name) else "value"


class ChartParts:
    """A mark takes the first name that it can from: its style, its key entry, its label, a key entry in its ink."""

    def __init__(self, panel: str, chart: Chart, english: Mapping[str, str]) -> None:
        self.panel, self.chart, self._english = panel, chart, english
        self.keys = [(self._slug(style.name or text), text, style) for _, _, text, style in chart.keys]
        self.marks: list[list[Part]] = []  # for each plot, in the order of its still marks and then the others
        self.labels: list[list[Part]] = []
        self.tied: set[Part] = set()  # the labels that stand beside a mark
        for index, plot in enumerate(chart.plots):
            self._name_plot(index, plot)

    def part(self, name: str, kind: Kind, plot: int | None = None, groups: tuple[str, ...] = ()) -> Part:
        return Part(self.panel, None if plot is None or len(self.chart.plots) == 1 else plot + 1, name, kind, groups)

    def _slug(self, markup: str) -> str:
        return slug(markup, self._english)

    def _name_plot(self, index: int, plot: Plot) -> None:
        marks = [*plot.still, *plot.marks]
        names = [self._own_name(mark, plot) for mark in marks]
        in_key = {text: name for name, text, _ in self.keys}
        subjects, anchors = [], [_anchor(label, plot, marks) for label in plot.labels]
        for label, anchor in zip(plot.labels, anchors, strict=True):
            own = in_key.get(label.name or label.text) or self._slug(label.name or label.text)
            if anchor is not None and not names[anchor]:
                names[anchor] = own
            subjects.append((own, own if anchor is None else names[anchor]))
        self.marks.append(
            [self.part(name or self._by_ink(mark), "mark", index) for mark, name in zip(marks, names, strict=True)]
        )
        self.labels.append(list(self._label_parts(index, plot, subjects)))
        self.tied |= {part for part, anchor in zip(self.labels[-1], anchors, strict=True) if anchor is not None}

    def _label_parts(self, index: int, plot: Plot, subjects: list[tuple[str, str]]) -> Iterator[Part]:
        """Each subject is a label's own name, and that of its mark. Labels of one name are numbered."""
        names = [own if label.name else mark for label, (own, mark) in zip(plot.labels, subjects, strict=True)]
        for place, (name, (_, mark)) in enumerate(zip(names, subjects, strict=True)):
            number = f"-{names[: place + 1].count(name)}" if Counter(names)[name] > 1 else ""
            yield self.part(f"{name}-label{number}", "label", index, (f"{name}-label", name, mark, "labels"))

    def _own_name(self, mark: Mark, plot: Plot) -> str:
        if mark.style.name:
            return self._slug(mark.style.name)
        is_moving_dot = isinstance(mark, Dots) and any(mark is other for other in plot.marks)
        if is_moving_dot and len(mark.points) and (mark.points[:, 0] == plot.cursor).all():
            return CURRENT
        return next((name for name, _, style in self.keys if _is_alike(style, mark.style)), "")

    def _by_ink(self, mark: Mark) -> str:
        in_ink = (name for name, _, style in self.keys if style.ink == mark.style.ink)
        return next(in_ink, "") or self._slug(f"{mark.style.ink} {_SHAPES[type(mark)]}")


def _is_alike(one: Style, other: Style) -> bool:
    return type(one) is type(other) and one._replace(name="") == other


def _anchor(label: Label, plot: Plot, marks: list[Mark]) -> int | None:
    """The smallest mark in the label's ink that passes through its anchor."""
    if label.toward == (0, 0):
        return None
    x, y = plot.to_page(np.array(label.at))
    touching = [
        (len(mark.points), -index)
        for index, mark in enumerate(marks)
        if mark.style.ink == label.ink and isinstance(mark, Line | Dots | Arrows) and reach(mark, plot, x, y) < 1
    ]
    return -min(touching)[1] if touching else None


def reach(mark: Line | Dots | Arrows, plot: Plot, x: float, y: float) -> float:
    """How far a place on the page is from the mark."""
    points = plot.to_page(mark.points)
    if isinstance(mark, Dots):
        return distance_to(points, points, x, y)
    step = 2 if isinstance(mark, Arrows) else 1
    return distance_to(points[:-1:step], points[1::step], x, y)
