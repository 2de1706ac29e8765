"""The markup of labels: `$…$` is mathematics, where `_` and `^` lower or raise a letter or a `{group}`."""

import html
import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

SANS, MATH, HAN = "Regviz Sans", "Regviz Math", "Regviz Han"
_DOLLAR = "\ue000"  # stands in for a user's own $ while markup is parsed
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|(.))")
_UPRIGHT = re.compile(r"(\b(?:sin|cos|log|sign|tr|min|max|rank)\b)")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_ITALIC = {
    **{ord("A") + i: 0x1D434 + i for i in range(26)},
    **{ord("a") + i: 0x1D44E + i for i in range(26)},
    **{ord("α") + i: 0x1D6FC + i for i in range(25)},
    ord("h"): 0x210E,
    ord("-"): 0x2212,
}


class Run(NamedTuple):
    text: str
    is_math: bool
    level: int = 0  # −1 for a subscript, 1 for a superscript


def literal(text: str, limit: int = 28) -> str:
    """A user's text, made safe to put in markup: one line, not too long, and never read as mathematics."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    return (line if len(line) <= limit else line[: limit - 1] + "…").replace("$", _DOLLAR)


def _italic(text: str) -> str:
    return "".join(part if i % 2 else part.translate(_ITALIC) for i, part in enumerate(_UPRIGHT.split(text)))


@lru_cache(maxsize=512)
def _math_runs(formula: str) -> list[Run]:
    found, end = [], 0
    for script in _SCRIPT.finditer(formula):
        text = script[2] or script[3] or ""
        is_word = text.isalpha() and (len(text) > 1 or (text == "T" and script[1] == "^"))
        found.append(Run(_italic(formula[end : script.start()]), True))
        found.append(Run(text if is_word else _italic(text), True, 1 if script[1] == "^" else -1))
        end = script.end()
    return [run for run in (*found, Run(_italic(formula[end:]), True)) if run.text]


def runs(markup: str) -> list[Run]:
    found = []
    for index, part in enumerate(markup.split("$")):
        if index % 2:
            found += _math_runs(part)
        elif part:
            found.append(Run(part.replace(_DOLLAR, "$"), False))
    return found


@lru_cache(maxsize=256)
def plain(markup: str) -> str:
    """For screen readers, menus and spreadsheets."""
    marks = {-1: "_", 0: "", 1: "^"}
    return "".join(
        marks[run.level] + unicodedata.normalize("NFKC", run.text) if run.is_math else run.text for run in runs(markup)
    )


def rich(markup: str, size: float) -> str:
    """Qt's rich text, for prose of this pixel size. Everything that is not markup is escaped."""
    pieces = []
    for run in runs(markup):
        text = html.escape(run.text)
        if run.is_math:
            tag = ("span", "sup", "sub")[run.level]
            style = f"font-family:'{MATH}';font-size:{round(size * 1.14)}px;white-space:pre"
            text = f'<{tag} style="{style}">{text}</{tag}>'
        pieces.append(text)
    return "".join(pieces)


def number(value: float | None, digits: int = 3) -> str:
    """A number as a textbook prints it."""
    if value is None or math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if 1 <= abs(value) < 1e5 and "e" in text:
        text = f"{value:.0f}"
    mantissa, _, exponent = text.partition("e")
    if exponent:
        text = f"{mantissa}×".removeprefix("1×") + power_of_ten(int(exponent))
    return text.replace("-", "−")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)
