"""A lesson's text with its numbers filled in from the model, as rich text."""

import re
from collections.abc import Iterator

import numpy as np

from regviz.charts.style.inline import inline_markup
from regviz.charts.style.markup import DOLLAR, literal, number, rich
from regviz.charts.style.notation import Notation
from regviz.charts.style.respelling import AS_WRITTEN
from regviz.errors import InputError
from regviz.files.lessons import QUOTED, Text, wording
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.quantities.expressions import evaluate

_BREAK = re.compile(r"(\n\s*\n)")
# "$5 or $6" is money, and so is "$1,000 and the rest in $".
_MATHEMATICS = re.compile(r"\$\$[^$]+\$\$|\$(?!\d[^$]* [a-z]{2,} \$)([^$]+)\$(?!(?<=\s\$)\d)|\$")
_ITEM = re.compile(r"[ \t]*(?:[-*+]|(\d{1,3})[.)])[ \t]+")
_BOLD = re.compile(r"\*\*(.+?)\*\*", re.DOTALL)
_OTHER_MARKUP = re.compile(
    r"\\[A-Za-z]+|\\[(\[]|\*\*|\{\{|`[^`]{0,60}`|!?\[[^\[\]]{0,60}\]\([^()\s]{1,200}\)|</?[a-z]{1,10}>"
    r"|(?<![\w*])\*[^\s*][^*]{0,60}(?<!\s)\*|^#{1,6} .*|^\|.*\|$|^[ \t]{2,}[-*+] .*",
    re.MULTILINE,
)


def converted(text: str, faults: list[str]) -> str:
    """Return the text with its inline LaTeX as markup. What cannot be set stays as typed, and joins `faults`."""
    mark = AS_WRITTEN if text.startswith(AS_WRITTEN) else ""

    def convert(found: re.Match[str]) -> str:
        if found[1] is not None:
            try:
                return f"${mark}{inline_markup(found[1])}$"
            except InputError as error:
                faults.append(str(error))
        elif found[0] == "$":
            faults.append(tr("A $ has no partner. Write \\$ for a dollar sign."))
        else:
            faults.append(
                tr("{text} cannot be set inside a line. Mend it, or move it to formulas.", text=found[0][:60])
            )
        return found[0].replace("$", DOLLAR)

    parts = _BREAK.split(text.removeprefix(AS_WRITTEN).replace("\\$", DOLLAR))
    return "".join(_MATHEMATICS.sub(convert, part) for part in parts)


def markup_faults(text: str) -> list[str]:
    """Return a message for each piece that looks like markup but will be shown as it was typed."""
    faults: list[str] = []
    text = QUOTED.sub("0", text)
    converted(text, faults)
    for paragraph in _BREAK.split(text.replace("\\$", "")):
        prose = _BOLD.sub(r"\1", _MATHEMATICS.sub("x", paragraph))
        for found in _OTHER_MARKUP.findall(prose):
            faults.append(tr("{text} is not markup that a lesson can use.", text=found.strip()[:60]))
    return faults


def filled(text: Text, now: Analysis, start: Analysis) -> str:
    """Return the text as markup. A number that is not ready, or does not exist, is an ellipsis."""

    def value(quoted: re.Match[str]) -> str:
        try:
            result = evaluate(quoted[1], now, start)
        except InputError:
            return "…"
        entries = [
            literal(entry) if isinstance(entry, str) else number(float(entry)) for entry in np.ravel(result)[:32]
        ]
        return entries[0] if np.ndim(result) == 0 else "(" + ",\u00a0".join(entries) + ")"

    return converted(QUOTED.sub(value, wording(text)), [])


def _blocks(markup: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each paragraph or list, as the opening of its tag and its items."""
    for paragraph in _BREAK.split(markup)[::2]:
        tag, items = "p", list[str]()
        for line in paragraph.split("\n"):
            item = _ITEM.match(line)
            is_in_formula = bool(items) and items[-1].count("$") % 2
            is_wrapped_number = item and items and not tag.startswith("ol") and item[1] not in (None, "1")
            if item is None or is_in_formula or is_wrapped_number:
                items[-1:] = ["\n".join([*items[-1:], line])]
                continue
            kind = "ul" if item[1] is None else f"ol start='{item[1]}'"
            if kind[:2] != tag[:2]:
                if items:
                    yield tag, items
                tag, items = kind, []
            items.append(line[item.end() :])
        yield tag, items


def _rich_line(markup: str, notation: Notation, size: float) -> str:
    joined = re.sub(r"(?<=[\u2e80-\uffef])\n", "", markup)  # Chinese has no space at a line break
    line = re.sub(r" ([=≈≤≥<>]) ", "\u00a0\\1\u00a0", re.sub(r"[ \t\n]+", " ", joined))  # keep λ = 0.3 together
    return _BOLD.sub(r"<b>\1</b>", rich(line, notation, size))


def paragraphs(markup: str, notation: Notation, size: float) -> str:
    """Return the markup as Qt's rich text.

    A blank line starts a paragraph, "- " or "1. " starts an item of a list, and **stars** make bold.
    """
    pieces: list[str] = []
    for tag, items in _blocks(markup):
        lines = [_rich_line(item, notation, size) for item in items]
        gap = 0.6 * size if pieces else 0.0
        if tag == "p":
            pieces.append(f"<p style='margin:{gap:.0f}px 0 0 0;line-height:112%'>{lines[0]}</p>")
            continue
        style = f"margin:{gap / 2:.0f}px 0 0 {1.6 * size:.0f}px;padding:0;-qt-list-indent:0"
        entries = "".join(f"<li style='line-height:112%'>{line}</li>" for line in lines)
        pieces.append(f"<{tag} style='{style}'>{entries}</{tag[:2]}>")
    return "".join(pieces)
