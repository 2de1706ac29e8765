"""Laying out marked-up text in one book's notation. The fonts are passed in, so no toolkit is needed here."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple, Protocol

from regviz.charts.style.markup import plain, reworded, runs
from regviz.charts.style.notation import Notation, notation_of
from regviz.charts.style.theme import EM
from regviz.model.scene import Scene

_WORD = re.compile(r"(?:\$[^$]*\$|[^ $\u2e80-\u9fff])+ *|.[，。：；）、]* *")

# These are in units of the type's size.
_LINE_HEIGHT = 1.3
_MATH_SIZE, _SCRIPT_SIZE = 1.16, 0.82
_BASELINES = {0: 1.0, 1: 0.58, -1: 1.24}  # below the top of the line, for each level of script
_BAR_HEIGHT, _BAR_THICKNESS = 0.922, 0.06  # of a radical's bar, which meets the hook of the bundled font

_GAP_AFTER_SCRIPT = 0.6  # pixels


class Face(NamedTuple):
    """One of the bundled fonts at a size in pixels."""

    size: int
    is_math: bool = False
    is_bold: bool = False


class Fonts(Hashable, Protocol):
    """What a toolkit must say about the bundled fonts."""

    def width(self, text: str, face: Face) -> float:
        """Return how far the text advances the pen, in pixels."""

    def outline(self, text: str, face: Face) -> str:
        """Return the text's glyphs as SVG path data, with the start of the baseline at the origin and y down."""


class Piece(NamedTuple):
    """A stretch of text in one face, placed from the top left corner of its line."""

    text: str
    face: Face
    left: float
    baseline: float


@dataclass(frozen=True, eq=False)
class TextLine:
    """One line, ready to paint."""

    markup: str
    pieces: list[Piece]
    bars: list[tuple[float, float, float, float]]  # over radicals: left, top, width and height
    width: float
    height: float


class Typesetter:
    """A Typesetter turns markup, which is written in Lin's symbols, into lines in the symbols of `notation`."""

    def __init__(self, notation: Notation, fonts: Fonts) -> None:
        self.notation, self.fonts = notation, fonts
        self.line = lru_cache(maxsize=1024)(self._line)

    def _line(self, markup: str, size: int = EM, bold: bool = False) -> TextLine:
        pieces, bars = [], []
        end = left = 0.0
        level = 0
        for run in runs(reworded(markup, self.notation), self.notation):
            scale = (_SCRIPT_SIZE if run.level else _MATH_SIZE) if run.is_math else 1.0
            face = Face(round(size * scale), run.is_math, bold and not run.is_math)
            is_stacked = run.level * level < 0  # a superscript sits over its subscript
            left = left if is_stacked else end
            baseline, width = size * _BASELINES[run.level], self.fonts.width(run.text, face)
            pieces.append(Piece(run.text, face, left, baseline))
            if run.is_math and run.text.startswith("√"):  # the font has the radical's hook, but not its bar
                hook, top = self.fonts.width("√", face), baseline - _BAR_HEIGHT * face.size
                bars.append((left + hook, top, width - hook + 1, _BAR_THICKNESS * face.size))
            end = max(end, left + width + (_GAP_AFTER_SCRIPT if run.level else 0.0))
            level = run.level
        return TextLine(markup, pieces, bars, end, size * _LINE_HEIGHT)

    def width(self, markup: str, size: int = EM) -> float:
        return self.line(markup, size).width

    def wrap(self, markup: str, width: float, size: int = EM) -> list[str]:
        """Return the markup in lines, broken between words or Chinese characters and never inside mathematics."""
        if self.width(markup, size) <= width:
            return [markup]
        lines, used = [""], 0.0
        for word in _WORD.findall(markup):
            if lines[-1] and used + self.width(word.rstrip(), size) > width:
                lines.append("")
                used = 0.0
            lines[-1] += word
            used += self.width(word, size)
        return [line.rstrip() for line in lines]

    def shorten(self, markup: str, width: float, size: int = EM) -> str:
        """Return all of the markup, or as much as fits on one line before an ellipsis."""
        if self.width(markup, size) <= width:
            return markup
        return self.wrap(markup, width - size, size)[0] + "…"

    def plain(self, markup: str) -> str:
        return plain(reworded(markup, self.notation), self.notation)


_shared_typesetter = cache(Typesetter)


def typesetter_for(scene: Scene, fonts: Fonts) -> Typesetter:
    """Return the one Typesetter of the scene's notation, so that the lines it has set serve every frame."""
    return _shared_typesetter(notation_of(scene), fonts)
