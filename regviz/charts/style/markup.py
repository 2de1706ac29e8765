"""The markup of labels: `$…$` is mathematics, where `_` and `^` lower or raise a letter or a `{group}`.

It is written in Lin's symbols, and comes out in those of the notation that is asked for.
"""

import html
import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from regviz.charts.style.notation import WORDS, Notation
from regviz.charts.style.respelling import AS_WRITTEN, UPRIGHT, respelled

SANS, MATH, HAN = "Regviz Sans", "Regviz Math", "Regviz Han"
DOLLAR = "\ue000"  # stands in for a user's own $ while markup is parsed
_OWN = "\u2063"  # invisible; inside a user's word, it keeps a book's own from replacing it
_BOOKS_WORD = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(WORDS)})(?=s?(?![A-Za-z]))(?! decay|衰减)")
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|(.))")
_UPRIGHT = re.compile(f"({UPRIGHT})")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}  # these stand in for upright characters
_WRITTEN_OUT = 1e5  # a smaller whole number is shorter without a power of ten
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_ITALIC = {
    **{ord("A") + i: 0x1D434 + i for i in range(26)},
    **{ord("a") + i: 0x1D44E + i for i in range(26)},
    **{ord("α") + i: 0x1D6FC + i for i in range(25)},
    **{wide: code for code, wide in _FULL_WIDTH.items()},
    ord("h"): 0x210E,
    ord("-"): 0x2212,
}


class Run(NamedTuple):
    text: str
    is_math: bool
    level: int = 0  # −1 for a subscript, 1 for a superscript


def literal(text: str, limit: int = 28) -> str:
    """Return a user's text made safe to put in markup: one line, not too long, and never read as mathematics."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    line = (line if len(line) <= limit else line[: limit - 1] + "…").replace("$", DOLLAR)
    return _BOOKS_WORD.sub(lambda word: word[0][0] + _OWN + word[0][1:], line)


def reworded(markup: str, notation: Notation) -> str:
    """Return a picture's text in the book's words, such as "coefficient" for "weight". A user's own words stay."""
    return _BOOKS_WORD.sub(lambda word: notation.words[word[0]], markup) if notation.words else markup


def as_written(markup: str) -> str:
    """Return a user's own markup, marked so that no notation replaces its symbols."""
    return re.sub(r"\$([^$]*\$)", rf"${AS_WRITTEN}\1", markup)


def upright(text: str) -> str:
    """Return the text in a form that is not slanted, replaced or read as markup inside mathematics."""
    return text.translate(_FULL_WIDTH)


def _italic(text: str) -> str:
    parts = _UPRIGHT.split(text.replace(DOLLAR, upright("$")))
    return "".join(part if i % 2 else part.translate(_ITALIC) for i, part in enumerate(parts))


@lru_cache(maxsize=512)
def _math_runs(lins: str, notation: Notation) -> list[Run]:
    formula = respelled(lins, notation)
    found = []
    end = 0
    for script in _SCRIPT.finditer(formula):
        text = script[2] or script[3] or ""
        is_word = text.isalpha() and max(text) < "\uff00" and (len(text) > 1 or (text == "T" and script[1] == "^"))
        found.append(Run(_italic(formula[end : script.start()]), True))
        found.append(Run(text if is_word else _italic(text), True, 1 if script[1] == "^" else -1))
        end = script.end()
    return [run for run in (*found, Run(_italic(formula[end:]), True)) if run.text]


def runs(markup: str, notation: Notation) -> list[Run]:
    """Return the markup as stretches of text that each have one font and one level."""
    found = []
    for index, part in enumerate(markup.replace(_OWN, "").split("$")):
        if index % 2:
            found += _math_runs(part, notation)
        elif part:
            found.append(Run(part.replace(DOLLAR, "$"), False))
    return found


@lru_cache(maxsize=256)
def plain(markup: str, notation: Notation) -> str:
    """Return the markup as plain text, for screen readers, menus and spreadsheets."""
    marks = {-1: "_", 0: "", 1: "^"}
    return "".join(
        marks[run.level] + unicodedata.normalize("NFKC", run.text) if run.is_math else run.text
        for run in runs(markup, notation)
    )


def rich(markup: str, notation: Notation, size: float) -> str:
    """Return the markup as Qt's rich text, for prose of this pixel size. Everything that is not markup is escaped."""
    pieces = []
    for run in runs(markup, notation):
        text = html.escape(run.text)
        if run.is_math:
            tag = ("span", "sup", "sub")[run.level]
            style = f"font-family:'{MATH}';font-size:{round(size * 1.14)}px;white-space:pre"
            text = f'<{tag} style="{style}">{text}</{tag}>'
        pieces.append(text)
    return "".join(pieces)


def number(value: float | None, digits: int = 3) -> str:
    """Return the number as a textbook prints it."""
    if value is None or math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if 1 <= abs(value) < _WRITTEN_OUT and "e" in text:
        text = f"{value:.0f}"
    mantissa, _, exponent = text.partition("e")
    if exponent:
        text = f"{mantissa}×".removeprefix("1×") + power_of_ten(int(exponent))
    return text.replace("-", "−")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)
