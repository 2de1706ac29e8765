"""A lesson's text with its numbers filled in from the model, as rich text."""

import re

import numpy as np

from regviz.errors import InputError
from regviz.files.lessons import QUOTED, Text, wording
from regviz.model.analysis import Analysis
from regviz.model.expressions.lessons import evaluate
from regviz.view.style.markup import literal, number, rich


def filled(text: Text, now: Analysis, start: Analysis) -> str:
    """Markup. A number that is not ready, or does not exist just now, is an ellipsis."""

    def value(quoted: re.Match[str]) -> str:
        try:
            result = evaluate(quoted[1], now, start)
        except InputError:
            return "…"
        entries = [
            literal(entry) if isinstance(entry, str) else number(float(entry)) for entry in np.ravel(result)[:32]
        ]
        return entries[0] if np.ndim(result) == 0 else "(" + ",\u00a0".join(entries) + ")"

    return QUOTED.sub(value, wording(text))


def paragraphs(markup: str, size: float) -> str:
    """A blank line starts a paragraph, and **stars** make bold."""
    pieces: list[str] = []
    for paragraph in re.split(r"\n\s*\n", markup):
        joined = re.sub(r"(?<=[\u2e80-\uffef])\n", "", paragraph)  # Chinese has no space at a line break
        line = re.sub(r" ([=≈≤≥<>]) ", "\u00a0\\1\u00a0", re.sub(r"[ \t\n]+", " ", joined))  # keep λ = 0.3 together
        text = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", rich(line, size))
        pieces.append(f"<p style='margin:{0.6 * size * bool(pieces):.0f}px 0 0 0;line-height:112%'>{text}</p>")
    return "".join(pieces)
